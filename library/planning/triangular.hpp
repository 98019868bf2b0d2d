#pragma once

#include "planning/planner.hpp"

namespace kgen {

/// A square triangle T beside a general X that has as many rows. Every TRMM and TRSM is one of these, after
/// transposing both if the triangle is on the right.
struct TriangularSystem {
  Operand triangle;
  Operand x;
  std::int64_t rows;
  std::int64_t cols;
};

/// X = alpha * T * X.
void multiplyTriangular(Planner& planner, const TriangularSystem& system, Scalar alpha);

/// X = alpha * inverse(T) * X, by substitution.
void solveTriangular(Planner& planner, const TriangularSystem& system, Scalar alpha);

}  // namespace kgen
