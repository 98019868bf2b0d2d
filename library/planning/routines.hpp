#pragma once

#include "planning/call.hpp"
#include "planning/planner.hpp"

namespace kgen {

/// Plans a valid call.
void plan(Planner& planner, const Call& call, const StoredOperands& stored);
inline void plan(Planner& planner, const Call& call) { plan(planner, call, storedOperands(call)); }

/// The call's operands as views, in the order of `Call::operands`.
using Operands = std::array<Operand, mostOperands>;

void planLevel1(Planner& planner, const Call& call, const Operands& operands);
void planLevel2(Planner& planner, const Call& call, const Operands& operands);
void planLevel3(Planner& planner, const Call& call, const Operands& operands);
void planBeyondBlas(Planner& planner, const Call& call, const Operands& operands);

inline Operand applied(clblasTranspose transpose, const Operand& operand) {
  if (transpose == clblasNoTrans) return operand;
  return transpose == clblasTrans ? operand.transposed() : operand.transposed().conjugated();
}

inline std::int64_t toSigned(std::size_t value) { return static_cast<std::int64_t>(value); }

}  // namespace kgen
