#include "kernels/generators.hpp"
#include "parts/epilogue.hpp"
#include "parts/walker.hpp"

namespace kgen {

namespace {

/// This group's even share of the register tiles along one axis, by one dimension of the NDRange.
Interval evenShare(KgenContext& ctx, const std::string& name, const Expr& extent, int tile, int dimension) {
  const Expr tiles = ctx.constant("long", name + "Tiles", ceilDiv(extent, tile));
  const auto edge = [&](const Expr& group) { return cast("int", tiles * group / groupCount(dimension)) * tile; };
  return {ctx.integer(name + "Begin", edge(groupId(dimension))),
          ctx.integer(name + "End", edge(groupId(dimension) + 1))};
}

}  // namespace

Kernel walkingMatmul(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(ctx.spec().a.type);
  const Extent tile = strategy.item;
  const SizesOf<Expr> sizes = ctx.sizes();
  const WalkedOperand a(ctx, Role::a);
  const WalkedOperand b(ctx, Role::b);
  const Matrix c = bindOperand(ctx, Role::c);
  const Interval rows = evenShare(ctx, "row", sizes.m, tile.rows, 0);
  // Where a triangle makes columns unequal, the groups take them in turn.
  const bool inTurn = ctx.spec().b.isTriangular() || !c.view.isGeneral();
  const Interval cols =
      inTurn ? Interval{groupId(1) * tile.cols, sizes.n} : evenShare(ctx, "col", sizes.n, tile.cols, 1);
  const Expr colStep = (inTurn ? groupCount(1) : 1) * tile.cols;
  const Expr step = ctx.integer("step", PanelLayout(ctx.spec(), Role::a).blockDepth(sizes.k));

  const auto multiplyTile = [&](const Corner& corner, const Expr& block, const Expr& beta) {
    ctx.jumpIf(isOutsideOutput(ctx, corner, tile), "continue");
    const Interval nonzero = depthRange(ctx, corner, tile, 1);
    const Interval range{ctx.integer("first", maxOf(nonzero.begin, block)),
                         ctx.integer("end", minOf(nonzero.end, block + step))};
    ctx.jumpIf(block > 0 && range.begin >= range.end, "continue");

    prefetchTile(ctx, c, corner, tile);
    const Tile sum = multiplyStrips(ctx, a.strip(corner.row, block), b.strip(corner.col, block), range);
    update(ctx, c, {corner.row, tile.rows}, {corner.col, tile.cols}, sum, ctx.scalar(Field::alpha), beta);
  };

  ctx.comment("A's block stays in the core's cache while each strip of B passes over it.");
  ctx.forRange("k0", 0, maxOf(sizes.k, 1), step, [&](const Expr& block) {
    const Expr beta =
        ctx.constant(elementType(type), "scaleC", choose(equal(block, 0), ctx.scalar(Field::beta), oneOf(type)));
    ctx.forRange("col", cols.begin, cols.end, colStep, [&](const Expr& col) {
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
