#include "kernels/generators.hpp"
#include "parts/epilogue.hpp"
#include "parts/walker.hpp"

namespace kgen {

Kernel walkingMatmul(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(ctx.spec().a.type);
  const Extent tile = strategy.item;
  const SizesOf<Expr> sizes = ctx.sizes();
  WalkedOperand a(ctx, Role::a);
  WalkedOperand b(ctx, Role::b);
  const Matrix c = bindOperand(ctx, Role::c);
  const Interval rows = evenShare(ctx, "row", sizes.m, tile.rows, 0);
  const Interval cols = evenShare(ctx, "col", sizes.n, tile.cols, 1);
  const Expr step = ctx.integer("step", PanelLayout(ctx.spec(), Role::a).blockDepth(sizes.k));

  const auto multiplyTile = [&](const Corner& corner, const Expr& block, const Expr& beta) {
    ctx.jumpIf(isOutsideOutput(ctx, corner, tile), "continue");
    const Interval nonzero = depthRange(ctx, corner, tile, 1);
    const Interval range{ctx.integer("first", maxOf(nonzero.begin, block)),
                         ctx.integer("end", minOf(nonzero.end, block + step))};
    ctx.jumpIf(block > 0 && range.begin >= range.end, "continue");
    a.aim(corner.row, block);
    b.aim(corner.col, block);
    prefetchTile(ctx, c, corner, tile);
    const Tile sum = Tile::zeros(ctx, "sum", type, tile, strategy.vector * partsOf(type));
    multiplyRange(ctx, sum, range, a.isPlain(range) && b.isPlain(range), [&](const Expr& k, bool guarded) {
      return std::array{a.at(k, guarded), b.at(k, guarded)};
    });
    update(ctx, c, {corner.row, tile.rows}, {corner.col, tile.cols}, sum, ctx.scalar(Field::alpha), beta);
  };

  ctx.comment("A's block stays in the core's cache while each strip of B passes over it.");
  ctx.forRange("k0", 0, maxOf(sizes.k, 1), step, [&](const Expr& block) {
    const Expr beta =
        ctx.constant(elementType(type), "scaleC", choose(equal(block, 0), ctx.scalar(Field::beta), oneOf(type)));
    ctx.forRange("col", cols.begin, cols.end, tile.cols, [&](const Expr& col) {
      ctx.forRange("row", rows.begin, rows.end, tile.rows, [&](const Expr& row) {
        multiplyTile({row, col}, block, beta);
      });
    });
  });
  return ctx.finish(
      "matmul", 1, "in any grid, which divides C evenly",
      [strategy, units = ctx.device().units](const Sizes& size) { return walkingGroups(size, strategy, units); });
}

}  // namespace kgen
