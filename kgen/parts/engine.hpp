#pragma once

#include "emitter/ptx.hpp"
#include "parts/tile.hpp"

namespace kgen {

/// The instruction of the kernel's strategy.
const Instruction& instructionOf(const KgenContext& ctx);

/// The positions that `lane` holds of the `extent` positions from `origin` on.
Axis laneAxis(const LaneMap& map, const Expr& lane, const Expr& origin, int extent);

/// sum += a * transpose(b) on the matrix engine. The tiles are one lane's share, by the instruction's lane maps, and
/// `sum` is held in scalars.
void engineMultiplyAdd(KgenContext& ctx, const Tile& sum, const Tile& a, const Tile& b);

/// Operands that make an instruction both read and write every scalar of the tile, in the engine's order.
std::vector<PtxOperand> sumOperands(const Instruction& instruction, const Tile& sum);

/// Exchanges sums among the lanes that share columns until each lane holds `run` neighbouring rows, so that it can
/// store them as one vector. Returns this lane's rows, counted from the tile's first.
Axis lengthenRuns(KgenContext& ctx, const Tile& sum, const Expr& lane, int run);

}  // namespace kgen
