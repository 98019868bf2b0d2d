#pragma once

#include "parts/tile.hpp"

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

/// The instruction of the kernel's strategy.
const Instruction& instructionOf(const KgenContext& ctx);

/// The positions that `lane` holds of the `extent` positions from `origin` on.
Axis laneAxis(const LaneMap& map, const Expr& lane, const Expr& origin, int extent);

/// sum += a * transpose(b) on the matrix engine. The tiles are one lane's share, by the instruction's lane maps, and
/// `sum` is held in scalars.
void engineMultiplyAdd(KgenContext& ctx, const Tile& sum, const Tile& a, const Tile& b);

/// Operands that make an instruction both read and write every scalar of the tile, in the engine's order.
std::vector<PtxOperand> sumOperands(const Instruction& instruction, const Tile& sum);

/// "{%first, ...}" for `count` operands.
std::string operandList(std::size_t first, std::size_t count);

}  // namespace kgen
