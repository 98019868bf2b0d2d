#include "parts/divisor.hpp"

#include "model/text.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

/// 1 / d for a complex d, without the overflow or underflow of |d|^2.
Expr complexReciprocal(KgenContext& ctx, Type type, const Expr& value) {
  const std::string vector = elementType(type);
  const auto body = [&] {
    const auto power = [&](int factor) {
      return isDouble(type) ? formatted("0x1p{}", 400 * factor) : formatted("0x1p{}f", 50 * factor);
    };
    const std::string real = registerType(type, 1);
    ctx.line(formatted("const {} size = fabs(d.x) + fabs(d.y);", real));
    ctx.line(formatted("const {} scale = size < {} ? {} : size > {} ? {} : 1;", real, power(-1), power(2), power(1),
                       power(-2)));
    ctx.line("d *= scale;");
    ctx.line(formatted("return ({})(d.x, -d.y) * (1 / (d.x * d.x + d.y * d.y)) * scale;", vector));
  };
  return call(ctx.helper(vector, "reciprocal_" + vector, vector + " d", body), {value});
}

}  // namespace

Divisor::Divisor(KgenContext& ctx, const Tile& diagonal, const Expr& exists) : type_(diagonal.type()) {
  // A subnormal has no finite reciprocal, so it and the dividend are first made larger.
  Expr magnitude = call("fabs", {diagonal.scalar(0, 0)});
  if (isComplex(type_)) magnitude = magnitude + call("fabs", {diagonal.scalar(0, 0, 1)});
  const Expr tiny = magnitude < Expr(isDouble(type_) ? "DBL_MIN" : "FLT_MIN");
  boost_ = ctx.constant(registerType(type_, 1), "boost", choose(exists && tiny, Expr("0x1p60f"), 1));
  const Expr boosted = diagonal.column(0, 0, 1) * boost_;
  const Expr inverse = isComplex(type_) ? complexReciprocal(ctx, type_, boosted) : 1 / boosted;
  inverse_ = ctx.constant(elementType(type_), "inverse", choose(exists, inverse, oneOf(type_)));
}

void Divisor::divide(KgenContext& ctx, const Expr& vector, int length) const {
  ctx.assign(vector, vector * boost_);
  ctx.assign(vector, productAdd(ctx, asColumn(type_, vector, length), asColumn(type_, inverse_), 0));
}

}  // namespace kgen
