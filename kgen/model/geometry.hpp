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
template <class Integer>
std::array<Integer, 3> walkingGroups(const SizesOf<Integer>& sizes, const Strategy& strategy, int units) {
  const Integer wanted = ceilDiv(Integer{units}, sizes.batch);
  const Integer colTiles = ceilDiv(sizes.n, strategy.item.cols);
  const Integer blockRows = ceilDiv(sizes.m, strategy.group.rows);
  const Integer blocks = roundUp(blockRows * ceilDiv(sizes.n, strategy.group.cols), wanted);
  const Integer cols = minOf(ceilDiv(blocks, blockRows), colTiles);
  const Integer rows = minOf(ceilDiv(roundUp(blockRows * cols, wanted), cols), ceilDiv(sizes.m, strategy.item.rows));
  return {rows, cols, sizes.batch};
}

/// A `wgmma` group stays resident and loads its next tile while it stores the last, if all tiles take equally long.
template <class Integer>
Integer ringGroups(const SizesOf<Integer>& sizes, const KernelSpec& spec, int units) {
  const Integer tiles = tileCount(sizes, spec.strategy.group);
  const bool even = !spec.a.isTriangular() && !spec.b.isTriangular() && spec.c.isGeneral();
  return spec.strategy.engine == Engine::wgmma && even ? minOf(tiles, units) : tiles;
}

}  // namespace kgen
