#include "runtime/compiled_kernel.hpp"

#include <cstring>

#include "runtime/host_values.hpp"

namespace kgen {

CompiledKernel::CompiledKernel(const cl::Program& program, const Kernel& kernel)
    : kernel_(program, kernel.name.c_str()),
      parameters_(kernel.parameters),
      numbers_(parameters_.size()),
      groupItems_(static_cast<std::size_t>(kernel.groupItems)),
      groupCounts_(kernel.groupCounts) {}

void CompiledKernel::setArguments(const Launch& launch, const PlanBuffers& buffers) {
  cl_uint index = 0;
  // Most numbers are as in the last launch. A buffer is always set, since a new one may have an old one's address.
  const auto setNumber = [&](const void* value, std::size_t bytes) {
    Bits bits{1};
    std::memcpy(&bits[1], value, bytes);
    if (numbers_[index] != bits) kernel_.setArg(index, bytes, value);
    numbers_[index] = bits;
  };
  const auto setInt = [&](std::int64_t value) {
    const auto narrow = static_cast<cl_int>(value);
    setNumber(&narrow, sizeof narrow);
  };
  const auto setLong = [&](cl_long value) { setNumber(&value, sizeof value); };
  const auto setScalar = [&](Scalar value) {
    const Type type = computedAs(launch.spec.c.type);
    cl_double2 encoded{};
    encode(type, value, &encoded);
    setNumber(&encoded, static_cast<std::size_t>(bytesOf(type)));
  };
  for (const auto [field, role] : parameters_) {
    const Operand& operand = launch[role];
    cl_mem buffer = operand.inWorkspace ? buffers.workspace : operand.buffer;
    if (role == Role::offsets) buffer = buffers.offsets;
    // clang-format off
    switch (field) {
      case Field::m: setInt(launch.sizes.m); break;
      case Field::n: setInt(launch.sizes.n); break;
      case Field::k: setInt(launch.sizes.k); break;
      case Field::shortfall: setInt(launch.shortfall); break;
      case Field::block: setInt(launch.sizes.batch); break;
      case Field::count: setLong(launch.sizes.m); break;
      case Field::alpha: setScalar(launch.alpha); break;
      case Field::beta: setScalar(launch.beta); break;
      case Field::buffer: kernel_.setArg(index, sizeof(cl_mem), &buffer); break;
      case Field::offset: setLong(operand.offset); break;
      case Field::ld: setLong(operand.ld); break;
      case Field::stride: setLong(operand.stride); break;
      case Field::diagonal: setInt(operand.diagonal); break;
      case Field::lowest: setInt(std::max(operand.lowest, -largestSize)); break;
      case Field::highest: setInt(std::min(operand.highest, largestSize)); break;
    }
    // clang-format on
    ++index;
  }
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
  const Range groups = groupCounts_(launch.sizes);
  const std::lock_guard lock(mutex_);
  setArguments(launch, buffers);
  enqueueGroups(queue, groups, waitList, event);
}

void CompiledKernel::enqueueIdle(cl_command_queue queue, const KernelSpec& spec, cl_event* event) {
  const std::lock_guard lock(mutex_);
  setArguments({spec, {}, 0, 0, {}}, {});
  enqueueGroups(queue, {1, 1, 1}, {}, event);
}

}  // namespace kgen
