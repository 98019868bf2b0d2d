#include "parts/divisor.hpp"

#include "model/text.hpp"
#include "parts/multiply.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

/// A CPU's own division is no slower than the steps that replace it.
bool dividesPlainly(const KgenContext& ctx, Type type) { return ctx.device().exactDivision && !isComplex(type); }

std::string prepareFunction(KgenContext& ctx, Type type) {
  const std::string real = registerType(type, 1);
  return ctx.helper(real + '4', "prepareDivisor_" + elementType(type), elementType(type) + " d", [&] {
    ctx.comment("The reciprocal must be neither infinite nor subnormal.");
    ctx.constant(real, "size", Expr(isComplex(type) ? "fmax(fabs(d.x), fabs(d.y))" : "fabs(d)"));
    ctx.constant(real, "scale",
                 Expr(formatted("size < {} ? 0x1p60f : size > {} ? 0x1p-4f : 1", isDouble(type) ? "DBL_MIN" : "FLT_MIN",
                                isDouble(type) ? "0x1p1020" : "0x1p124f")));
    ctx.line("d *= scale;");
    if (!isComplex(type)) return ctx.line(formatted("return ({}4)(scale, 0, d, 1 / d);", real));
    ctx.comment("Smith's method.");
    ctx.line(
        formatted("const {0}2 turn = fabs(d.x) >= fabs(d.y) ? ({0}2)(1, -d.y / d.x) : ({0}2)(d.x / d.y, -1);", real));
    ctx.constant(real, "turned", Expr("d.x * turn.x - d.y * turn.y"));
    ctx.line(formatted("return ({}4)(turn * scale, turned, 1 / turned);", real));
  });
}

std::string divideFunction(KgenContext& ctx, Type type, int lanes) {
  const std::string vector = registerType(type, lanes);
  return ctx.helper(vector, "divide_" + vector, formatted("{0} x, {0} d, {0} reciprocal", vector), [&] {
    if (!ctx.device().fusedMultiplyAdd) return ctx.line("return x / d;");
    ctx.comment("The remainder is exact, and corrects the rounding of the reciprocal.");
    ctx.constant(vector, "rough", Expr("x * reciprocal"));
    ctx.constant(vector, "remainder", Expr("fma(-rough, d, x)"));
    ctx.line("return fabs(remainder) > 0 && fabs(remainder) < INFINITY ? fma(remainder, reciprocal, rough) : rough;");
  });
}

}  // namespace

Divisor::Divisor(KgenContext& ctx, const Tile& diagonal, const Expr& exists) : type_(diagonal.type()) {
  const std::string vector = registerType(type_, 4);
  const Expr element = choose(exists, diagonal.column(0, 0, 1), oneOf(type_));
  prepared_ =
      ctx.constant(vector, "divisor",
                   dividesPlainly(ctx, type_) ? cast(vector, element) : call(prepareFunction(ctx, type_), {element}));
}

void Divisor::divide(KgenContext& ctx, const Expr& vector, int length) const {
  const int lanes = length * partsOf(type_);
  const auto spread = [&](std::string_view part) { return cast(registerType(type_, lanes), prepared_.member(part)); };
  if (dividesPlainly(ctx, type_)) return ctx.assign(vector, vector / spread("z"));
  const Tile factor(type_, {1, 1}, 1,
                    [&, part = 0](int, int) mutable { return prepared_.member(part++ == 0 ? "x" : "y"); });
  const Expr turned = productAdd(ctx, asColumn(type_, vector, length), factor, 0);
  ctx.assign(vector, call(divideFunction(ctx, type_, lanes), {turned, spread("z"), spread("w")}));
}

}  // namespace kgen
