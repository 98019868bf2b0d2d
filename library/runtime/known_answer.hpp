#pragma once

#include "planning/plan.hpp"
#include "runtime/host_values.hpp"
#include "runtime/opencl.hpp"

namespace kgen {

/// A small product of integers, which every correct kernel gets exactly, on the views of a matmul.
/// It has whole and partial tiles, goes round the ring, and gives floats a second slice.
class KnownAnswer {
 public:
  explicit KnownAnswer(const KernelSpec& spec);

  /// Its operands have no buffers until `upload`.
  [[nodiscard]] const Product& product() const { return product_; }
  void upload(const cl::Context& context);
  /// Waits for the queue and compares C with the host's result.
  [[nodiscard]] bool isRight(const cl::CommandQueue& queue) const;

 private:
  Product product_;
  std::vector<HostArray> values_;
  std::vector<cl::Buffer> buffers_;
};

}  // namespace kgen
