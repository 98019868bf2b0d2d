#include "parts/triangle.hpp"

#include "parts/matrix.hpp"
#include "parts/vector.hpp"

namespace kgen {

void sumAgainIfNan(KgenContext& ctx, const Tile& sum, const Axis& rows, const Axis& cols, const Interval& range,
                   const std::function<std::array<Tile, 2>(const Expr&)>& operands) {
  const bool ofA = ctx.spec().a.isTriangular();
  if (!ofA && !ctx.spec().b.isTriangular()) return;
  const bool lower = (ofA ? ctx.spec().a : ctx.spec().b).lower;
  const Type type = sum.type();
  const int parts = partsOf(type);
  const int width = sum.lane(0, 0).width;
  const int length = std::max(1, width / parts);
  const Tile scalars = sum.interleaved();
  const auto forEachSum = [&](const std::function<void(const Expr&)>& body) {
    forEachVector({scalars.rows(), scalars.cols()}, width, [&](int i, int j) { body(scalars.column(i, j, width)); });
  };
  // A chain of additions would keep the next tile waiting.
  std::vector<Expr> totals;
  forEachSum([&](const Expr& each) { totals.push_back(each); });
  for (std::size_t i = 0; i + 1 < totals.size(); i += 2)
    totals.push_back(ctx.constant(registerType(type, width), "total", totals[i] + totals[i + 1]));
  const Expr& total = totals.back();
  const Expr isNan = call("isnan", {total});

  const auto addTerms = [&](const Expr& k) {
    const auto [a, b] = operands(k);
    // The rows (or columns) whose line of the triangle has an element at this K.
    const Expr edge = ctx.integer("edge", k - ctx.field(ofA ? Role::a : Role::b, Field::diagonal));
    const Interval inside = lower ? Interval{edge, 2 * largestSize} : Interval{-2 * largestSize, edge + 1};
    for (int i = 0; i < sum.rows(); i += length) {
      const Tile part =
          asColumn(type, ctx.constant(registerType(type, length * parts), "part", a.column(i, 0, length)), length);
      const Expr rowsInside = ofA ? maskOf(ctx, type, rows.at(i), length, inside) : 1;
      for (int j = 0; j < sum.cols(); ++j) {
        const Expr wanted = ofA ? rowsInside : cols.at(j) >= inside.begin && cols.at(j) < inside.end;
        const Expr old = sum.column(i, j, length);
        const Expr added = choose(wanted, productAdd(ctx, part, b.transposed().columnTile(j), old), old);
        width >= parts ? ctx.assign(old, added) : sum.assignElement(ctx, i, j, added);
      }
    }
  };
  ctx.ifThen(width == 1 ? isNan : call("any", {isNan}), [&] {
    forEachSum([&](const Expr& each) { ctx.assign(each, 0); });
    ctx.forRange("depth", range.begin, range.end, 1, addTerms, 1);
  });
}

}  // namespace kgen
