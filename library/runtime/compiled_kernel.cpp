#include "runtime/compiled_kernel.hpp"

namespace kgen {

CompiledKernel::CompiledKernel(const cl::Program& program, const Kernel& kernel)
    : kernel_(program, kernel.name.c_str()),
      source_(sourceOf({&kernel, 1})),
      parameters_(kernel.parameters),
      lastValues_(parameters_.size()),
      groupItems_(static_cast<std::size_t>(kernel.groupItems)),
      groupCounts_(kernel.groupCounts) {}

bool CompiledKernel::isProvenFor(const KernelSpec& spec) {
  const std::lock_guard lock(mutex_);
  return std::ranges::contains(proven_, spec);
}

void CompiledKernel::noteProvenFor(const KernelSpec& spec) {
  const std::lock_guard lock(mutex_);
  proven_.push_back(spec);
}

void CompiledKernel::setArguments(const Launch& launch, const PlanBuffers& buffers) {
  for (cl_uint index = 0; index < parameters_.size(); ++index) {
    const ArgumentValue value = valueOf(parameters_[index], launch, buffers);
    // Most numbers are as in the last launch. A buffer is set unless null, since a new one may reuse an address.
    if ((parameters_[index].field == Field::buffer && value.bits[0] != 0) || value != lastValues_[index])
      kernel_.setArg(index, value.size, value.bits.data());
    lastValues_[index] = value;
  }
  if (launch.epilogue() == nullptr) return;
  for (auto index = static_cast<cl_uint>(parameters_.size()); const auto bytes : launch.finish->arguments)
    kernel_.setArg(index++, bytes.size(), bytes.data());
}

void CompiledKernel::enqueueGroups(cl_command_queue queue, const Range& groups, std::span<const cl_event> waitList,
                                   cl_event* event) {
  const std::array<std::size_t, 3> local{groupItems_, 1, 1};
  std::array<std::size_t, 3> global{};
  for (std::size_t i = 0; i < global.size(); ++i) global[i] = static_cast<std::size_t>(groups[i]) * local[i];
  check(clEnqueueNDRangeKernel(queue, kernel_(), 3, nullptr, global.data(), local.data(),
                               static_cast<cl_uint>(waitList.size()), waitList.empty() ? nullptr : waitList.data(),
                               event),
        "clEnqueueNDRangeKernel");
}

void CompiledKernel::enqueue(cl_command_queue queue, const Launch& launch, const PlanBuffers& buffers,
                             std::span<const cl_event> waitList, cl_event* event) {
  const Range groups = groupCounts_(launch.sizes, launch.own);
  const std::lock_guard lock(mutex_);
  setArguments(launch, buffers);
  enqueueGroups(queue, groups, waitList, event);
}

void CompiledKernel::enqueueIdle(cl_command_queue queue, const Launch& launch, cl_event* event) {
  const std::lock_guard lock(mutex_);
  setArguments({.spec = launch.spec, .finish = launch.finish}, {});
  enqueueGroups(queue, {1, 1, 1}, {}, event);
}

}  // namespace kgen
