#include "parts/multiply.hpp"

#include "model/text.hpp"

namespace kgen {

Expr multiplyAdd(const KgenContext& ctx, const Expr& a, const Expr& b, const Expr& c) {
  // Debian's PoCL for Arm calls each built-in function out of line. It fuses this expression in place.
  if (ctx.device().cpu && ctx.device().vendor == Vendor::arm) return a * b + c;
  // Without the instruction, fma() is emulated exactly and very slowly.
  return call(ctx.device().fusedMultiplyAdd ? "fma" : "mad", {a, b, c});
}

void multiplyAdd(KgenContext& ctx, const Tile& sum, const Tile& a, const Tile& b) {
  const int width = sum.lane(0, 0).width;
  const std::string type = registerType(sum.type(), width);
  for (int k = 0; k < a.cols(); ++k) {
    forEachVector({sum.rows(), sum.cols()}, width, [&](int row, int col) {
      const Expr target = sum.column(row, col, width);
      const Expr factor = width == 1 ? b.scalar(col, k) : cast(type, b.scalar(col, k));
      ctx.assign(target, multiplyAdd(ctx, a.column(row, k, width), factor, target));
    });
  }
}

void add(KgenContext& ctx, const Tile& sum, const Tile& other) {
  const int length = sum.lane(0, 0).width / partsOf(sum.type());
  forEachVector({sum.rows(), sum.cols()}, length, [&](int row, int col) {
    ctx.assign(sum.column(row, col, length), sum.column(row, col, length) + other.column(row, col, length));
  });
}

Expr scale(KgenContext& ctx, Type type, const Expr& scalar, const Expr& vector, int length) {
  if (!isComplex(type)) return scalar * vector;
  const std::string vectorType = registerType(type, 2 * length);
  const std::string parameters = formatted("{} s, {} v", elementType(type), vectorType);
  const std::string name = ctx.helper(vectorType, "scaleComplex_" + vectorType, parameters, [&] {
    const Tile v(type, {length, 1}, 2 * length, [](int /*row*/, int /*col*/) { return Expr("v"); });
    const Expr timesI = v.realFormOfA().column(0, 1, 2 * length);
    ctx.comment("A real factor must not turn an infinite part into a NaN in the other.");
    ctx.jumpIf(Expr("s.y == 0"), "return s.x * v");
    ctx.line("return " + multiplyAdd(ctx, cast(vectorType, Expr("s.y")), timesI, Expr("s.x * v")).str() + ';');
  });
  return call(name, {scalar, vector});
}

}  // namespace kgen
