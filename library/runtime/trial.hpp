#pragma once

#include "planning/plan.hpp"
#include "runtime/opencl.hpp"

namespace kgen {

/// A square product on which strategies race. Its values pass every guard.
class Trial {
 public:
  /// It takes FMA about 40 ms at this rate, within a device's memory. On less, a scheme's passes would outweigh it.
  Trial(Type type, double fmaFlops, const cl::CommandQueue& queue);

  [[nodiscard]] const Product& product() const { return product_; }
  /// The least time of a few runs, after one that is not timed.
  [[nodiscard]] double seconds(const std::function<void()>& enqueue) const;

 private:
  cl::CommandQueue queue_;
  cl::Buffer input_;
  cl::Buffer output_;
  Product product_;
};

}  // namespace kgen
