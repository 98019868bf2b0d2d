#pragma once

#include "planning/builder.hpp"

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

void multiply(PlanBuilder& builder, const MatrixVector& product);
/// For an A of which one triangle is stored.
void multiplySymmetric(PlanBuilder& builder, MatrixVector product);
/// x = triangle * x.
void multiplyInPlace(PlanBuilder& builder, const Operand& triangle, const Operand& x, std::int64_t n);

/// Whether the device should take the lines of this m x n matrix as short ones.
Operation operationFor(const Device& device, const Operand& a, std::int64_t m, std::int64_t n);

/// Finishes a product from `count` partial results, which are the columns of `parts`.
void sumParts(PlanBuilder& builder, const Operand& parts, const Product& product, std::int64_t count);

}  // namespace kgen
