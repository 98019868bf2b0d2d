#include "kernels/generators.hpp"
#include "model/geometry.hpp"
#include "model/text.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/measures.hpp"

namespace kgen {
namespace {

/// `reducedOf` gives the bytes that a pass left for these rows of one column.
void rebuildRun(KgenContext& ctx, const Axis& rows, const Axis& cols, const std::function<Expr(int pass)>& reducedOf) {
  const Scheme& scheme = schemeOf(ctx.spec().a.type, ctx.spec().strategy);
  std::vector<Expr> reduced;
  reduced.reserve(scheme.passes);
  for (int pass = 0; pass < scheme.passes; ++pass) reduced.push_back(ctx.constant("uint2", "reduced", reducedOf(pass)));
  const Measures measures(ctx);
  const std::vector<Row> ofRows = measures.read(0, rows);
  const std::vector<Row> ofCols = measures.read(1, cols);
  const Tile sum = scheme.rebuild(ctx, reduced);
  scheme.finish(ctx, sum, ofRows, ofCols);
  update(ctx, bindOperand(ctx, Role::c), rows, cols, sum, ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
}

/// An item takes one run of the sums that the same item of the multiply held.
void rebuildOwnRun(KgenContext& ctx, const Corner& corner, int runs, int runsInColumn) {
  const Expr item = ctx.integer("item", localId());
  const Expr run = ctx.integer("run", groupId(0) % runs);
  const Corner team = teamCorner(ctx, item);
  const Axis allRows = laneAxis(instructionOf(ctx).sumRows, item, corner.row + team.row, ctx.spec().strategy.item.rows);
  const Axis rows{ctx.integer("row", allRows.at(run % runsInColumn * reducedRun)), reducedRun, allRows.run,
                  allRows.stride};
  const Axis cols{ctx.integer("col", sumColumns(ctx, item, corner.col + team.col).at(run / runsInColumn))};
  rebuildRun(ctx, rows, cols, [&](int pass) { return reducedSums(ctx, corner, pass, run, item); });
}

void rebuildWholeTile(KgenContext& ctx, const Corner& corner) {
  const Extent tile = ctx.spec().strategy.group;
  const int passes = schemeOf(ctx.spec().a.type, ctx.spec().strategy).passes;
  const Matrix c = bindOperand(ctx, Role::c);
  const auto rebuildAt = [&](const Expr& row, const Expr& col) {
    const Expr later = ctx.integer("later", minOf(corner.col + col + 2, c.cols - 1));
    prefetch(ctx, c.address(corner.row + row, later), 2);
    for (int at = 0; at < passes * reducedRun; at += cacheLineBytes)
      prefetch(ctx, reducedColumn(ctx, corner, 0, col + 2) + (row * passes + at), 2);
    rebuildRun(ctx, {corner.row + row, reducedRun}, {corner.col + col}, [&](int pass) {
      return dereference(cast("global uint2*", reducedColumn(ctx, corner, pass, col) + row));
    });
  };
  ctx.forRange(
      "col", 0, minOf(ctx.sizes().n - corner.col, tile.cols), 1,
      [&](const Expr& col) {
        ctx.forRange(
            "row", 0, minOf(ctx.sizes().m - corner.row, tile.rows), reducedRun,
            [&](const Expr& row) { rebuildAt(row, col); }, 1);
      },
      1);
}

}  // namespace

Kernel rebuild(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const bool isAlone = strategy.walksOnEngine();
  const Extent held = instructionOf(ctx).laneSums(strategy.item);
  const int runsInColumn = held.rows / reducedRun;
  const int runs = isAlone ? 1 : runsInColumn * held.cols;
  ctx.jumpIf(equal(ctx.sizes().m, 0), "return");
  const Corner corner = groupCorner(ctx, groupId(0) / runs);
  ctx.jumpIf(isOutsideOutput(ctx, corner, strategy.group) || tileFlag(ctx, Role::scratch, corner, strategy.group),
             "return");
  isAlone ? rebuildWholeTile(ctx, corner) : rebuildOwnRun(ctx, corner, runs, runsInColumn);
  return ctx.finish("rebuild", isAlone ? 1 : strategy.subgroups() * instructionOf(ctx).lanes,
                    formatted("{} for each tile of C", runs),
                    [tile = strategy.group, runs](const Sizes& sizes, const OwnArguments&) {
                      return Range{tileCount(sizes, tile) * runs, 1, sizes.batch};
                    });
}

}  // namespace kgen
