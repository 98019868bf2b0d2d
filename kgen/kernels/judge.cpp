// Admits each tile of C to a scheme, or turns it away. docs/accuracy.md derives the tests.

#include "kernels/generators.hpp"
#include "model/geometry.hpp"
#include "model/text.hpp"
#include "parts/matrix.hpp"
#include "parts/measures.hpp"

namespace kgen {
namespace {

constexpr int items = 32;
/// The least number of terms that a tile's sums must be shown to have.
constexpr int leastTerms = 256;
constexpr int sampledTerms = 32;
/// With random signs, 20 of the 32 samples grow on average, and fewer than this in one tile of a million.
constexpr int leastGrowing = 7;

/// Whether neighbouring terms cancel, by one short sum of one element for each item.
Expr neighboursCancel(KgenContext& ctx, const Measures& measures, const Corner& corner, int bits) {
  const Type type = ctx.spec().a.type;
  const Extent tile = ctx.spec().strategy.group;
  const Expr growing = ctx.array("local int", "growing", items);
  const Expr item = ctx.integer("item", localId());
  const Axis depth{ctx.integer("first", ctx.sizes().k / sampledTerms * item / items * sampledTerms), 8};
  const std::array operands{bindOperand(ctx, Role::a), bindOperand(ctx, Role::b)};
  const std::array outer{ctx.integer("row", minOf(corner.row + item * 37 % tile.rows, ctx.sizes().m - 1)),
                         ctx.integer("col", minOf(corner.col + item * 59 % tile.cols, ctx.sizes().n - 1))};
  const std::string real = registerType(type, 1);
  const auto factorOf = [&](int side) {
    return ctx.constant(real, "factor", powerOfTwo(type, measures.read(side, {outer.at(side)}).front().scale() - bits));
  };
  const std::array factors{factorOf(0), factorOf(1)};
  const Expr sum = ctx.variable(real, "sum", 0);
  const Expr squares = ctx.variable(real, "squares", 0);
  const auto addTerms = [&](const Expr& k) {
    const Tile a = load(ctx, "a", operands[0], {outer[0]}, depth.shifted(k), 1);
    const Tile b = load(ctx, "b", operands[1], {outer[1]}, depth.shifted(k), 1);
    for (int i = 0; i < depth.count; ++i) {
      const auto product = [&](int part) {
        return a.scalar(0, i, part) * factors[0] * (b.scalar(0, i, part) * factors[1]);
      };
      const Expr term = ctx.constant(real, "term", isComplex(type) ? product(0) - product(1) : product(0));
      ctx.assign(sum, sum + term);
      ctx.assign(squares, squares + term * term);
    }
  };
  ctx.forRange("k", 0, sampledTerms, depth.count, addTerms, 1);
  ctx.assign(growing[item], 4 * sum * sum >= squares);
  ctx.barrier();
  Expr count = 0;
  for (int i = 0; i < items; ++i) count = count + growing[i];
  return count < leastGrowing;
}

}  // namespace

Kernel judge(KgenContext& ctx) {
  const Extent tile = ctx.spec().strategy.group;
  const Scheme::Admission admission = *schemeOf(ctx.spec().a.type, ctx.spec().strategy).admission;
  ctx.jumpIf(equal(ctx.sizes().m, 0), "return");
  const Corner corner = groupCorner(ctx, groupId(0));
  const Measures measures(ctx);
  const Expr cancels =
      admission.samples ? neighboursCancel(ctx, measures, corner, static_cast<int>(admission.bits)) : 0;
  ctx.jumpIf(localId() > 0, "return");
  for (const int side : {0, 1}) {
    std::optional<Expr> worst;
    for (const Expr& row : measures.stripesOf(side, corner))
      worst = worst ? measures.worse(*worst, measures.summary(side, row)) : measures.summary(side, row);
    ctx.constant("float4", side == 0 ? "ofA" : "ofB", *worst);
  }
  ctx.comment("So many terms are nonzero in each sum. Their mean magnitude is at least their geometric mean.");
  const Expr terms = ctx.constant("float", "terms", Expr("ofA.x + ofB.x") - ctx.sizes().k);
  const Expr logOfMean = ctx.constant(
      "float", "logOfMean",
      Expr("ofA.z + ofB.z - fmax(ofA.y / terms - 1, 0.0f) * ofA.w - fmax(ofB.y / terms - 1, 0.0f) * ofB.w"));
  const Expr logOfTerms =
      Expr("as_int(terms) - (127 << 23)", Expr::Precedence::sum) * Expr(admission.byNorm ? "0x1p-23f" : "0x1p-24f");
  const Expr isWanted = ctx.integer("isWanted", !isOutsideOutput(ctx, corner, tile));
  const Expr turnedAway = ctx.integer(
      "turnedAway",
      isWanted && (cancels ||
                   !(terms >= leastTerms && logOfMean + logOfTerms >= Expr(formatted("{:.1f}f", admission.leastLog)))));
  ctx.assign(tileFlag(ctx, Role::scratch, corner, tile), turnedAway);
  ctx.ifThen(isWanted, [&] {
    measures.markNeeded(corner, choose(turnedAway, Measures::neededByFallback, Measures::neededFirst));
  });
  return ctx.finish("judge", items, "one for each tile of C", [tile](const Sizes& sizes, const OwnArguments&) {
    return Range{tileCount(sizes, tile), 1, sizes.batch};
  });
}

}  // namespace kgen
