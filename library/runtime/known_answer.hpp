#pragma once

#include "planning/plan.hpp"
#include "runtime/host_values.hpp"
#include "runtime/opencl.hpp"

namespace kgen {

/// A small product or solve of short numbers, which every correct kernel gets exactly, on the views of a launch.
/// It has whole and partial tiles, goes round a ring, and gives floats a second plane.
class KnownAnswer {
 public:
  /// K is deep enough to be divided into so many parts.
  KnownAnswer(const KernelSpec& spec, const cl::Context& context, int parts = 1);

  [[nodiscard]] const Product& product() const { return product_; }

  /// Waits for the queue and compares C with the host's result.
  [[nodiscard]] bool isRight(const cl::CommandQueue& queue) const;

 private:
  /// A * transpose(B) + beta * C, in the layout of C.
  [[nodiscard]] HostArray multiplied(const Operand& left, const HostArray& values) const;

  Convolution image_;
  Product product_;
  std::vector<HostArray> values_;
  std::vector<cl::Buffer> buffers_;
  HostArray expected_{Type::f32, 0};
};

}  // namespace kgen
