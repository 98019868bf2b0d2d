// docs/accuracy.md says why the guard is sufficient.

#include "parts/memory.hpp"
#include "schemes/schemes.hpp"

namespace kgen {
namespace {

void storeHalves(KgenContext& ctx, const Expr& address, const Expr& stride, const Tile& values, const Row& row) {
  const std::string name = ctx.helper("void", "storeHalves", "global half* to, int stride, float8 x", [&] {
    const Memory memory{Type::f16, "global", true};
    ctx.comment("The nearest value of 11 bits. Below fp16's normal range it is rounded again, by at most 2^-25.");
    const Expr high = ctx.constant(
        "float8", "high", Expr("as_float8((as_uint8(x) + 0xfffu + ((as_uint8(x) >> 13) & 1u)) & 0xffffe000u)"));
    memory.store(ctx, Expr("to"), 8, high);
    memory.store(ctx, Expr("to") + Expr("stride"), 8, Expr("x") - high);
  });
  ctx.statement(call(name, {address, stride, values.column(0, 0, 8) * powerOfTwo(Type::f32, row.scale())}));
}

}  // namespace

std::optional<Scheme> halves(Type type) {
  if (realOf(type) != Type::f32) return std::nullopt;
  return Scheme{
      .plane = Type::f16,
      .planes = 2,
      .pairs = {{0, 1}, {1, 0}, {0, 0}},
      .parts = partsOf(type),
      .sumsOutside = true,
      .mostDepth = 1 << 20,
      .admission =
          Scheme::Admission{.byNorm = false, .bits = 15.9, .leastLog = -12.5, .exactIntegerBits = 11, .leastSumLog = 3},
      .storePlanes = storeHalves,
      .finish = unscale,
      .isAccurate = [](std::int64_t k, std::int64_t fmaSplit) {
        return fmaSplit <= 4 && k >= 512 && k >= 384 * fmaSplit * fmaSplit;
      }};
}

}  // namespace kgen
