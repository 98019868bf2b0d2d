#include "kernels/generators.hpp"
#include "model/geometry.hpp"
#include "model/text.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/measures.hpp"

namespace kgen {

Kernel rebuild(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const Scheme& scheme = schemeOf(ctx.spec().a.type, strategy);
  const Instruction& instruction = instructionOf(ctx);
  const Extent held = instruction.laneSums(strategy.item);
  const int runsInColumn = held.rows / reducedRun;
  const int runs = runsInColumn * held.cols;
  ctx.jumpIf(equal(ctx.sizes().m, 0), "return");
  const Corner corner = groupCorner(ctx, groupId(0) / runs);
  ctx.jumpIf(isOutsideOutput(ctx, corner, strategy.group) || tileFlag(ctx, Role::scratch, corner, strategy.group),
             "return");

  // An item takes one run of the sums that the same item of the multiply held.
  const Expr item = ctx.integer("item", localId());
  const Expr run = ctx.integer("run", groupId(0) % runs);
  const Corner team = teamCorner(ctx, item);
  const Axis allRows = laneAxis(instruction.sumRows, item, corner.row + team.row, strategy.item.rows);
  const Axis rows{ctx.integer("row", allRows.at(run % runsInColumn * reducedRun)), reducedRun, allRows.run,
                  allRows.stride};
  const Axis cols{ctx.integer("col", sumColumns(ctx, item, corner.col + team.col).at(run / runsInColumn))};
  std::vector<Expr> reduced;
  reduced.reserve(scheme.passes);
  for (int pass = 0; pass < scheme.passes; ++pass)
    reduced.push_back(ctx.constant("uint2", "reduced", reducedSums(ctx, corner, pass, run, item)));
  const Measures measures(ctx);
  const std::vector<Row> ofRows = measures.read(0, rows);
  const std::vector<Row> ofCols = measures.read(1, cols);
  const Tile sum = scheme.rebuild(ctx, reduced);
  scheme.finish(ctx, sum, ofRows, ofCols);
  update(ctx, bindOperand(ctx, Role::c), rows, cols, sum, ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
  return ctx.finish("rebuild", strategy.subgroups() * instruction.lanes, formatted("{} for each tile of C", runs),
                    [tile = strategy.group, runs](const Sizes& sizes, const OwnArguments&) {
                      return Range{tileCount(sizes, tile) * runs, 1, sizes.batch};
                    });
}

}  // namespace kgen
