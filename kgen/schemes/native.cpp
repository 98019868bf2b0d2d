#include "model/text.hpp"
#include "parts/memory.hpp"
#include "schemes/schemes.hpp"

namespace kgen {

HalvesOfWords::HalvesOfWords(KgenContext& ctx, const Tile& values) : lanes(values.rows() * values.cols() / 2) {
  for (const int half : {0, 1}) {
    std::vector<Lane> own;
    forEachVector({values.rows(), values.cols()}, 2,
                  [&](int row, int col) { own.push_back(values.lane(row + half, col)); });
    halves.push_back(ctx.variable(registerType(Type::f32, lanes), "rest", join(Type::f32, own)));
  }
}

Expr HalvesOfWords::joined(const std::function<Expr(const Expr&)>& valueOf) const {
  const Expr low = bitsAs("uint", lanes, valueOf(halves[0]));
  return (low >> 16) | (bitsAs("uint", lanes, valueOf(halves[1])) & Expr("0xffff0000u"));
}

void HalvesOfWords::store(KgenContext& ctx, const Expr& address, const Expr& words) const {
  const std::string_view space = ctx.spec().strategy.cuts() ? "local" : "global";
  ctx.assign(dereference(cast(formatted("{} {}*", space, registerType(Type::word, lanes)), address)), words);
}

Expr unscale(KgenContext& ctx, const Tile& sum, std::span<const Row> rows, std::span<const Row> cols) {
  const auto factorsOf = [&](std::span<const Row> each) {
    std::vector<Expr> factors;
    for (const Row& row : each)
      factors.push_back(ctx.constant(registerType(sum.type(), 1), "factor", powerOfTwo(sum.type(), -row.scale())));
    return factors;
  };
  const std::vector<Expr> ofRows = factorsOf(rows);
  const std::vector<Expr> ofCols = factorsOf(cols);
  forEachVector({sum.rows(), sum.cols()}, 1, [&](int i, int j) {
    for (int part = 0; part < partsOf(sum.type()); ++part)
      ctx.assign(sum.scalar(i, j, part), sum.scalar(i, j, part) * ofRows[i] * ofCols[j]);
  });
  return 0;
}

std::optional<Scheme> native(Type type) {
  // Only 16-bit values are packed for an engine. Unless they need decoding, they are all taken for bfloat16.
  const auto store = [](KgenContext& ctx, const Expr& address, const Expr& /*stride*/, const Tile& values,
                        const Row& /*row*/) {
    if (ctx.spec().a.type == Type::f16)
      return Memory{Type::f16, "global", true}.store(ctx, address, 8, values.column(0, 0, 8));
    const HalvesOfWords words(ctx, values);
    words.store(ctx, address, words.joined(std::identity()));
  };
  return Scheme{.plane = realOf(type), .storePlanes = store};
}

}  // namespace kgen
