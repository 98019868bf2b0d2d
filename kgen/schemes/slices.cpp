// docs/accuracy.md says why the guard is sufficient.

#include "model/text.hpp"
#include "schemes/schemes.hpp"

namespace kgen {
namespace {

constexpr int count = 3;

/// The power of two that brings a row's largest element just under 2^48, where sums of products cannot overflow.
/// A tiny row stops short of that, at the largest factor that can be undone.
Expr scaleOf(const Row& row) { return minOf(47 + 127 - row.top(), 126); }

void storeSlices(KgenContext& ctx, const Expr& address, const Expr& stride, const Tile& values, const Row& row) {
  const HalvesOfWords words(ctx, values);
  const int lanes = words.lanes;
  const std::string vector = registerType(Type::f32, lanes);
  const Expr factor =
      ctx.constant(registerType(Type::f32, row.lanes), "factor", powerOfTwo(Type::f32, scaleOf(row), row.lanes));
  ctx.comment("Inf and NaN become a NaN that survives rounding, and spoils every sum that depends on it.");
  for (const Expr& rest : words.halves)
    ctx.assign(rest,
               call("select", {cast(vector, Expr("as_float(0x7fc00000u)")), rest * factor, call("isfinite", {rest})}));
  const auto slice = [&](const Expr& index) {
    words.store(ctx, address + index * stride, [&](const Expr& rest) {
      const Expr rounded =
          ctx.constant(vector, "rounded",
                       bitsAs("float", lanes, (bitsAs("uint", lanes, rest) + Expr("0x8000u")) & Expr("0xffff0000u")));
      ctx.assign(rest, rest - rounded);
      return rounded;
    });
  };
  ctx.forRange("slice", 0, count, 1, slice, KgenContext::unrollFully);
}

Expr finish(KgenContext& ctx, const Tile& sum, std::span<const Row> rows, std::span<const Row> cols) {
  const Expr narrow = ctx.variable("int", "narrow", 1);
  const Expr topOfA = ctx.variable("int", "top", 0);
  const Expr topOfB = ctx.variable("int", "top", 0);
  // The two scales together may be beyond a float, so each is undone in halves.
  const auto factorsOf = [&](const Row& row, const Expr& top) {
    ctx.assign(top, maxOf(top, row.top()));
    ctx.assign(narrow, narrow & row.isNarrow());
    const Expr half = ctx.integer("halfScale", scaleOf(row) >> 1);
    return std::array{ctx.constant("float", "factor", powerOfTwo(Type::f32, -half)),
                      ctx.constant("float", "factor", powerOfTwo(Type::f32, half - scaleOf(row)))};
  };
  std::vector<std::array<Expr, 2>> ofCols;
  for (const Row& col : cols) ofCols.push_back(factorsOf(col, topOfB));
  const Expr total = ctx.variable("float", "total", 0);
  const Expr least = ctx.variable("float", "least", 1);
  for (int i = 0; i < sum.rows(); ++i) {
    const std::array ofRow = factorsOf(rows[i], topOfA);
    for (int j = 0; j < sum.cols(); ++j) {
      Expr size = 0;
      for (int part = 0; part < partsOf(sum.type()); ++part) size = size + call("fabs", {sum.scalar(i, j, part)});
      ctx.assign(total, total + size);
      ctx.assign(least, choose(rows[i].exists && cols[j].exists, call("fmin", {least, size}), least));
      for (int part = 0; part < partsOf(sum.type()); ++part)
        ctx.assign(sum.scalar(i, j, part),
                   sum.scalar(i, j, part) * (ofRow[0] * ofCols[j][0]) * (ofRow[1] * ofCols[j][1]));
    }
  }
  const Expr mayOverflow = topOfA + topOfB + (32 + 3 - 2 * 127) - call("clz", {ctx.sizes().k}) > 127;
  const Expr mayHaveUnderflowed = maxOf(topOfA, topOfB) >= 127 + 24 && !narrow && least < Expr("0x1p-30f");
  return call("isnan", {total}) || mayOverflow || mayHaveUnderflowed;
}

}  // namespace

std::optional<Scheme> slices(Type type) {
  if (realOf(type) != Type::f32) return std::nullopt;
  return Scheme{.plane = Type::bf16,
                .planes = count,
                // Smallest first. The other three are below 2^-24 of the whole.
                .pairs = {{0, 2}, {1, 1}, {2, 0}, {0, 1}, {1, 0}, {0, 0}},
                .parts = partsOf(type),
                .sumsOutside = true,
                .storePlanes = storeSlices,
                .finish = finish,
                .isAccurate = [](std::int64_t k, std::int64_t fmaSplit) {
                  return fmaSplit <= 4 && k >= 256 + 600 * (fmaSplit - 1);
                }};
}

}  // namespace kgen
