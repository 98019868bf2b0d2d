#include <bit>

#include "kernels/generators.hpp"
#include "parts/multiply.hpp"
#include "parts/pack.hpp"
#include "parts/schedule.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

class Copy {
 public:
  explicit Copy(KgenContext& context) : ctx(context) {}

  /// A CPU's item takes a block in small pieces, which it turns in registers if it must.
  Kernel walking() {
    const Extent block = turns ? Extent{128, 128} : Extent{4096, 16};
    const Extent piece{widest, turns ? widest : 4};
    const Expr top = ctx.integer("top", groupId(0) * block.rows);
    const Expr left = ctx.integer("left", groupId(1) * block.cols);
    const auto copyPiece = [&](const Axis& rows, const Axis& cols) {
      const auto whole = [&] {
        const Tile values = read(ctx, "x", from, rows, cols, widest);
        if (!turns) return put(rows, cols, values);
        const std::vector<Lane> lanes = zippedLanesOf(ctx, values);
        const int width = widest * partsOf(type);
        put(rows, cols, {type, piece, width, [&](int /*row*/, int col) {
                           return ctx.constant(registerType(type, width), "turned",
                                               join(type, std::span(lanes).subspan(col * width, width)));
                         }});
      };
      ctx.ifThen(to.isPlain(regionOf(rows, cols)), whole, [&] { copyElements(rows, cols); });
    };
    ctx.forRange(
        "col", left, minOf(left + block.cols, to.cols), piece.cols,
        [&](const Expr& col) {
          ctx.forRange(
              "row", top, minOf(top + block.rows, to.rows), piece.rows,
              [&](const Expr& row) { copyPiece({row, piece.rows}, {col, piece.cols}); }, 1);
        },
        1);
    return finishByGrid(ctx, "copy", 1, block);
  }

  /// A GPU's group takes a square, which it turns in local memory if it must.
  Kernel tiled() {
    const Type computed = computedAs(type);
    int side = 64;
    while (side * (side + 1) * bytesOf(computed) > ctx.device().localBytes / 2) side /= 2;
    const int run = to.view.aligned ? alignedBytes / bytesOf(type) : 1;
    const int along = side / run;
    const int items = std::min(
        {256, along * side, static_cast<int>(std::bit_floor(static_cast<unsigned>(ctx.device().maxGroupItems)))});
    const Expr staged =
        turns ? ctx.array("local " + registerType(type, 1), "staged", side * (side + 1) * partsOf(type)) : 0;
    const Matrix square{{computed}, "local", staged, side + 1};
    // Neighbouring items take neighbouring addresses, on both sides.
    const Axis fast{ctx.integer("along", localId() % along * run), run};
    const Axis slow{ctx.integer("across", localId() / along), side * along / items, 1, items / along};
    const Expr top = ctx.integer("top", groupId(0) * side);
    const Expr left = ctx.integer("left", groupId(1) * side);
    const Axis rows = fast.shifted(top);
    const Axis cols = slow.shifted(left);
    if (turns) {
      write(ctx, square, slow, fast, load(ctx, "x", from, slow.shifted(top), fast.shifted(left), run), 1);
      ctx.barrier();
    }
    const Tile values = turns ? read(ctx, "turned", square, fast, slow, 1) : load(ctx, "x", from, rows, cols, run);
    const auto edge = [&] {
      forEachVector({rows.count, cols.count}, 1, [&](int i, int j) {
        ctx.ifThen(rows.at(i) < to.rows && cols.at(j) < to.cols, [&] {
          put({rows.at(i)}, {cols.at(j)},
              asColumn(type, ctx.constant(elementType(type), "element", values.column(i, j, 1))));
        });
      });
    };
    ctx.ifThen(to.isPlain(regionOf(rows, cols)), [&] { put(rows, cols, values); }, edge);
    return finishByGrid(ctx, "copy", items, {side, side});
  }

 private:
  void copyElements(const Axis& rows, const Axis& cols) {
    ctx.forRange(
        "j", cols.origin, minOf(cols.at(cols.count), to.cols), 1,
        [&](const Expr& j) {
          ctx.forRange(
              "i", rows.origin, minOf(rows.at(rows.count), to.rows), 1,
              [&](const Expr& i) { put({i}, {j}, read(ctx, "x", from, {i}, {j}, widest)); }, 1);
        },
        1);
  }

  /// With an alpha of 1 nothing is multiplied, so that Inf and subnormal numbers stay as they are.
  void put(const Axis& rows, const Axis& cols, const Tile& values) {
    const Expr alpha = ctx.scalar(Field::alpha);
    const Expr isOne = isComplex(type) ? equal(alpha.member("x"), 1) && equal(alpha.member("y"), 0) : equal(alpha, 1);
    const int width = rows.count * partsOf(type);
    const Tile scaled(type, {rows.count, cols.count}, width, [&](int /*row*/, int col) {
      const Expr value = ctx.constant(registerType(type, width), "value", values.column(0, col, rows.count));
      return choose(isOne, value, scale(ctx, type, alpha, value, rows.count));
    });
    write(ctx, to, rows, cols, scaled, rows.count);
  }

  KgenContext& ctx;
  const Matrix from = bindOperand(ctx, Role::a);
  const Matrix to = bindOperand(ctx, Role::c);
  const Type type = to.view.type;
  const bool turns = from.view.rowMajor;
  const int widest = widestAccess(ctx.device(), type);
};

}  // namespace

Kernel copy(KgenContext& ctx) { return ctx.device().cpu ? Copy(ctx).walking() : Copy(ctx).tiled(); }

}  // namespace kgen
