#pragma once

#include "api/overlap.hpp"
#include "model/text.hpp"
#include "planning/call.hpp"
#include "runtime/opencl.hpp"

namespace kgen {

/// The five arguments with which every BLAS function ends.
struct Queues {
  cl_uint count;
  cl_command_queue* queues;
  cl_uint waitCount;
  const cl_event* waitList;
  cl_event* events;
};

/// What a queue belongs to.
struct Target {
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  Submission submission;
};

/// Gives nothing if it is not a queue.
std::optional<Target> targetOf(cl_command_queue queue);

template <class... Args>
void require(bool holds, cl_int status, std::format_string<Args...> reason, Args&&... args) {
  if (!holds) throw Error(status, formatted(reason, std::forward<Args>(args)...));
}

inline void requireEnum(std::string_view name, unsigned value, std::size_t count) {
  require(value < count, clblasInvalidValue, "{} is {}, which is out of range", name, static_cast<int>(value));
}

// Each throws `Error` with the status of the first bad argument and a reason that names it.

Target validateQueues(const Queues& queues, const Call& call = {});

/// The checks that need no OpenCL object: enums, sizes and leading dimensions.
/// Gives the operands, which are derived only here.
StoredOperands validateShape(const Call& call);

/// Notes in the argument how its buffer is aligned, and gives its place.
Placed validateBuffer(const Call& call, const Stored& stored, Argument& argument, cl_context context,
                      std::size_t slot = 0);

/// Also notes in the call how each buffer is aligned.
void validateBuffers(Call& call, const StoredOperands& stored, cl_context context);

}  // namespace kgen
