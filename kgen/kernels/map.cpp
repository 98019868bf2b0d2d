#include "kernels/generators.hpp"
#include "parts/multiply.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

/// The matrix [a b; c d] that a rotation applies to (x, y).
std::array<Expr, 4> rotationMatrix(KgenContext& ctx, const Expr& count) {
  const Type type = ctx.spec().c.type;
  if (ctx.spec().operation == Operation::rot) {
    return {ctx.scalar(Field::cosine), ctx.scalar(Field::sine), -ctx.scalar(Field::sine), ctx.scalar(Field::cosine)};
  }
  ctx.jumpIf(equal(count, 0), "return");
  const Expr parameters = bindVector(ctx, Role::a, {type}, false).base;
  const Expr flag = parameters[0];
  ctx.jumpIf(equal(flag, -2), "return");
  // The flag says which entries are implied: 0 the diagonal, 1 the others, -1 none.
  const auto entry = [&](std::string_view name, const Expr& implied, int value, int index) {
    return ctx.constant(elementType(type), name, choose(implied, value, parameters[index]));
  };
  return {entry("h11", equal(flag, 0), 1, 1), entry("h12", flag > 0, 1, 3), entry("h21", flag > 0, -1, 2),
          entry("h22", equal(flag, 0), 1, 4)};
}

Kernel finishMap(KgenContext& ctx, const Streaming& streaming) {
  return ctx.finish("map", streaming.items, "in any number, which share the elements evenly",
                    [streaming](const Sizes& sizes, const OwnArguments& own) {
                      return Range{streaming.vectorGroups(own.vectors.count, false), 1, sizes.batch};
                    });
}

/// z = alpha * x * y + beta * z.
Kernel hadamard(KgenContext& ctx) {
  const Type type = ctx.spec().c.type;
  const Streaming streaming(ctx.device(), type);
  const Vector x = bindVector(ctx, Role::x, {type}, false);
  const Vector y = bindVector(ctx, Role::y, {type}, false);
  const Vector z = bindVector(ctx, Role::c, {type}, true);
  const Expr alpha = ctx.scalar(Field::alpha);
  const Expr beta = ctx.scalar(Field::beta);
  const Expr contiguous = equal(x.increment, 1) && equal(y.increment, 1) && equal(z.increment, 1);
  forEachBatch(ctx, streaming, ctx.scalar(Field::count), contiguous, [&](const std::vector<Expr>& indices, int length) {
    std::vector<std::array<Tile, 3>> loaded;
    loaded.reserve(indices.size());
    for (const Expr& index : indices) {
      loaded.push_back({x.load(ctx, "x", index, length, isNonzero(type, alpha)),
                        y.load(ctx, "y", index, length, isNonzero(type, alpha)),
                        z.load(ctx, "z", index, length, isNonzero(type, beta))});
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const auto& [oldX, oldY, oldZ] = loaded[i];
      const Expr scaled = ctx.constant(registerType(type, length * partsOf(type)), "scaled",
                                       scale(ctx, type, alpha, oldX.column(0, 0, length), length));
      z.store(ctx, indices[i], length,
              productAdd(ctx, asColumn(type, scaled, length), oldY,
                         scale(ctx, type, beta, oldZ.column(0, 0, length), length)));
    }
  });
  return finishMap(ctx, streaming);
}

}  // namespace

Kernel map(KgenContext& ctx) {
  const Operation operation = ctx.spec().operation;
  if (operation == Operation::had) return hadamard(ctx);
  const Type type = ctx.spec().c.type;
  const Streaming streaming(ctx.device(), type);
  const bool rotates = operation == Operation::rot || operation == Operation::rotm;
  const bool writesX = rotates || operation == Operation::swap || operation == Operation::scal;
  const bool hasY = operation != Operation::scal;
  const Expr count = ctx.scalar(Field::count);
  if (ctx.spec().batching == Batching::scaled) ctx.jumpIf(!isNonzero(type, ctx.scalar(Field::alpha)), "return");
  const Vector x = bindVector(ctx, Role::x, {type}, writesX);
  const Vector y = hasY ? bindVector(ctx, Role::y, {type}, true) : x;
  const std::array<Expr, 4> h = rotates ? rotationMatrix(ctx, count) : std::array<Expr, 4>{0, 1, 1, 0};

  forEachBatch(ctx, streaming, count, equal(x.increment, 1) && (!hasY || equal(y.increment, 1)),
               [&](const std::vector<Expr>& indices, int length) {
                 std::vector<std::array<Expr, 2>> loaded;
                 for (const Expr& index : indices) {
                   const auto value = [&](const Vector& vector, std::string_view name) {
                     return vector.load(ctx, name, index, length).column(0, 0, length);
                   };
                   loaded.push_back({value(x, "x"), hasY && operation != Operation::copy ? value(y, "y") : 0});
                 }
                 for (std::size_t i = 0; i < indices.size(); ++i) {
                   const auto& [oldX, oldY] = loaded[i];
                   Expr newX = h[0] * oldX + h[1] * oldY;
                   Expr newY = h[2] * oldX + h[3] * oldY;
                   if (operation == Operation::scal) newX = scale(ctx, type, ctx.scalar(Field::alpha), oldX, length);
                   if (operation == Operation::axpy)
                     newY = scale(ctx, type, ctx.scalar(Field::alpha), oldX, length) + oldY;
                   if (writesX) x.store(ctx, indices[i], length, newX);
                   if (hasY) y.store(ctx, indices[i], length, newY);
                 }
               });
  return finishMap(ctx, streaming);
}

}  // namespace kgen
