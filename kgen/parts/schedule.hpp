#pragma once

#include "model/geometry.hpp"
#include "parts/tile.hpp"

namespace kgen {

/// The first row and column of a tile of C.
struct Corner {
  Expr row;
  Expr col;
};

struct Interval {
  Expr begin;
  Expr end;
};

/// The corner of the group tile with this index. Tiles that run together share operands in the cache, and those with
/// the longest K come first.
Corner groupCorner(KgenContext& ctx, const Expr& index);

/// Ends a matmul whose groups take tiles by `groupCorner`.
Kernel finishByTiles(KgenContext& ctx, int groupItems);

/// Whether the tile lies wholly in the triangle of C that is not stored.
Expr isOutsideOutput(KgenContext& ctx, const Corner& corner, Extent tile);

/// The part of K in which triangular operands are not zero for this tile. It begins on a multiple of `step`.
Interval depthRange(KgenContext& ctx, const Corner& corner, Extent tile, int step);

/// The flag, in the scratch buffer, of the tile of size `tile` that holds this corner.
Expr tileFlag(KgenContext& ctx, const Corner& corner, Extent tile);

}  // namespace kgen
