#include <numeric>

#include "kernels/generators.hpp"
#include "parts/matrix.hpp"
#include "parts/panel.hpp"

namespace kgen {
namespace {

constexpr int groupItems = 256;

/// A group packs one block, which a ring slot then takes in one flat copy.
void packBlock(KgenContext& ctx, Role operand, const Expr& origin) {
  const Matrix source = bindOperand(ctx, operand);
  const Panels panels(ctx, operand, "global");
  const PanelLayout& layout = panels.layout;
  const int chunkDepth = layout.run / layout.depthParts;
  const int chunksInRow = layout.depthLimit / chunkDepth;
  const int rows = layout.outer * layout.outerParts;
  const Expr begin = ctx.integer("kBegin", groupId(0) * layout.depthLimit);
  const Expr block = ctx.constant(panels.memory.pointerType(), "block", panels.block(origin, begin));
  // Eight neighbours store one 128-byte line. Beyond those, neighbours follow the operand's contiguous axis.
  const int together = source.view.rowMajor ? std::gcd(layout.outer, 8) : layout.outer;

  ctx.jumpIf(origin >= source.rows, "return");
  const auto packChunk = [&](const Expr& first) {
    const Expr chunk = ctx.integer("chunk", first + localId());
    if (layout.outer * chunksInRow % groupItems != 0) ctx.jumpIf(chunk >= layout.outer * chunksInRow, "return");
    const Expr outer = ctx.integer("outer", chunk / (together * chunksInRow) * together + chunk % together);
    const Expr depth = ctx.integer("depth", chunk / together % chunksInRow * chunkDepth);
    const Tile loaded = load(ctx, "v", source, {origin + outer}, {begin + depth, chunkDepth}, 1);
    const Tile tile = operand == Role::a ? loaded.realFormOfA() : loaded.realFormOfB();
    const Expr k = depth * layout.depthParts;
    for (int part = 0; part < layout.outerParts; ++part) {
      const Expr to = block + (k / layout.run * rows + outer * layout.outerParts + part) * layout.run + k % layout.run;
      layout.scheme.storePlanes(ctx, to, rows * layout.depthLimit * layout.depthParts,
                                tile.transposed().columnTile(part));
    }
  };
  ctx.forRange("first", 0, layout.outer * chunksInRow, groupItems, packChunk, KgenContext::unrollFully);
}

}  // namespace

Kernel packForRing(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const Expr panelsOfA = ctx.integer("panelsOfA", ceilDiv(ctx.sizes().m, strategy.group.rows));
  ctx.ifThen(
      groupId(1) < panelsOfA, [&] { packBlock(ctx, Role::a, ctx.integer("origin", groupId(1) * strategy.group.rows)); },
      [&] { packBlock(ctx, Role::b, ctx.integer("origin", (groupId(1) - panelsOfA) * strategy.group.cols)); });
  return ctx.finish("pack", groupItems, "one for each K step and each panel of A, then of B",
                    [strategy](const Sizes& sizes, const OwnArguments&) {
                      return Range{ceilDiv(sizes.k, strategy.depth),
                                   ceilDiv(sizes.m, strategy.group.rows) + ceilDiv(sizes.n, strategy.group.cols),
                                   sizes.batch};
                    });
}

}  // namespace kgen
