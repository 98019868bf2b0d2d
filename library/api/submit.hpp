#pragma once

#include "api/validate.hpp"

namespace kgen {

/// Validates, plans and enqueues a call.
clblasStatus submit(Call call, const Queues& queues) noexcept;

}  // namespace kgen
