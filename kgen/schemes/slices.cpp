// docs/accuracy.md says why the guard is sufficient.

#include "model/text.hpp"
#include "schemes/schemes.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

constexpr int count = 3;

/// The power of two that brings a row's largest element just under 2^48, where sums of products cannot overflow.
/// A tiny row stops short of that, at the largest factor that can be undone.
Expr scaleOf(const Row& row) { return minOf(47 + 127 - row.top(), 126); }

/// Inf and NaN leave a NaN in some slice, which spoils every sum that depends on it. If it `shortens` integers up to
/// 2^24, their first slice is rounded toward zero. Rounded up, those slices could have a sum that a float does not
/// hold.
void storeScaled(KgenContext& ctx, const Expr& address, const Expr& stride, const Tile& values,
                 const std::function<Expr(const Expr&)>& scaled, bool shortens = true) {
  const HalvesOfWords words(ctx, values);
  const int lanes = words.lanes;
  const Tile rests(Type::f32, {lanes, 2}, lanes, [&](int /*row*/, int half) { return words.halves[half]; });
  std::vector<Lane> inOrder;
  forEachVector({2, lanes}, 1, [&](int half, int word) { inOrder.push_back(rests.lane(word, half)); });
  const std::optional<Expr> byInstruction = ctx.spelling().roundPairs(Type::bf16, join(Type::f32, inOrder), 2 * lanes);
  const Expr nan = cast(registerType(Type::f32, lanes), Expr("as_float(0x7fc00000u)"));
  std::vector<Expr> heldBack;
  for (const Expr& rest : words.halves) {
    const Expr isInteger =
        shortens ? ctx.constant(registerType(Type::i32, lanes), "isInteger",
                                equal(rest, call("rint", {rest})) && call("fabs", {rest}) <= Expr("0x1p24f"))
                 : 0;
    ctx.assign(rest, scaled(rest));
    // Not every NaN survives rounding by an addition.
    if (!byInstruction) ctx.assign(rest, call("select", {nan, rest, call("isfinite", {rest})}));
    if (!shortens) continue;
    const Expr tail = rest - bitsAs("float", lanes, bitsAs("uint", lanes, rest) & Expr("0xffff0000u"));
    const std::string vector = registerType(Type::f32, lanes);
    heldBack.push_back(ctx.constant(vector, "heldBack", choose(isInteger, tail, cast(vector, 0))));
    ctx.assign(rest, rest - heldBack.back());
  }
  const Expr byAddition = words.joined([&](const Expr& rest) { return bitsAs("uint", lanes, rest) + Expr("0x8000u"); });
  const auto slice = [&](const Expr& index) {
    const Expr rounded = ctx.constant(registerType(Type::word, lanes), "rounded", byInstruction.value_or(byAddition));
    words.store(ctx, address + index * stride, rounded);
    ctx.assign(words.halves[0], words.halves[0] - bitsAs("float", lanes, rounded << 16));
    ctx.assign(words.halves[1], words.halves[1] - bitsAs("float", lanes, rounded & Expr("0xffff0000u")));
    for (std::size_t half = 0; half < heldBack.size(); ++half)
      ctx.ifThen(equal(index, 0), [&] { ctx.assign(words.halves[half], words.halves[half] + heldBack[half]); });
  };
  ctx.forRange("slice", 0, count, 1, slice, KgenContext::unrollFully);
}

void storeSlices(KgenContext& ctx, const Expr& address, const Expr& stride, const Tile& values, const Row& row) {
  const Expr factor =
      ctx.constant(registerType(Type::f32, row.lanes), "factor", powerOfTwo(Type::f32, scaleOf(row), row.lanes));
  storeScaled(ctx, address, stride, values, [&](const Expr& x) { return x * factor; });
}

/// Times 2^23, the least float is a normal number. Those from 2^30 on overflow on the way, so no sum of the rest does.
template <bool shortens>
void storeFixed(KgenContext& ctx, const Expr& address, const Expr& stride, const Tile& values, const Row& /*row*/) {
  storeScaled(
      ctx, address, stride, values, [](const Expr& x) { return x * Expr("0x1p98f") * Expr("0x1p-75f"); }, shortens);
}

Expr finishFixed(KgenContext& ctx, const Tile& sum, std::span<const Row> /*rows*/, std::span<const Row> /*cols*/) {
  const Expr total = ctx.variable("float", "total", 0);
  forEachVector({sum.rows(), sum.cols()}, 1, [&](int i, int j) {
    ctx.assign(sum.scalar(i, j), sum.scalar(i, j) * Expr("0x1p-46f"));
    ctx.assign(total, total + sum.scalar(i, j));
  });
  return call("isnan", {total});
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

std::optional<Scheme> fixedSlices(Type type) {
  if (type != Type::f32) return std::nullopt;
  std::optional<Scheme> scheme = slices(type);
  scheme->mostDepth = 1 << 20;
  scheme->measures = false;
  scheme->storePlanes = storeFixed<false>;  // NVIDIA's engine adds all the terms and the old sum at once.
  scheme->finish = finishFixed;
  return scheme;
}

std::optional<Scheme> shallowSlices(Type type) {
  std::optional<Scheme> scheme = fixedSlices(type);
  if (!scheme) return std::nullopt;
  scheme->lastPairApart = true;
  scheme->storePlanes = storeFixed<true>;
  // It rounds its long sum twice as often as slices do, so it loses to FMA in parts.
  scheme->isAccurate = [](std::int64_t k, std::int64_t fmaSplit) { return fmaSplit == 1 && k >= 80; };
  return scheme;
}

}  // namespace kgen
