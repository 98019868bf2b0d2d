#include "kernels/generators.hpp"
#include "parts/epilogue.hpp"
#include "parts/multiply.hpp"
#include "parts/triangle.hpp"
#include "parts/walker.hpp"

namespace kgen {

namespace {

/// The K of a caching item's blocks: even shares that fill its copies. Whole multiples of 16 are copied fastest.
Expr cachedDepth(KgenContext& ctx, const Interval& rows, const Interval& copiedCols) {
  const Strategy& strategy = ctx.spec().strategy;
  const auto fitting = [&](int outer, const Interval& range) {
    return outer * strategy.depth / maxOf(range.end - range.begin, 1);
  };
  const Expr most =
      ctx.integer("most", minOf(fitting(strategy.group.rows, rows), fitting(strategy.group.cols, copiedCols)));
  const Expr whole = ctx.integer("whole", choose(most > 16, most & -16, most));
  const Expr k = maxOf(ctx.sizes().k, 1);
  return minOf(roundUp(ceilDiv(k, ceilDiv(k, whole)), 16), whole);
}

/// Whether the guard before this fallback turned away a tile that meets these rows and columns.
Expr isAnyFlagged(KgenContext& ctx, const Interval& rows, const Interval& cols) {
  const Extent gate = ctx.spec().gate;
  const Expr flagged = ctx.variable("uint", "flagged", 0);
  ctx.forRange("col", cols.begin / gate.cols * gate.cols, cols.end, gate.cols, [&](const Expr& col) {
    ctx.forRange("row", rows.begin / gate.rows * gate.rows, rows.end, gate.rows,
                 [&](const Expr& row) { ctx.assign(flagged, flagged | tileFlag(ctx, Role::gate, {row, col}, gate)); });
  });
  return flagged;
}

/// The triangle that makes the rows of C unequal in cost, if there is one.
const View* unequalRows(const KernelSpec& spec) {
  return spec.a.isTriangular() ? &spec.a : spec.c.isGeneral() ? nullptr : &spec.c;
}

/// One block of the grid into which the groups divide C. If it has nothing to do, the item runs `leave`.
void walkBlock(KgenContext& ctx, const Expr& rowShare, const Expr& colShare, std::string_view leave) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(ctx.spec().a.type);
  const Extent tile = strategy.item;
  const SizesOf<Expr> sizes = ctx.sizes();
  WalkedOperand a(ctx, Role::a);
  WalkedOperand b(ctx, Role::b);
  const Matrix c = bindOperand(ctx, Role::c);
  const Interval rows = evenShare(ctx, "row", sizes.m, tile.rows, rowShare, groupCount(0));
  // Where a triangle makes columns unequal, the groups take them in turn.
  const bool inTurn = !strategy.caches() && (ctx.spec().b.isTriangular() || !c.view.isGeneral());
  const Interval cols = inTurn ? Interval{colShare * tile.cols, sizes.n}
                               : evenShare(ctx, "col", sizes.n, tile.cols, colShare, groupCount(1));
  const Expr colStep = (inTurn ? groupCount(1) : 1) * tile.cols;
  const Expr step = ctx.integer("step", strategy.caches() ? cachedDepth(ctx, rows, b.copies() ? cols : Interval{0, 0})
                                                          : PanelLayout(ctx.spec(), Role::a).blockDepth(sizes.k));
  // A caching item keeps its sums until the last block of K. The others add each block's to C.
  const Expr kept = strategy.caches() ? ctx.array(registerType(type, 1), "kept",
                                                  strategy.group.rows * strategy.group.cols * partsOf(type), 64)
                                      : 0;
  ctx.jumpIf(rows.begin >= rows.end || cols.begin >= cols.end, leave);
  if (strategy.caches()) ctx.jumpIf(c.isUnstored({rows.begin, rows.end - 1, cols.begin, cols.end - 1}), leave);

  const Extent gate = ctx.spec().gate;
  if (gate.rows != 0) ctx.jumpIf(!isAnyFlagged(ctx, rows, cols), leave);

  const auto multiplyTile = [&](const Corner& corner, const Expr& block, const Expr& beta) {
    ctx.jumpIf(isOutsideOutput(ctx, corner, tile), "continue");
    if (gate.rows != 0) ctx.jumpIf(!tileFlag(ctx, Role::gate, corner, gate), "continue");
    const Interval nonzero = depthRange(ctx, corner, tile, 1);
    const Interval range{ctx.integer("first", maxOf(nonzero.begin, block)),
                         ctx.integer("end", minOf(nonzero.end, block + step))};
    if (!strategy.caches()) ctx.jumpIf(block > 0 && range.begin >= range.end, "continue");
    const Expr updatesC = !strategy.caches() || block + step >= sizes.k;

    if (!c.view.rowMajor) ctx.ifThen(updatesC, [&] { prefetchTile(ctx, c, corner, tile); });
    const Strip ofA = a.strip(corner.row, block);
    Strip ofB = b.strip(corner.col, block);
    if (strategy.packsB()) {
      const Expr next = choose(corner.col + colStep < sizes.n, corner.col + colStep, corner.col);
      ofB.next = {b.strip(next, block).matrix.base, (corner.row - rows.begin) / tile.rows};
    }
    const Tile sum = multiplyStrips(ctx, ofA, ofB, range);
    sumAgainIfNan(ctx, sum, {corner.row, tile.rows}, {corner.col, tile.cols}, range,
                  [&](const Expr& k) { return readStrips(ctx, ofA, ofB, k); });
    if (strategy.caches()) {
      const Expr before = (corner.col - cols.begin) * (rows.end - rows.begin) + (corner.row - rows.begin) * tile.cols;
      const Matrix earlier{{type}, "private", kept + before * partsOf(type), tile.rows};
      ctx.ifThen(block > 0, [&] {
        add(ctx, sum, read(ctx, "earlier", earlier, {0, tile.rows}, {0, tile.cols}, strategy.vector));
      });
      ctx.ifThen(!updatesC, [&] {
        write(ctx, earlier, {0, tile.rows}, {0, tile.cols}, sum, strategy.vector);
        ctx.line("continue;");
      });
    }
    update(ctx, c, {corner.row, tile.rows}, {corner.col, tile.cols}, sum, ctx.scalar(Field::alpha), beta,
           block + step >= sizes.k);
  };

  ctx.comment("A's block stays in the core's cache while each strip of B passes over it.");
  ctx.forRange("k0", 0, maxOf(sizes.k, 1), step, [&](const Expr& block) {
    const Expr beta = ctx.constant(elementType(type), "scaleC",
                                   choose(strategy.caches() || equal(block, 0), ctx.scalar(Field::beta), oneOf(type)));
    const Interval depth{block, ctx.integer("blockEnd", minOf(block + step, sizes.k))};
    a.copyBlock(ctx, rows, depth);
    b.copyBlock(ctx, cols, depth);
    ctx.forRange("col", cols.begin, cols.end, colStep, [&](const Expr& col) {
      ctx.forRange("row", rows.begin, rows.end, tile.rows,
                   [&](const Expr& row) { multiplyTile({row, col}, block, beta); });
    });
  });
}

}  // namespace

Kernel walkingMatmul(KgenContext& ctx) {
  const View* triangle = unequalRows(ctx.spec());
  const Expr lastRow = groupCount(0) - 1;
  if (takesTurns(ctx.spec().strategy)) {
    forEachTurn(ctx, [&](const Expr& turn) {
      ctx.comment("The longest blocks come first.");
      const Expr row = turn % groupCount(0);
      walkBlock(ctx, ctx.integer("rowShare", triangle != nullptr && triangle->lower ? lastRow - row : row),
                ctx.integer("colShare", turn / groupCount(0)), "continue");
    });
  } else {
    // Drivers give each core a run of groups, so these alternate between the ends of a triangle.
    const Expr id = groupId(0);
    walkBlock(ctx,
              triangle != nullptr ? ctx.integer("rowShare", choose(equal(id % 2, 0), id / 2, lastRow - id / 2)) : id,
              groupId(1), "return");
  }
  return ctx.finish("matmul", 1, "in any grid, which divides C evenly",
                    [spec = ctx.spec(), units = ctx.device().units](const Sizes& size, const OwnArguments&) {
                      return walkingGroups(size, spec, units);
                    });
}

}  // namespace kgen
