#include "parts/slice.hpp"

#include <fmt/format.h>

namespace kgen {

void storeSlices(KgenContext& ctx, const Expr& address, int sliceStride, const Expr& values) {
  const std::string name = ctx.helper("void", "storeSlices", "global ushort* to, int stride, float8 x", [&] {
    const unsigned smallest = (127U - sliceExponentLimit) << 23U;
    const unsigned span = (2U * sliceExponentLimit) << 23U;
    ctx.line("const uint8 magnitude = as_uint8(x) & 0x7fffffffu;");
    ctx.line(fmt::format("const int8 exact = magnitude - {:#x}u < {:#x}u || magnitude == 0u;", smallest, span));
    ctx.line("float8 rest = select(as_float8((uint8)(0x7fc00000u)), x, exact);");
    const auto slice = [&](const Expr& index) {
      ctx.line("const uint8 bits = (as_uint8(rest) + 0x8000u) & 0xffff0000u;");
      ctx.line(fmt::format("*(global uint4*)(to + {} * stride) = bits.even >> 16 | bits.odd;", index.str()));
      ctx.line("rest -= as_float8(bits);");
    };
    ctx.forRange("slice", 0, floatSlices, 1, slice, KgenContext::unrollFully);
  });
  ctx.statement(call(name, {address, sliceStride, values}));
}

}  // namespace kgen
