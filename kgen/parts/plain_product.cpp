#include "parts/plain_product.hpp"

#include "parts/matrix.hpp"
#include "parts/multiply.hpp"

namespace kgen {

void multiplyPlainly(KgenContext& ctx, const Tile& sum, const Corner& corner, const Axis& rows, const Axis& cols,
                     int items) {
  const Strategy& strategy = ctx.spec().strategy;
  const int depth = strategy.depth / 2;
  const std::array sources{bindOperand(ctx, Role::a), bindOperand(ctx, Role::b)};
  const std::array outers{strategy.group.rows, strategy.group.cols};
  const auto staged = [&](int side) {
    const Expr pool = cast("local float*", Expr("pool"));
    return Matrix{
        {.type = Type::f32, .aligned = true}, "local", pool + side * (outers[0] + 2) * depth, outers.at(side) + 2};
  };
  const auto step = [&](const Expr& first) {
    std::vector<std::array<Expr, 2>> copies;
    for (const int side : {0, 1}) {
      const int outer = outers.at(side);
      const bool liesAlongK = sources.at(side).view.rowMajor;
      const int along = liesAlongK ? depth : outer;
      for (int done = 0; done < outer * depth; done += items) {
        const auto [fast, slow] = placeInLines(localId(), done, items, along);
        const Expr& row = liesAlongK ? slow : fast;
        const Expr& k = liesAlongK ? fast : slow;
        const Tile value =
            readGuarded(ctx, "x", sources.at(side), {(side == 0 ? corner.row : corner.col) + row}, {first + k});
        copies.push_back({dereference(staged(side).address(row, k)), value.scalar(0, 0)});
      }
    }
    ctx.barrier();
    for (const auto& [place, value] : copies) ctx.assign(place, value);
    ctx.barrier();
    const auto addTerms = [&](const Expr& k) {
      const Tile a = read(ctx, "ofA", staged(0), rows, {k}, 2);
      multiplyAdd(ctx, sum, a, read(ctx, "ofB", staged(1), cols, {k}, 1));
    };
    ctx.forRange("term", 0, depth, 1, addTerms, 1);
  };
  forEachVector({sum.rows(), sum.cols()}, 1, [&](int i, int j) { ctx.assign(sum.scalar(i, j), 0); });
  ctx.forRange("first", 0, ctx.sizes().k, depth, step, 1);
}

}  // namespace kgen
