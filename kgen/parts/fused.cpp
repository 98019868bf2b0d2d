#include "parts/fused.hpp"

#include "model/text.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

Expr activated(KgenContext& ctx, const Expr& value, int lanes) {
  const Activation activation = ctx.spec().fused.activation;
  if (activation == Activation::relu) return choose(value < 0, 0, value);
  const std::string vector = registerType(Type::f32, lanes);
  const auto body = [&] {
    if (activation == Activation::gelu) ctx.comment("(1 + tanh(y / 2)) / 2 is the logistic function of y.");
    ctx.constant(vector, "y", Expr(activation == Activation::gelu ? "x * (1.59576912f + 0.0713548163f * x * x)" : "x"));
    // PTX bounds the errors of these by a few units in the last place. OpenCL does not.
    ctx.line(ctx.device().computeCapability != 0 ? "return native_divide(x, 1 + native_exp(-y));"
                                                 : "return x / (1 + exp(-y));");
  };
  return call(ctx.helper(vector, "activate_" + vector, vector + " x", body), {value});
}

}  // namespace

void applyFused(KgenContext& ctx, const Expr& result, const Expr& row, const Expr& col, int length) {
  const View& c = ctx.spec().c;
  const Fused& fused = ctx.spec().fused;
  const auto read = [&](Role role, Type type) {
    const Memory memory{type, "const global", c.aligned};
    const Expr first = ctx.buffer(role, memory.pointerType()) + ctx.field(role, Field::offset);
    return memory.load(ctx, first + (role == Role::residual ? col * ctx.field(role, Field::ld) + row : row), length);
  };
  if (fused.scales) ctx.assign(result, result * read(Role::scales, Type::f32));
  if (fused.bias) ctx.assign(result, result + read(Role::bias, c.type));
  if (fused.activation != Activation::none) ctx.assign(result, activated(ctx, result, length));
  if (fused.residual) ctx.assign(result, result + read(Role::residual, c.type));
  if (!ctx.hasEpilogue()) return;
  const Tile elements = asColumn(c.type, result, length);
  std::vector<Expr> each;
  each.reserve(length);
  for (int i = 0; i < length; ++i) each.push_back(ctx.epilogue(elements.column(i, 0, 1), row + i, col));
  ctx.assign(result, call('(' + registerType(c.type, length * partsOf(c.type)) + ')', each));
}

}  // namespace kgen
