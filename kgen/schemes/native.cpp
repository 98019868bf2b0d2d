#include "schemes/schemes.hpp"

namespace kgen {

void storeUpperHalves(KgenContext& ctx, const Expr& address, const Expr& values) {
  const std::string name = ctx.helper("void", "storeUpperHalves", "global ushort* to, float8 x", [&] {
    ctx.line("*(global uint4*)to = (as_uint4(x.even) >> 16) | (as_uint4(x.odd) & 0xffff0000u);");
  });
  ctx.statement(call(name, {address, values}));
}

std::optional<Scheme> native(Type type) {
  // Only 16-bit values are packed for an engine, and they are read as bfloat16 whatever they mean.
  const auto store = [](KgenContext& ctx, const Expr& address, int /*stride*/, const Tile& values) {
    storeUpperHalves(ctx, address, values.column(0, 0, 8));
  };
  return Scheme{.plane = realOf(type), .storePlanes = store};
}

}  // namespace kgen
