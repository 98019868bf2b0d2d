#include <numeric>

#include "kernels/generators.hpp"
#include "parts/matrix.hpp"
#include "parts/measures.hpp"
#include "parts/panel.hpp"

namespace kgen {
namespace {

constexpr int groupItems = 256;
/// A fallback seldom has work, so it has few groups to dismiss.
constexpr int fallbackGroupsAlongK = 16;

/// A group packs one block, which a ring slot then takes in one flat copy.
void packBlock(KgenContext& ctx, Role operand, const Expr& origin) {
  const Matrix source = bindOperand(ctx, operand);
  const Panels panels(ctx, operand, "global");
  const PanelLayout& layout = panels.layout;
  const int chunkDepth = layout.run / layout.depthParts;
  const int chunksInRow = layout.depthLimit / chunkDepth;

  const Scheme& scheme = layout.scheme;
  const int side = operand == Role::a ? 0 : 1;
  // Eight neighbours store one 128-byte line. Beyond those, neighbours follow the operand's contiguous axis.
  const int together = source.view.rowMajor ? std::gcd(layout.outer, 8) : layout.outer;
  const Expr stride =
      scheme.passes > 1 ? ctx.constant("long", "passStride",
                                       cast("long", roundUp(source.cols, layout.depthLimit)) * panels.scalarsPerDepth())
                        : layout.place(1, 0, 0);

  ctx.jumpIf(origin >= source.rows, "return");
  const std::optional<Measures> measures = scheme.isGuarded() ? std::optional<Measures>(ctx) : std::nullopt;
  const bool isFallback = ctx.spec().gate.rows != 0;
  if (scheme.admission || isFallback) {
    // Shared panels serve the tiles of both sides.
    const Extent tile = ctx.spec().strategy.group;
    const int apart = ctx.spec().operation == Operation::gram ? std::min(tile.rows, tile.cols) : layout.outer;
    Expr needs = measures->needs(side, origin);
    for (int row = apart; row < layout.outer; row += apart)
      needs = needs | measures->needs(side, minOf(origin + row, source.rows - 1));
    ctx.jumpIf(!(needs & (isFallback ? Measures::neededByFallback : Measures::neededFirst)), "return");
  }

  const auto packChunk = [&](const Expr& begin, const Expr& first) {
    const Expr chunk = ctx.integer("chunk", first + localId());
    if (layout.outer * chunksInRow % groupItems != 0)
      ctx.jumpIf(chunk >= layout.outer * chunksInRow, isFallback ? "break" : "return");
    const Expr outer = ctx.integer("outer", chunk / (together * chunksInRow) * together + chunk % together);
    const Expr depth = ctx.integer("depth", chunk / together % chunksInRow * chunkDepth);
    const Row row = measures ? measures->read(side, {origin + outer}).front() : Row{0};
    Tile tile = load(ctx, "v", source, {origin + outer}, {begin + depth, chunkDepth}, 1);
    if (scheme.parts == 2) tile = operand == Role::a ? tile.realFormOfA() : tile.realFormOfB();
    for (int part = 0; part < layout.outerParts; ++part) {
      const Expr to =
          panels.block(origin, begin) + layout.place(0, outer * layout.outerParts + part, depth * layout.depthParts);
      scheme.storePlanes(ctx, ctx.constant(panels.memory.pointerType(), "to", to), stride,
                         tile.transposed().columnTile(part), row);
    }
  };
  const auto packStep = [&](const Expr& begin) {
    ctx.forRange(
        "first", 0, layout.outer * chunksInRow, groupItems, [&](const Expr& first) { packChunk(begin, first); },
        scheme.passes > 1 ? 1 : KgenContext::unrollFully);
  };
  const Expr begin = ctx.integer("kBegin", groupId(0) * layout.depthLimit);
  isFallback ? ctx.forRange("k0", begin, source.cols, groupCount(0) * layout.depthLimit, packStep, 1) : packStep(begin);
}

}  // namespace

Kernel packForRing(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  // Shared panels are packed once, by the side with the larger blocks.
  const bool isShared = ctx.spec().operation == Operation::gram;
  const bool packsA = !isShared || strategy.group.rows >= strategy.group.cols;
  const bool packsB = !isShared || !packsA;
  const Expr panelsOfA = ctx.integer("panelsOfA", packsA ? ceilDiv(ctx.sizes().m, strategy.group.rows) : 0);
  ctx.ifThen(
      !packsB || (packsA && groupId(1) < panelsOfA),
      [&] { packBlock(ctx, Role::a, ctx.integer("origin", groupId(1) * strategy.group.rows)); },
      [&] { packBlock(ctx, Role::b, ctx.integer("origin", (groupId(1) - panelsOfA) * strategy.group.cols)); });
  const std::int64_t mostAlongK = ctx.spec().gate.rows != 0 ? fallbackGroupsAlongK : largestSize;
  return ctx.finish(
      "pack", groupItems, "one for each K step and each panel of A, then of B",
      [=](const Sizes& sizes, const OwnArguments&) {
        return Range{minOf(ceilDiv(sizes.k, strategy.depth), mostAlongK),
                     packsA * ceilDiv(sizes.m, strategy.group.rows) + packsB * ceilDiv(sizes.n, strategy.group.cols),
                     sizes.batch};
      });
}

}  // namespace kgen
