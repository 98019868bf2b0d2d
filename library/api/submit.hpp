#pragma once

#include "api/validate.hpp"

namespace kgen {

/// Validates, plans and enqueues a call.
clblasStatus submit(Level3Call call, const Queues& queues) noexcept;

}  // namespace kgen
