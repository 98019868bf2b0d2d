#pragma once

#include "planning/planner.hpp"

namespace kgen {

/// y = alpha * A * x + beta * y for an m x n matrix.
struct MatrixVector {
  Operand a;
  Operand x;
  Operand y;
  std::int64_t m;
  std::int64_t n;
  Scalar alpha = 1;
  Scalar beta = 0;
};

void multiply(Planner& planner, const MatrixVector& product);

/// Finishes a product from `count` partial results, which are the columns of `parts`.
void sumParts(Planner& planner, const Operand& parts, const Product& product, std::int64_t count);

}  // namespace kgen
