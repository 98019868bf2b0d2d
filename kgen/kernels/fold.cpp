#include "kernels/generators.hpp"
#include "parts/patches.hpp"
#include "parts/vector.hpp"

namespace kgen {

// Each pixel gathers its own terms, so no two items write one element and the result repeats.
Kernel fold(KgenContext& ctx) {
  const Type type = ctx.spec().c.type;
  const Streaming streaming(ctx.device(), type);
  const int span = streaming.cpu ? 4096 : streaming.items;
  Vector columns = bindVector(ctx, Role::a, {type}, false);
  Vector image = bindVector(ctx, Role::c, {type}, true);
  columns.increment = image.increment = 1;
  const auto of = [&](Field field) { return ctx.field(Role::c, field); };
  const auto [pixels, channels, patches, batch] = ctx.sizes();
  const Expr channel = cast("long", groupId(1));
  const Expr taps = of(Field::byTaps);
  const Expr outputs = of(Field::byOutputs);

  // The place of the window that puts this tap on the pixel. The loop goes on if there is none.
  const auto placeOf = [&](const Expr& pixel, const Expr& tap, const Expr& along, const Expr& stride,
                           const Expr& places) {
    const Expr moved = ctx.integer("moved", pixel - along.member("z") - tap * along.member("w"));
    Expr place = ctx.integer("place", quotientOf(moved, stride));
    ctx.jumpIf(moved < 0 || place >= places || unequal(place * stride.member("x"), moved), "continue");
    return place;
  };
  const auto addToPixel = [&](const Expr& pixel) {
    const Expr y = ctx.integer("y", pixel / of(Field::alongX).member("x"));
    const Expr x = ctx.integer("x", pixel - y * of(Field::alongX).member("x"));
    const Expr sum =
        ctx.variable(elementType(type), "sum", image.load(ctx, "old", channel * pixels + pixel).column(0, 0, 1));
    ctx.forRange("tapY", 0, taps.member("w"), 1, [&](const Expr& tapY) {
      const Expr line = placeOf(y, tapY, of(Field::alongY), of(Field::byStrideY), outputs.member("w"));
      ctx.forRange("tapX", 0, taps.member("x"), 1, [&](const Expr& tapX) {
        const Expr place = placeOf(x, tapX, of(Field::alongX), of(Field::byStrideX), outputs.member("x"));
        const Expr column = (channel * taps.member("w") + tapY) * taps.member("x") + tapX;
        ctx.assign(
            sum,
            sum + columns.load(ctx, "term", column * patches + (line * outputs.member("x") + place)).column(0, 0, 1));
      });
    });
    image.store(ctx, channel * pixels + pixel, 1, sum);
  };
  ctx.forRange("pixel", groupId(0) * span + localId(), minOf((groupId(0) + 1) * span, pixels), streaming.items,
               addToPixel, 1);
  return ctx.finish(
      "fold", streaming.items, "one for each run of pixels and each channel",
      [span](const Sizes& sizes, const OwnArguments&) { return Range{ceilDiv(sizes.m, span), sizes.n, 1}; });
}

}  // namespace kgen
