#pragma once

#include "model/integers.hpp"
#include "model/kernel.hpp"

namespace kgen {

// How many groups a matmul launches. The generators and the cost model both count with these.

template <class Integer>
Integer tileCount(const SizesOf<Integer>& sizes, Extent tile) {
  return ceilDiv(sizes.m, tile.rows) * ceilDiv(sizes.n, tile.cols);
}

/// Walking groups divide C evenly into blocks no larger than the group tile, in a number that the cores can share.
inline Range walkingGroups(const Sizes& sizes, const Strategy& strategy, int units) {
  const std::int64_t wanted = ceilDiv(units, sizes.batch);
  const std::int64_t blockRows = ceilDiv(sizes.m, strategy.group.rows);
  const std::int64_t blocks = roundUp(blockRows * ceilDiv(sizes.n, strategy.group.cols), wanted);
  const std::int64_t cols = minOf(ceilDiv(blocks, blockRows), ceilDiv(sizes.n, strategy.item.cols));
  const std::int64_t rows =
      minOf(ceilDiv(roundUp(blockRows * cols, wanted), cols), ceilDiv(sizes.m, strategy.item.rows));
  return {rows, cols, sizes.batch};
}

/// A `wgmma` group stays resident and loads its next tile while it stores the last, if all tiles take equally long.
inline bool isPersistent(const KernelSpec& spec) {
  return spec.strategy.engine == Engine::wgmma && !spec.a.isTriangular() && !spec.b.isTriangular() &&
         spec.c.isGeneral();
}

inline std::int64_t tileGroups(const Sizes& sizes, const KernelSpec& spec, int units) {
  const std::int64_t tiles = tileCount(sizes, spec.strategy.group);
  return isPersistent(spec) ? minOf(tiles, units) : tiles;
}

}  // namespace kgen
