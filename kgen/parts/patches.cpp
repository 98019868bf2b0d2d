#include "parts/patches.hpp"

#include <bit>

namespace kgen {
namespace {

/// Far outside any image, even if two of them are added.
constexpr int nowhere = -(1 << 30);

/// A pixel, or the way from one to another. The index wraps round, so only that of a sum need be in the image.
struct Pixel {
  Expr y;
  Expr x;
  Expr index;
  Expr isRun = 0;  ///< Whether the lanes of a vector of pixels follow each other in memory.
};

struct Patches {
  KgenContext& ctx;
  const Matrix& matrix;
  int lanes;
  Expr corner = ctx.field(matrix.role, Field::corner);
  Expr alongY = ctx.field(matrix.role, Field::alongY);
  Expr alongX = ctx.field(matrix.role, Field::alongX);
  Expr height = cast("uint", alongY.member("x"));
  Expr width = cast("uint", alongX.member("x"));

  /// The pixel under the first tap, for `lanes` rows from this one on.
  [[nodiscard]] Pixel ofRows(const Expr& first) const {
    const std::string type = "int" + laneSuffix(lanes);
    const Expr row = ctx.constant(type, "patch", first + laneNumbers(type, lanes));
    const Expr outputs = ctx.field(matrix.role, Field::byOutputs);
    const Expr line = ctx.constant(type, "line", quotientOf(row + corner.member("x"), outputs, lanes));
    const Expr lines = ctx.field(matrix.role, Field::byLines);
    const Expr image = ctx.constant(type, "whichImage", quotientOf(line, lines, lanes));
    const Expr y =
        ctx.constant(type, "top", (line - image * lines.member("x")) * alongY.member("y") + alongY.member("z"));
    const Expr x =
        ctx.constant(type, "left",
                     (row + corner.member("x") - line * outputs.member("x")) * alongX.member("y") + alongX.member("z"));
    const Expr pixel =
        ctx.constant("uint" + laneSuffix(lanes), "pixel",
                     asUnsigned(image) * cast("uint", lines.member("w")) + asUnsigned(y) * width + asUnsigned(x));
    // In one image the step over each line's end is the same, so the first and last lanes speak for all.
    const auto spanOf = [&](const Expr& vector) { return vector.lane(lanes - 1) - vector.lane(0); };
    const Expr isRun = lanes == 1 ? 0
                                  : ctx.integer("isRun", equal(alongX.member("y"), 1) && equal(spanOf(image), 0) &&
                                                             equal(spanOf(pixel), lanes - 1));
    return {ctx.constant(type, "y", choose(row < matrix.rows, y, cast(type, nowhere))), x, pixel, isRun};
  }

  /// The way from there to this column's tap and channel.
  [[nodiscard]] Pixel ofColumn(const Expr& col) const {
    const Expr window = ctx.field(matrix.role, Field::byWindow);
    const Expr taps = ctx.field(matrix.role, Field::byTaps);
    const Expr whole = ctx.integer("column", col + corner.member("y") + groupId(batchDimension) * corner.member("z"));
    const Expr channel = ctx.integer("imageChannel", quotientOf(whole, window));
    const Expr tap = ctx.integer("tap", whole - channel * window.member("x"));
    const Expr line = ctx.integer("tapLine", quotientOf(tap, taps));
    const Expr y = ctx.integer("down", line * alongY.member("w"));
    const Expr x = ctx.integer("right", (tap - line * taps.member("x")) * alongX.member("w"));
    return {ctx.integer("dy", choose(col < matrix.cols, y, nowhere)), x,
            ctx.constant("uint", "ahead", (channel * height + y) * width + x)};
  }

  [[nodiscard]] Expr asUnsigned(const Expr& value) const { return call("as_uint" + laneSuffix(lanes), {value}); }

  [[nodiscard]] Expr elementAt(const Expr& index, int count = 1) const {
    const int parts = partsOf(matrix.view.type);
    return matrix.memory().load(ctx, matrix.base + cast("long", index) * parts, count * parts);
  }

  [[nodiscard]] Expr read(std::string_view name, const Pixel& start, const Pixel& way) const {
    const Type type = matrix.view.type;
    const std::string vector = registerType(type, lanes * partsOf(type));
    const Expr inside = ctx.constant("int" + laneSuffix(lanes), "inside",
                                     asUnsigned(start.y + way.y) < height && asUnsigned(start.x + way.x) < width);
    if (lanes == 1)
      return ctx.constant(vector, name, choose(inside, elementAt(start.index + way.index), cast(vector, 0)));

    const Expr index = ctx.constant("uint" + laneSuffix(lanes), "index", start.index + way.index);
    const Expr first = index.lane(0);
    const Expr last = index.lane(lanes - 1);
    const Expr values = ctx.variable(vector, name, 0);
    // Neighbouring patches mostly have neighbouring pixels, across the end of a line too.
    ctx.ifThen(
        start.isRun && maxOf(first, last) < cast("uint", corner.member("w")),
        [&] { ctx.assign(values, elementAt(first, lanes)); },
        [&] {
          const Expr safe = ctx.constant("uint" + laneSuffix(lanes), "safe", index & asUnsigned(inside));
          std::vector<Expr> elements(lanes, 0);
          for (int i = 0; i < lanes; ++i) elements[i] = elementAt(safe.lane(i));
          ctx.assign(values, cast(vector, Expr(commaList(elements))));
        });
    ctx.assign(values, choose(isDouble(type) ? call("convert_long" + laneSuffix(lanes), {inside}) : inside, values,
                              cast(vector, 0)));
    return values;
  }
};

}  // namespace

Expr quotientOf(const Expr& value, const Expr& divisor, int lanes) {
  const Expr wide = call("convert_ulong" + laneSuffix(lanes), {call("as_uint" + laneSuffix(lanes), {value})});
  return call("convert_int" + laneSuffix(lanes),
              {wide * cast("ulong", cast("uint", divisor.member("y"))) >> divisor.member("z")});
}

Tile readPatches(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols) {
  const Type type = matrix.view.type;
  const bool takesVectors =
      ctx.spec().strategy.walks() || (ctx.device().cpu && ctx.spec().generator == Generator::copy);
  const bool isVector =
      rows.run == rows.count && rows.count <= 16 && std::has_single_bit(static_cast<unsigned>(rows.count));
  const Patches patches{ctx, matrix, takesVectors && isVector && !isComplex(type) ? rows.count : 1};
  std::vector<Pixel> starts;
  for (int row = 0; row < rows.count; row += patches.lanes) starts.push_back(patches.ofRows(rows.at(row)));
  std::vector<Pixel> ways;
  ways.reserve(cols.count);
  for (int col = 0; col < cols.count; ++col) ways.push_back(patches.ofColumn(cols.at(col)));
  return {type, {rows.count, cols.count}, patches.lanes * partsOf(type), [&](int row, int col) {
            return patches.read(name, starts[row / patches.lanes], ways[col]);
          }};
}

}  // namespace kgen
