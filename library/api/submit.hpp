#pragma once

#include "api/validate.hpp"

namespace kgen {

class Executor;
class Library;
struct Job;

/// Enqueues a valid job with the options that the user has set. Several queues share the call, if there is one.
void run(Library& library, Executor& executor, Job job, const Queues& queues, const Target& target,
         const std::function<std::string()>& title, const Call* shareable = nullptr);

/// Validates, plans and enqueues a call.
clblasStatus submit(Call call, const Queues& queues) noexcept;

}  // namespace kgen

/// `submit` for our other libraries, so that a process has one runtime. It also tells whose buffer was refused, if any.
/// Its name has the release in it, since a `Call` is not stable.
extern "C" clblasStatus KGEN_SUBMIT(const kgen::Call& call, const kgen::Queues& queues,
                                    std::optional<std::size_t>& refusedSlot) noexcept;
