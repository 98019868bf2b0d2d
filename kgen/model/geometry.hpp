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

/// Whether a further launch computes the tiles that a guard turns away. A group that cuts does that itself.
inline bool hasFallback(Type type, const Strategy& strategy) {
  return schemeOf(type, strategy).isGuarded() && !strategy.cuts();
}

/// The tiles of a launch whose groups can gather the parts of K. Each has a counter.
inline constexpr int mostGatheredTiles = 4096;

/// What each group of such a launch leaves in the workspace.
inline int gatheredBytes(Type type, const Strategy& strategy) {
  return strategy.group.rows * strategy.group.cols * (strategy.takesDots() ? strategy.split : 1) *
         bytesOf(computedAs(type));
}

/// Whether the groups of a strided batch can add up their sums, as the parts of one product's K. A large tile has no
/// registers to spare for that.
inline bool canGather(const Device& device, Type type, const Strategy& strategy) {
  const bool isAlone =
      strategy.feed == Feed::local || strategy.cuts() || (strategy.takesDots() && strategy.usesEngine());
  return device.countArrival != nullptr && isAlone && gatheredBytes(type, strategy) <= 32 * kibibyte;
}

inline bool canGather(const Device& device, const KernelSpec& spec) {
  return spec.batching == Batching::strided && spec.gate.rows == 0 && canGather(device, spec.a.type, spec.strategy);
}

/// The words in which a guard flags tiles.
template <class Integer>
Integer flagCount(const KernelSpec& spec, const SizesOf<Integer>& sizes) {
  return hasFallback(spec.a.type, spec.strategy) ? tileCount(sizes, spec.strategy.group) : 0;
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
