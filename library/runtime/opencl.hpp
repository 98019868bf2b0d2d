#pragma once

#include <CL/opencl.hpp>
#include <optional>
#include <span>
#include <stdexcept>

namespace kgen {

/// A failure with the status that the C API returns for it.
class Error : public std::runtime_error {
 public:
  Error(cl_int status, const std::string& reason) : std::runtime_error(reason), status_(status) {}

  [[nodiscard]] cl_int status() const { return status_; }

  std::optional<std::size_t> slot;  ///< Of the operand whose buffer was refused.

 private:
  cl_int status_;
};

/// For the C calls of a warm call, where the C++ bindings would retain, release or query more than is needed.
inline void check(cl_int status, const char* function) {
  if (status != CL_SUCCESS) throw cl::Error(status, function);
}

/// If retaining it fails, `getInfo` would release the caller's own reference.
cl::Context contextOf(cl_command_queue queue);

cl::Event enqueueMarker(cl_command_queue queue, std::span<const cl_event> waitList);

/// The same, flushed, as it must be if another queue is to wait for it.
cl::Event flushedMarker(cl_command_queue queue, std::span<const cl_event> waitList);

/// The exception being handled, as an `Error`.
Error currentError();

/// Where a call's work goes, and what it waits for.
struct Submission {
  cl_command_queue queue = nullptr;
  bool inOrder = true;
  std::span<const cl_event> waitList{};
};

/// Gives the event of a command with no work, which waits for just what a kernel would.
cl::Event enqueueNothing(const Submission& submission);

}  // namespace kgen
