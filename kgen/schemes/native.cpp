#include "schemes/schemes.hpp"

namespace kgen {

void storeUpperHalves(KgenContext& ctx, const Expr& address, const Expr& values) {
  const std::string name = ctx.helper("void", "storeUpperHalves", "global ushort* to, float8 x", [&] {
    ctx.line("*(global uint4*)to = (as_uint4(x.even) >> 16) | (as_uint4(x.odd) & 0xffff0000u);");
  });
  ctx.statement(call(name, {address, values}));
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
  // Only 16-bit values are packed for an engine, and they are read as bfloat16 whatever they mean.
  const auto store = [](KgenContext& ctx, const Expr& address, const Expr& /*stride*/, const Tile& values,
                        const Row& /*row*/) { storeUpperHalves(ctx, address, values.column(0, 0, 8)); };
  return Scheme{.plane = realOf(type), .storePlanes = store};
}

}  // namespace kgen
