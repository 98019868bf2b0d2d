#pragma once

#include <mutex>

#include "runtime/arguments.hpp"
#include "runtime/opencl.hpp"

namespace kgen {

/// A built kernel that any thread may launch.
class CompiledKernel {
 public:
  CompiledKernel(const cl::Program& program, const Kernel& kernel);

  /// `event` may be null.
  void enqueue(cl_command_queue queue, const Launch& launch, const PlanBuffers& buffers,
               std::span<const cl_event> waitList, cl_event* event);

  /// Launches one group with all arguments but an epilogue's zero, which does nothing.
  void enqueueIdle(cl_command_queue queue, const Launch& launch, cl_event* event);

  [[nodiscard]] const std::string& source() const { return source_; }
  /// Whether it has given the known answer on these views.
  [[nodiscard]] bool isProvenFor(const KernelSpec& spec);
  void noteProvenFor(const KernelSpec& spec);

 private:
  void setArguments(const Launch& launch, const PlanBuffers& buffers);
  void enqueueGroups(cl_command_queue queue, const Range& groups, std::span<const cl_event> waitList, cl_event* event);

  cl::Kernel kernel_;
  std::string source_;
  std::vector<KernelSpec> proven_;
  std::vector<Parameter> parameters_;
  std::vector<ArgumentValue> lastValues_;
  std::size_t groupItems_;
  GroupCounts groupCounts_;
  std::mutex mutex_;  ///< A `cl_kernel` holds its arguments until it is enqueued.
};

}  // namespace kgen
