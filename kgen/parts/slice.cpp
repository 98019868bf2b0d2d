#include "parts/slice.hpp"

#include "model/text.hpp"

namespace kgen {

void storeUpperHalves(KgenContext& ctx, const Expr& address, const Expr& values) {
  const std::string name = ctx.helper("void", "storeUpperHalves", "global ushort* to, float8 x", [&] {
    ctx.line("*(global uint4*)to = (as_uint4(x.even) >> 16) | (as_uint4(x.odd) & 0xffff0000u);");
  });
  ctx.statement(call(name, {address, values}));
}

void storeSlices(KgenContext& ctx, const Expr& address, int sliceStride, const Expr& values) {
  const std::string name = ctx.helper("void", "storeSlices", "global ushort* to, int stride, float8 x", [&] {
    const unsigned smallest = (127U - sliceExponentLimit) << 23U;
    const unsigned span = (2U * sliceExponentLimit) << 23U;
    ctx.line("const uint8 magnitude = as_uint8(x) & 0x7fffffffu;");
    ctx.line(formatted("const int8 exact = magnitude - {:#x}u < {:#x}u || magnitude == 0u;", smallest, span));
    ctx.line("float8 rest = select(as_float8((uint8)(0x7fc00000u)), x, exact);");
    const auto slice = [&](const Expr& index) {
      const Expr rounded =
          ctx.constant("float8", "rounded", Expr("as_float8((as_uint8(rest) + 0x8000u) & 0xffff0000u)"));
      storeUpperHalves(ctx, Expr("to") + index * Expr("stride"), rounded);
      ctx.line("rest -= rounded;");
    };
    ctx.forRange("slice", 0, floatSlices, 1, slice, KgenContext::unrollFully);
  });
  ctx.statement(call(name, {address, sliceStride, values}));
}

}  // namespace kgen
