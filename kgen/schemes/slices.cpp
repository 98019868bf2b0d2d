#include "model/text.hpp"
#include "schemes/schemes.hpp"

namespace kgen {
namespace {

constexpr int count = 3;
/// Magnitudes from 2^-limit up to 2^limit slice exactly, and their products and sums neither underflow nor overflow.
constexpr int exponentLimit = 48;

/// A value outside the limit, other than zero, is stored as NaN. That makes NaN of every sum that depends on it.
void storeSlices(KgenContext& ctx, const Expr& address, int stride, const Tile& values) {
  const std::string name = ctx.helper("void", "storeSlices", "global ushort* to, int stride, float8 x", [&] {
    const unsigned smallest = (127U - exponentLimit) << 23U;
    const unsigned span = (2U * exponentLimit) << 23U;
    ctx.line("const uint8 magnitude = as_uint8(x) & 0x7fffffffu;");
    ctx.line(formatted("const int8 exact = magnitude - {:#x}u < {:#x}u || magnitude == 0u;", smallest, span));
    ctx.line("float8 rest = select(as_float8((uint8)(0x7fc00000u)), x, exact);");
    const auto slice = [&](const Expr& index) {
      const Expr rounded =
          ctx.constant("float8", "rounded", Expr("as_float8((as_uint8(rest) + 0x8000u) & 0xffff0000u)"));
      storeUpperHalves(ctx, Expr("to") + index * Expr("stride"), rounded);
      ctx.line("rest -= rounded;");
    };
    ctx.forRange("slice", 0, count, 1, slice, KgenContext::unrollFully);
  });
  ctx.statement(call(name, {address, stride, values.column(0, 0, 8)}));
}

Expr hasNan(KgenContext& ctx, const Tile& sum) {
  const Expr total = ctx.variable("float", "total", 0);
  forEachVector({sum.rows(), sum.cols()}, 1,
                [&](int row, int col) { ctx.assign(total, total + sum.scalar(row, col)); });
  return !call("isfinite", {total});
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
                .distrusts = hasNan,
                .isAccurate = [](std::int64_t k, std::int64_t fmaSplit) {
                  return fmaSplit <= 4 && k >= 256 + 600 * (fmaSplit - 1);
                }};
}

}  // namespace kgen
