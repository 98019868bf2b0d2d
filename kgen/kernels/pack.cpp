#include <fmt/format.h>

#include <numeric>

#include "kernels/generators.hpp"
#include "parts/matrix.hpp"
#include "parts/panel.hpp"
#include "parts/slice.hpp"

namespace kgen {
namespace {

constexpr int ringPackItems = 256;
constexpr int ringChunkScalars = 8;  // 16 bytes of K, which one item stores at once.
constexpr int walkerPackOuter = 256;

/// The rows (or columns) that one group packs.
int groupOuter(const PanelLayout& layout) {
  return layout.ring ? layout.outer : roundUp(walkerPackOuter, layout.outer);
}

/// Stores a tile of whole panel columns, which is one stretch of memory.
void storeFlat(KgenContext& ctx, const Memory& memory, const Expr& address, const Tile& tile) {
  std::vector<Lane> lanes;
  forEachVector({tile.rows(), tile.cols()}, 1, [&](int row, int col) { lanes.push_back(tile.lane(row, col)); });
  const int count = tile.rows() * tile.cols();
  const int width = std::gcd(count, widestAccess(ctx.device(), memory.type));
  const Expr to = ctx.constant(memory.pointerType(), "to", address);
  for (int first = 0; first < count; first += width) {
    const auto vector = std::span(lanes).subspan(static_cast<std::size_t>(first), static_cast<std::size_t>(width));
    memory.store(ctx, to + first, width, join(memory.type, vector));
  }
}

/// One item packs a block of K for several panels, in the order in which the operand lies in memory.
void packForWalker(KgenContext& ctx, Role operand, const Expr& origin) {
  const Matrix source = bindOperand(ctx, operand);
  const Panels panels(ctx, operand, "global");
  const PanelLayout& layout = panels.layout;
  const Expr begin = ctx.integer("kBegin", groupId(0) * panels.blockDepth);
  const Expr end = ctx.integer("kEnd", minOf(begin + panels.blockDepth, source.cols));
  const Expr outerEnd = ctx.integer("outerEnd", minOf(origin + groupOuter(layout), source.rows));
  const int widest = widestAccess(ctx.device(), source.view.type);
  const int step = std::min(widest, 8 / layout.outerParts);

  const auto packTile = [&](const Expr& outer, const Expr& k) {
    const Expr to = ctx.constant(panels.memory.pointerType(), "block",
                                 panels.block(outer, begin) + cast("long", k - begin) * layout.scalarsPerDepth());
    const Axis rows{outer, layout.outer};
    const auto whole = [&](const Matrix& plain) {
      storeFlat(ctx, panels.memory, to, read(ctx, "x", plain, rows, {k, step}, widest).interleaved());
    };
    const auto byElement = [&] {
      const auto column = [&](const Expr& j) {
        const auto element = [&](const Expr& i) {
          const Tile value = readGuarded(ctx, "x", source, {outer + i}, {k + j});
          write(ctx, {{value.type()}, "global", to, layout.outer}, {i}, {j}, value, 1);
        };
        ctx.forRange("i", 0, layout.outer, 1, element, 1);
      };
      ctx.forRange("j", 0, minOf(end - k, step), 1, column, 1);
    };
    // The multiply clips K at the diagonal of each register tile, so it never reads these.
    if (source.view.isTriangular()) ctx.jumpIf(source.isUnstored(regionOf(rows, {k, step})), "continue");
    Matrix block = source;
    block.cols = end;
    branchOnStorage(ctx, block, regionOf(rows, {k, step}), whole, byElement);
  };
  const auto overOuter = [&](const KgenContext::LoopBody& body) {
    ctx.forRange("outer", origin, outerEnd, layout.outer, body, 1);
  };
  const auto overDepth = [&](const KgenContext::LoopBody& body) { ctx.forRange("k0", begin, end, step, body, 1); };
  if (source.view.rowMajor) {
    overOuter([&](const Expr& outer) { overDepth([&](const Expr& k) { packTile(outer, k); }); });
  } else {
    overDepth([&](const Expr& k) { overOuter([&](const Expr& outer) { packTile(outer, k); }); });
  }
}

/// A group packs one block, which a ring slot then takes in one flat copy.
void packForRing(KgenContext& ctx, Role operand, const Expr& origin) {
  const Matrix source = bindOperand(ctx, operand);
  const Panels panels(ctx, operand, "global");
  const PanelLayout& layout = panels.layout;
  const int chunkDepth = ringChunkScalars / layout.depthParts;
  const int chunksInRow = layout.depthLimit / chunkDepth;
  const int rows = layout.outer * layout.outerParts;
  const Expr begin = ctx.integer("kBegin", groupId(0) * layout.depthLimit);
  const Expr block = ctx.constant(panels.memory.pointerType(), "block", panels.block(origin, begin));
  // Eight neighbours store one 128-byte line. Beyond those, neighbours follow the operand's contiguous axis.
  const int together = source.view.rowMajor ? std::gcd(layout.outer, 8) : layout.outer;

  ctx.jumpIf(origin >= source.rows, "return");
  const auto packChunk = [&](const Expr& first) {
    const Expr chunk = ctx.integer("chunk", first + localId());
    if (layout.outer * chunksInRow % ringPackItems != 0) ctx.jumpIf(chunk >= layout.outer * chunksInRow, "return");
    const Expr outer = ctx.integer("outer", chunk / (together * chunksInRow) * together + chunk % together);
    const Expr depth = ctx.integer("depth", chunk / together % chunksInRow * chunkDepth);
    const Tile loaded = load(ctx, "v", source, {origin + outer}, {begin + depth, chunkDepth}, 1);
    const Tile tile = operand == Role::a ? loaded.realFormOfA() : loaded.realFormOfB();
    const Expr k = depth * layout.depthParts;
    for (int part = 0; part < layout.outerParts; ++part) {
      const Expr to = block + (k / layout.run * rows + outer * layout.outerParts + part) * layout.run + k % layout.run;
      const Expr values = tile.transposed().column(0, part, ringChunkScalars);
      if (layout.slices == 1) {
        storeUpperHalves(ctx, to, values);
      } else {
        storeSlices(ctx, to, rows * layout.depthLimit * layout.depthParts, values);
      }
    }
  };
  ctx.forRange("first", 0, layout.outer * chunksInRow, ringPackItems, packChunk, KgenContext::unrollFully);
}

}  // namespace

Kernel pack(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const PanelLayout layout(ctx.spec(), Role::a);
  const int outerA = groupOuter(layout);
  const int outerB = groupOuter(PanelLayout(ctx.spec(), Role::b));
  const auto packOperand = layout.ring ? packForRing : packForWalker;
  const Expr groupsA = ctx.integer("groupsA", strategy.packsA() ? ceilDiv(ctx.sizes().m, outerA) : 0);
  ctx.ifThen(
      !strategy.packsB() || (strategy.packsA() && groupId(1) < groupsA),
      [&] { packOperand(ctx, Role::a, ctx.integer("origin", groupId(1) * outerA)); },
      [&] { packOperand(ctx, Role::b, ctx.integer("origin", (groupId(1) - groupsA) * outerB)); });
  std::string groups = "one for each block of K";
  if (strategy.packsA()) groups += fmt::format(", each {} rows of A", outerA);
  if (strategy.packsB()) groups += fmt::format(", each {} columns of B", outerB);
  return ctx.finish("pack", layout.ring ? ringPackItems : 1, groups, [=](const Sizes& sizes) {
    const std::int64_t outerGroups =
        (strategy.packsA() ? ceilDiv(sizes.m, outerA) : 0) + (strategy.packsB() ? ceilDiv(sizes.n, outerB) : 0);
    return Range{ceilDiv(sizes.k, layout.blockDepth(sizes.k)), outerGroups, sizes.batch};
  });
}

}  // namespace kgen
