#pragma once

#include "parts/tile.hpp"

namespace kgen {

/// The instruction of the kernel's strategy.
const Instruction& instructionOf(const KgenContext& ctx);

/// The positions that `lane` holds of the `extent` positions from `origin` on.
Axis laneAxis(const LaneMap& map, const Expr& lane, const Expr& origin, int extent);

/// Exchanges sums among the lanes that share columns until each lane holds `run` neighbouring rows, so that it can
/// store them as one vector. Returns this lane's rows, counted from the tile's first.
Axis lengthenRuns(KgenContext& ctx, const Tile& sum, const Expr& lane, int run);

}  // namespace kgen
