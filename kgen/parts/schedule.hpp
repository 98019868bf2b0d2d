#pragma once

#include "model/geometry.hpp"
#include "parts/tile.hpp"

namespace kgen {

/// The first row and column of a tile of C.
struct Corner {
  Expr row;
  Expr col;
};

/// The corner of the group tile with this index. Tiles that run together share operands in the cache, and those with
/// the longest K come first.
Corner groupCorner(KgenContext& ctx, const Expr& index);

/// A CPU's core takes a run of groups, so pieces of unequal cost are dealt out among the runs. `dealtGroups` may launch
/// a few groups too many.
inline Expr dealtPiece(KgenContext& ctx) {
  const Expr backAndForth = choose(groupId(0) % 2, groupCount(1) - 1 - groupId(1), groupId(1));
  return ctx.integer("piece", groupId(0) * groupCount(1) + backAndForth);
}
inline Range dealtGroups(std::int64_t pieces, int units, std::int64_t batch = 1) {
  return {ceilDiv(pieces, units), minOf(pieces, units), batch};
}

/// One of so many even shares of the register tiles along an axis.
Interval evenShare(KgenContext& ctx, const std::string& name, const Expr& extent, int tile, const Expr& share,
                   const Expr& shares);

/// Where groups take turns, packing clears their counter, and each turn has a number of its own.
void clearTurns(KgenContext& ctx);
void forEachTurn(KgenContext& ctx, const std::function<void(const Expr& turn)>& body);

/// Ends a matmul whose groups take tiles by `groupCorner`.
Kernel finishByTiles(KgenContext& ctx, int groupItems);

/// Ends a kernel whose groups lie in a grid over its m x n output, one for each tile.
Kernel finishByGrid(KgenContext& ctx, std::string_view name, int groupItems, Extent tile);

/// Whether the tile lies wholly in the triangle of C that is not stored.
Expr isOutsideOutput(KgenContext& ctx, const Corner& corner, Extent tile);

/// The part of K in which triangular operands are not zero for this tile. It begins on a multiple of `step`.
Interval depthRange(KgenContext& ctx, const Corner& corner, Extent tile, int step);

/// The number, column after column, of the tile of size `tile` that holds this corner.
Expr tileIndex(KgenContext& ctx, const Corner& corner, Extent tile);
/// Whether a guard turned that tile away: the kernel's own, in the scratch, or the one before it, in the gate.
Expr tileFlag(KgenContext& ctx, Role flags, const Corner& corner, Extent tile);

/// Where this product's part of an operand in the workspace begins.
Expr workspaceOffset(KgenContext& ctx, Role role);

}  // namespace kgen
