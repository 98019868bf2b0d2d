#pragma once

#include "planning/call.hpp"

namespace kgen {

/// What a call is credited with: real floating-point operations, and each operand's bytes once.
struct Work {
  double flops = 0;
  double read = 0;
  double written = 0;
  double updated = 0;  ///< Both read and written.

  [[nodiscard]] double bytes() const { return read + written + 2 * updated; }
};

Work workOf(const Call& call);

}  // namespace kgen
