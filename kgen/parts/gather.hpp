#pragma once

#include "parts/tile.hpp"

namespace kgen {

/// Which of a tile's sums an item holds. The `members` items of one place hold the same elements.
struct Holder {
  Expr place;
  int places;
  Expr member = 0;
  int members = 1;
};

/// In a launch whose groups divide K into parts, each group's first members leave their sums in the workspace. The last
/// group of a tile to do so adds them all up in a fixed order, and the others return. Its members each get a share,
/// which `merge` must add. The pool must be free.
void gatherParts(KgenContext& ctx, const Tile& sum, const Holder& holder, const KgenContext::Body& merge = [] {});

}  // namespace kgen
