#pragma once

#include "parts/schedule.hpp"
#include "parts/tile.hpp"

namespace kgen {

/// The instruction of the kernel's strategy.
const Instruction& instructionOf(const KgenContext& ctx);

/// The positions that `lane` holds of the `extent` positions from `origin` on.
Axis laneAxis(const LaneMap& map, const Expr& lane, const Expr& origin, int extent);

/// Where an item's team has its tile in the group's. Rows are those of the real form.
Corner teamCorner(KgenContext& ctx, const Expr& item);
/// The columns of an item's sums, in a team's tile that starts at `origin`.
Axis sumColumns(const KgenContext& ctx, const Expr& item, const Expr& origin);

/// The loop over a `range` in steps. While the items `multiply` one slot of local memory, their asynchronous copies
/// fill the others with later steps.
void copyAhead(KgenContext& ctx, const Interval& range, int step,
               const std::function<void(const Expr& slot, const Expr& k)>& startCopies,
               const std::function<void(const Expr& slot)>& multiply);

/// Whether a product on planes leaves this tile alone. It clears the tile's flag, unless a judge has set that.
Expr startTile(KgenContext& ctx, const Corner& corner, const Expr& item);

/// Where a pass on a CPU leaves the bytes of one column of a tile.
Expr reducedColumn(KgenContext& ctx, const Corner& corner, const Expr& pass, const Expr& col);
/// The `uint2` in which one pass leaves one run of an item's sums. Runs count down each column in turn.
Expr reducedSums(KgenContext& ctx, const Corner& corner, const Expr& pass, const Expr& run, const Expr& item);

/// Exchanges sums among the lanes that share columns until each lane holds `run` neighbouring rows, so that it can
/// store them as one vector. Returns this lane's rows, counted from the tile's first.
Axis lengthenRuns(KgenContext& ctx, const Tile& sum, const Expr& lane, int run);

}  // namespace kgen
