#include "parts/engine.hpp"

#include "model/geometry.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
const Instruction& instructionOf(const KgenContext& ctx) {
  return ctx.device().unitFor(ctx.spec().a.type, ctx.spec().strategy)->instruction;
}

Axis laneAxis(const LaneMap& map, const Expr& lane, const Expr& origin, int extent) {
  Expr number = map.bits.empty() ? lane : 0;
  for (int weight = 1; const char bit : map.bits)
    number = number + lane / (1 << (bit - '0')) % 2 * std::exchange(weight, 2 * weight);
  return {origin + number / map.divisor % map.modulus * map.run, extent / map.modulus, map.run, map.period()};
}

Corner teamCorner(KgenContext& ctx, const Expr& item) {
  const Strategy& strategy = ctx.spec().strategy;
  const int rows = strategy.item.rows * schemeOf(ctx.spec().a.type, strategy).parts;
  const Expr team = ctx.integer("team", item / instructionOf(ctx).lanes);
  return {
      ctx.integer("teamRow", team % strategy.subgroupGrid().rows * rows),
      ctx.integer("teamCol", team / strategy.subgroupGrid().rows % strategy.subgroupGrid().cols * strategy.item.cols)};
}

Axis sumColumns(const KgenContext& ctx, const Expr& item, const Expr& origin) {
  const Instruction& instruction = instructionOf(ctx);
  const int warpCols = ctx.spec().strategy.item.cols * instruction.warpLanes / instruction.lanes;
  return laneAxis(instruction.sumCols, item, origin + item % instruction.lanes / instruction.warpLanes * warpCols,
                  warpCols);
}

void copyAhead(KgenContext& ctx, const Interval& range, int step,
               const std::function<void(const Expr& slot, const Expr& k)>& startCopies,
               const std::function<void(const Expr& slot)>& multiply) {
  Spelling& spelling = ctx.spelling();
  const int slots = ctx.spec().strategy.stages;
  const int lead = (slots - 1) * step;
  const auto slotOf = [&](const Expr& k) { return ctx.integer("slot", k / step % slots); };
  const auto turn = [&](const Expr& k) {
    spelling.awaitCopies(slots - 2);
    ctx.barrier();
    ctx.ifThen(k + lead < range.end, [&] { startCopies(slotOf(k + lead), k + lead); });
    spelling.endCopies();
    spelling.converge();
    ctx.jumpIf(k < range.begin, "continue");
    multiply(slotOf(k));
  };
  ctx.forRange("k0", range.begin - lead, range.end, step, turn, 1);
}

Expr startTile(KgenContext& ctx, const Corner& corner, const Expr& item) {
  const KernelSpec& spec = ctx.spec();
  const Scheme& scheme = schemeOf(spec.a.type, spec.strategy);
  const auto flag = [&] { return tileFlag(ctx, Role::scratch, corner, spec.strategy.group); };
  Expr skips = isOutsideOutput(ctx, corner, spec.strategy.group);
  if (spec.gate.rows != 0) skips = skips || !tileFlag(ctx, Role::gate, corner, spec.gate);
  if (scheme.admission) return skips || flag();
  if (hasFallback(spec.a.type, spec.strategy)) ctx.ifThen(equal(item, 0), [&] { ctx.assign(flag(), 0); });
  return skips;
}

Expr reducedColumn(KgenContext& ctx, const Corner& corner, const Expr& pass, const Expr& col) {
  const Strategy& strategy = ctx.spec().strategy;
  const Extent tile = strategy.group;
  const Expr column = cast("long", tileIndex(ctx, corner, tile)) * tile.cols + col;
  const Expr first = (column * schemeOf(ctx.spec().a.type, strategy).passes + pass) * tile.rows;
  return ctx.buffer(Role::sums, "global char*") + (workspaceOffset(ctx, Role::sums) + first);
}

Expr reducedSums(KgenContext& ctx, const Corner& corner, const Expr& pass, const Expr& run, const Expr& item) {
  const Strategy& strategy = ctx.spec().strategy;
  const Extent tile = strategy.group;
  const Expr index = cast("long", pass) * tileCount(ctx.sizes(), tile) + tileIndex(ctx, corner, tile);
  const Expr first = workspaceOffset(ctx, Role::sums) + index * (tile.rows * tile.cols);
  const Expr own = cast("global uint2*", ctx.buffer(Role::sums, "global char*") + first) + item;
  return own[run * (strategy.subgroups() * instructionOf(ctx).lanes)];
}

Axis lengthenRuns(KgenContext& ctx, const Tile& sum, const Expr& lane, int run) {
  const auto [divisor, sharers, sumRun, bits] = instructionOf(ctx).sumRows;
  const int parts = partsOf(sum.type());
  const int firstRun = sumRun / parts;
  // Only neighbouring lanes trade cheaply.
  if (divisor != 1 || sharers == 1 || !bits.empty()) {
    Axis rows = laneAxis({divisor, sharers, firstRun, bits}, lane, 0, sum.rows() * sharers);
    rows.origin = ctx.integer("laneRow", rows.origin);
    return rows;
  }
  const Tile scalars = sum.interleaved();
  int reached = firstRun;
  for (int bit = 1; reached < run && sum.rows() % (2 * reached) == 0; bit *= 2, reached *= 2) {
    // Of two neighbouring runs, the lower lane of a pair ends with both lanes' first, the upper with their second.
    const Expr upper = ctx.integer("upper", lane & bit);
    const int length = reached * parts;
    const auto pairAt = [&](int index) {
      const int place = index / length * 2 * length + index % length;
      return std::array{scalars.scalar(place % scalars.rows(), place / scalars.rows()),
                        scalars.scalar(place % scalars.rows() + length, place / scalars.rows())};
    };
    ctx.spelling().trade(
        scalars.rows() * scalars.cols() / 2, bit,
        [&](int index) { return choose(upper, pairAt(index)[0], pairAt(index)[1]); },
        [&](int index, const Expr& traded) {
          const auto [first, second] = pairAt(index);
          ctx.assign(first, choose(upper, traded, first));
          ctx.assign(second, choose(upper, second, traded));
        });
  }
  const int traded = reached / firstRun;
  const Expr offset = lane % traded * (sharers * firstRun) + lane % sharers / traded * reached;
  return {ctx.integer("laneRow", offset), sum.rows(), reached, sharers * reached};
}

}  // namespace kgen
