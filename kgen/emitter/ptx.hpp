#pragma once

#include "emitter/context.hpp"

namespace kgen {

/// An operand of inline PTX: a constraint such as "r", "l" or "+f", and its value.
struct PtxOperand {
  std::string_view constraint;
  Expr value;
};

/// Emits inline PTX. `%0`, `%1`, ... count the outputs, then the inputs. Unless it is `pure`, the compiler moves no
/// memory access across it.
void inlinePtx(KgenContext& ctx, std::string_view text, const std::vector<PtxOperand>& outputs = {},
               const std::vector<PtxOperand>& inputs = {}, bool pure = false);

/// As `inlinePtx`, for an instruction that only sm_90a has.
void hopperPtx(KgenContext& ctx, std::string_view text, const std::vector<PtxOperand>& outputs = {},
               const std::vector<PtxOperand>& inputs = {});

/// "{%first, ...}" for `count` operands.
std::string operandList(std::size_t first, std::size_t count);

/// The 32-bit address by which PTX knows a place in local memory.
inline Expr sharedAddress(const Expr& pointer) { return cast("uint", cast("size_t", pointer)); }

}  // namespace kgen
