#include "parts/engine.hpp"

#include "vendors/spelling.hpp"

namespace kgen {
const Instruction& instructionOf(const KgenContext& ctx) {
  return ctx.device().unitFor(ctx.spec().a.type, ctx.spec().strategy)->instruction;
}

Axis laneAxis(const LaneMap& map, const Expr& lane, const Expr& origin, int extent) {
  return {origin + lane / map.divisor % map.modulus * map.run, extent / map.modulus, map.run, map.period()};
}

Axis lengthenRuns(KgenContext& ctx, const Tile& sum, const Expr& lane, int run) {
  const int sharers = instructionOf(ctx).sumRows.modulus;
  const int parts = partsOf(sum.type());
  const int firstRun = instructionOf(ctx).sumRows.run / parts;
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
