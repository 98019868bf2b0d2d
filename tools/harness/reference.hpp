#pragma once

#include "harness/problem.hpp"

namespace kgen {

struct Accuracy {
  /// The largest error as a share of its bound, (K + 4) u (|alpha| |A| |B| + |beta| |C|), where u is the unit
  /// roundoff; complex types get three times that, and a 16-bit C one rounding more. For a solve it is the residual's.
  /// A result is right if this is at most 1.
  double worst = 0;
  /// The root mean square of those shares.
  double typical = 0;
};

/// Compares a result with the routine's definition, evaluated in higher precision. It looks at every element, or at
/// the corners and a random sample if there are more than `mostElements`.
Accuracy measureAccuracy(const HostProblem& problem, const Outputs& outputs, std::size_t mostElements);

/// The largest difference between two results as a share of that bound. Two right results are within 2.
double largestDifference(const HostProblem& problem, const Outputs& outputs, const Outputs& others);

}  // namespace kgen
