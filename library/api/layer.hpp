#pragma once

#include <clBLAS-ext.h>

#include "api/validate.hpp"

namespace kgen {

/// A call of a linear layer as the product that it is. A is the weights, B is X, and C is Y, transposed.
class LayerCall {
 public:
  /// Each throws `Error` with the status of the first bad argument.
  LayerCall(const clblasLayer* layer, std::size_t rows, cl_context context);
  /// Without this, the product has stand-ins for X and Y.
  void bind(Argument x, Argument residual, Argument y);

  LayerCall(const LayerCall&) = delete;
  LayerCall& operator=(const LayerCall&) = delete;
  ~LayerCall() = default;

  [[nodiscard]] const Product& product() const { return product_; }
  [[nodiscard]] std::string title() const;

 private:
  /// An operand that has been checked against its buffer.
  struct Checked {
    Stored stored;
    Argument argument;
    Placed place{};
  };

  const Checked& check(const Stored& stored, const Argument& argument);
  Operand checkColumns(const Stored& stored, const Argument& argument);
  void checkWeights();
  void checkEpilogue();

  const clblasLayer& layer_;
  cl_context context_;
  std::vector<Checked> operands_;
  Finish finish_;
  Product product_;
};

}  // namespace kgen
