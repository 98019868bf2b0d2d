#pragma once

#include <memory>

#include "harness/problem.hpp"

namespace kgen {

struct Verdict {
  double error;
  double bound;
};

/// An element of one of a call's outputs.
struct Place {
  std::size_t output;
  std::size_t product;
  std::size_t row;
  std::size_t col;
};

/// Compares an element with the routine's definition, evaluated in higher precision.
using Judge = std::function<Verdict(const Place&)>;

/// For levels 2 and 3.
Judge productJudge(const HostProblem& problem, const HostArray& result);
Judge level1Judge(const HostProblem& problem, const Outputs& outputs);
Judge beyondBlasJudge(const HostProblem& problem, const HostArray& result);

inline double magnitude(Scalar value) { return std::abs(value.real()) + std::abs(value.imag()); }

inline double roundoff(Type type) {
  return std::ldexp(1.0, -std::array{11, 8, 24, 53}.at(std::to_underlying(realOf(type))));
}

/// The bound on the error of a sum of products whose magnitudes add up to `size`.
inline double sumBound(Type type, std::size_t terms, double size) {
  return static_cast<double>(terms + 4) * roundoff(computedAs(type)) * size * (isComplex(type) ? 3 : 1);
}

/// The bound once a result of this magnitude has been stored, which rounds a 16-bit type again.
inline double storedBound(Type type, double bound, double result) {
  const double leastHalf = std::ldexp(1.0, -25);
  return isNarrow(type) ? bound + roundoff(type) * (result + bound) + leastHalf : bound;
}

}  // namespace kgen
