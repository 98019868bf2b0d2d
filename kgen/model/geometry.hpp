#pragma once

#include "model/instruction.hpp"
#include "model/integers.hpp"
#include "model/kernel.hpp"
#include "model/resources.hpp"
#include "model/scheme.hpp"

namespace kgen {

// How many groups a matmul launches. The generators and the cost model both count with these.

template <class Integer>
Integer tileCount(const SizesOf<Integer>& sizes, Extent tile) {
  return ceilDiv(sizes.m, tile.rows) * ceilDiv(sizes.n, tile.cols);
}

/// The words in which a guard flags tiles.
template <class Integer>
Integer flagCount(const KernelSpec& spec, const SizesOf<Integer>& sizes) {
  return schemeOf(spec.a.type, spec.strategy).isGuarded() ? tileCount(sizes, spec.strategy.group) : 0;
}

/// Drivers give each core a long run of groups. Taking blocks in turn from a counter instead, the cores share panels in
/// the cache.
inline bool takesTurns(const Strategy& strategy) { return strategy.hasOneItem() && strategy.feed == Feed::panels; }

/// Whether a CPU's solver holds its whole triangle in one register tile, and so needs no copy of the right-hand sides.
inline bool solvesInPlace(const Strategy& solver) { return solver.walks() && solver.subgroups() == 1; }

/// Whether a caching item copies this operand. It can broadcast B from where it is, if that lies along K.
inline bool isCopied(Role role, const View& view) {
  return role == Role::a || !view.rowMajor || !view.isGeneral() || isNarrow(view.type) || view.isEncoded();
}

/// The largest block of C that a walking group takes. Beside a short side, a caching group streams the other operand
/// from memory, so its block is long on that operand's contiguous axis.
inline Extent walkedBlock(const Sizes& sizes, const KernelSpec& spec) {
  const auto [rows, cols] = spec.strategy.group;
  const Extent item = spec.strategy.item;
  const int stretch = std::min(4, spec.strategy.depth);
  // With a shallow K more rows of A fit the cache, and the cores then write long runs of C, away from each other.
  const auto taller = static_cast<int>(std::clamp<std::int64_t>(spec.strategy.depth / maxOf(sizes.k, 1), 1, 8));
  if (!spec.strategy.caches()) return {takesTurns(spec.strategy) ? rows * taller : rows, cols};
  // The sums that a caching item keeps have room for a block that is `stretch` times as tall or as wide, and no more.
  if (roundUp(sizes.n, item.cols) * stretch <= cols && sizes.m > sizes.n)
    return {spec.a.rowMajor ? std::min(item.rows * taller, stretch * rows) : stretch * rows, cols};
  if (roundUp(sizes.m, item.rows) * stretch <= rows)
    return {rows, spec.b.rowMajor && isCopied(Role::b, spec.b) ? std::min(item.cols * 4, cols) : stretch * cols};
  return {rows, cols};
}

/// Walking groups divide C evenly into blocks no larger than that, in a number that the cores can share.
inline Range walkingGroups(const Sizes& sizes, const KernelSpec& spec, int units) {
  const Strategy& strategy = spec.strategy;
  const Extent block = walkedBlock(sizes, spec);
  const std::int64_t wanted = ceilDiv(units, sizes.batch);
  const std::int64_t blockRows = ceilDiv(sizes.m, block.rows);
  // A further cut of the columns reads all of A again, so many blocks of rows are evened out among themselves.
  const std::int64_t blocks = roundUp(blockRows * ceilDiv(sizes.n, block.cols), blockRows >= 4 * wanted ? 1 : wanted);
  const std::int64_t cols = minOf(ceilDiv(blocks, blockRows), ceilDiv(sizes.n, strategy.item.cols));
  const std::int64_t rows =
      minOf(ceilDiv(roundUp(blockRows * cols, wanted), cols), ceilDiv(sizes.m, strategy.item.rows));
  return {rows, cols, sizes.batch};
}

/// The group of an asynchronous engine stays resident and loads its next tile while it stores the last, if all tiles
/// take equally long.
inline bool isPersistent(const KernelSpec& spec) {
  return hasLoader(spec.strategy) && !spec.a.isTriangular() && !spec.b.isTriangular() && spec.c.isGeneral();
}

/// How many such groups the device holds at once.
inline int residentGroups(const Device& device, const KernelSpec& spec) {
  return device.units * occupancyOf(device, estimateResources(device, spec.a.type, spec.strategy)).groups;
}

inline std::int64_t tileGroups(const Sizes& sizes, const KernelSpec& spec, int resident) {
  const std::int64_t tiles = tileCount(sizes, spec.strategy.group) * schemeOf(spec.a.type, spec.strategy).passes;
  return isPersistent(spec) ? minOf(tiles, resident) : tiles;
}

}  // namespace kgen
