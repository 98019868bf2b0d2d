// ROTG and ROTMG work on a few scalars, so they are plain text. `real` is their real type.

#include "kernels/generators.hpp"
#include "model/text.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

constexpr std::string_view realGivens = R"(const real f = *a, g = *b;
real r = f, cosine = 1, sine = 0, z = 0;
if (g != 0) {
  r = copysign(hypot(f, g), fabs(f) > fabs(g) ? f : g);
  // Scaling keeps the quotients exact where r is subnormal or too large for a reciprocal.
  const int exponent = -ilogb(fmax(fabs(f), fabs(g)));
  const real scaled = copysign(hypot(ldexp(f, exponent), ldexp(g, exponent)), r);
  cosine = f == 0 ? 0 : ldexp(f, exponent) / scaled;
  sine = f == 0 ? 1 : ldexp(g, exponent) / scaled;
  z = fabs(f) > fabs(g) ? sine : cosine != 0 ? 1 / cosine : 1;
}
*a = r;
*b = z;
*c = cosine;
*x = sine;)";

constexpr std::string_view complexGivens = R"(const real2 f = vload2(0, a), g = vload2(0, b);
real2 r = f, sine = 0;
real cosine = 1;
if (g.x != 0 || g.y != 0) {
  const real largestOfF = fmax(fabs(f.x), fabs(f.y));
  const int exponent = -ilogb(fmax(largestOfF, fmax(fabs(g.x), fabs(g.y))));
  const real2 u = ldexp(f, (int2)exponent), v = ldexp(g, (int2)exponent);
  const real norm = hypot(hypot(u.x, u.y), hypot(v.x, v.y));
  real2 phase = largestOfF == 0 ? (real2)(1, 0) : ldexp(f, (int2)-ilogb(largestOfF));
  phase /= hypot(phase.x, phase.y);
  cosine = hypot(u.x, u.y) / norm;
  sine = (real2)(phase.x * v.x + phase.y * v.y, phase.y * v.x - phase.x * v.y) / norm;
  r = ldexp(phase * norm, (int2)-exponent);
}
vstore2(r, 0, a);
*c = cosine;
vstore2(sine, 0, x);)";

// a, b, c and x are d1, d2, x1 and y1, and y is the five parameters.
constexpr std::string_view modifiedGivens = R"(real d1 = *a, d2 = *b, x1 = *c;
const real y1 = *x, p1 = d1 * x1, p2 = d2 * y1;
if (!(d1 < 0) && p2 == 0) {
  y[0] = -2;
  return;
}
const bool keepsOrder = fabs(p1 * x1) > fabs(p2 * y1);
real flag = keepsOrder ? 0 : 1;
real h11 = keepsOrder ? 1 : p1 / p2, h12 = keepsOrder ? p2 / p1 : 1;
real h21 = keepsOrder ? -y1 / x1 : -1, h22 = keepsOrder ? 1 : x1 / y1;
const real u = h11 * h22 - h12 * h21;
if (d1 < 0 || (keepsOrder ? u <= 0 : p2 * y1 < 0)) {
  flag = -1;
  h11 = h12 = h21 = h22 = d1 = d2 = x1 = 0;
} else {
  const real first = keepsOrder ? d1 : d2;
  d2 = (keepsOrder ? d2 : d1) / u;
  d1 = first / u;
  x1 = (keepsOrder ? x1 : y1) * u;
}
// Bring the weights back between 4096^-2 and 4096^2.
while (d1 != 0 && isfinite(d1) && (d1 <= 0x1p-24f || d1 >= 0x1p24f)) {
  const real step = d1 < 1 ? 0x1p-12f : 0x1p12f;
  flag = -1;
  d1 /= step * step;
  x1 *= step;
  h11 *= step;
  h12 *= step;
}
while (d2 != 0 && isfinite(d2) && (fabs(d2) <= 0x1p-24f || fabs(d2) >= 0x1p24f)) {
  const real step = fabs(d2) < 1 ? 0x1p-12f : 0x1p12f;
  flag = -1;
  d2 /= step * step;
  h21 *= step;
  h22 *= step;
}
*a = d1;
*b = d2;
*c = x1;
y[0] = flag;
if (flag != 0) y[1] = h11, y[4] = h22;
if (flag != 1) y[2] = h21, y[3] = h12;)";

}  // namespace

Kernel makeRotation(KgenContext& ctx) {
  const Type type = ctx.spec().c.type;
  const bool modified = ctx.spec().operation == Operation::rotm;
  ctx.jumpIf(equal(ctx.scalar(Field::count), 0), "return");
  ctx.line(formatted("typedef {0} real;", registerType(type, 1)));
  if (isComplex(type)) ctx.line(formatted("typedef {0} real2;", elementType(type)));
  for (const auto& [role, name] :
       {std::pair{Role::a, "a"}, {Role::b, "b"}, {Role::c, "c"}, {Role::x, "x"}, {Role::y, "y"}}) {
    if (role == Role::y && !modified) break;
    const Vector scalars = bindVector(ctx, role, {role == Role::c ? realOf(type) : type}, true);
    ctx.constant("global real*", name, scalars.base);
  }
  std::string_view text = modified ? modifiedGivens : isComplex(type) ? complexGivens : realGivens;
  for (; !text.empty(); text.remove_prefix(std::min(text.size() - 1, text.find('\n')) + 1))
    ctx.line(text.substr(0, text.find('\n')));
  return ctx.finish("rotation", 1, "one", [](const Sizes& /*sizes*/, const OwnArguments&) { return Range{1, 1, 1}; });
}

}  // namespace kgen
