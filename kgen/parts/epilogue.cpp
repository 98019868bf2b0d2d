#include "parts/epilogue.hpp"

#include <numeric>

#include "model/text.hpp"
#include "parts/fused.hpp"
#include "parts/multiply.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

struct Update {
  KgenContext& ctx;
  const Matrix& c;
  const Axis& rows;
  const Axis& cols;
  const Tile& sum;
  const Expr& alpha;
  const Expr& beta;
  const Expr& isLast;
  Type type = sum.type();
  Expr readsC = isNonzero(type, beta);

  /// Alpha times part of the sum. An alpha of 0 must hide a NaN there. The planner sees to that for a whole call, but
  /// cannot for one product of a batch.
  [[nodiscard]] Expr scaledSum(int row, int col, int length) const {
    Expr product = scale(ctx, type, alpha, sum.column(row, col, length), length);
    if (ctx.spec().batching != Batching::scaled) return product;
    return choose(isNonzero(type, alpha), product, cast(registerType(type, length * partsOf(type)), 0));
  }

  [[nodiscard]] Expr plusOld(const Expr& product, const Expr& old, int length) const {
    if (isComplex(type)) return product + scale(ctx, type, beta, old, length);
    return multiplyAdd(ctx, cast(registerType(type, length), beta), old, product);
  }

  /// What to store for `length` elements down a column.
  [[nodiscard]] Expr finished(const Expr& value, const Expr& row, const Expr& col, int length) const {
    if (!fusesAnything(ctx)) return value;
    const Expr result = ctx.variable(registerType(type, length * partsOf(type)), "result", value);
    ctx.ifThen(isLast, [&] { applyFused(ctx, result, row, col, length); });
    return result;
  }

  /// Updates `count` columns from `first` on. All their loads come before their stores, so the loads overlap.
  void columns(int first, int count, bool withOld) const {
    const int length =
        std::gcd(rows.run, std::max(widestAccess(ctx.device(), type), alignedBytes / bytesOf(c.view.type)));
    const Axis part{cols.at(first), count, cols.run, cols.stride};
    const Tile old = withOld ? read(ctx, "old", c, rows, part, length) : sum;
    const Tile result(type, {rows.count, count}, length * partsOf(type), [&](int row, int col) {
      const Expr product = scaledSum(row, first + col, length);
      return finished(withOld ? plusOld(product, old.column(row, col, length), length) : product, rows.at(row),
                      part.at(col), length);
    });
    write(ctx, c, rows, part, result, length);
  }

  void interior() const {
    const auto withOld = [&] {
      const int together = ctx.device().cpu || rows.count * cols.run > 32 ? 1 : std::gcd(cols.run, cols.count);
      for (int col = 0; col < cols.count; col += together) ctx.block("", [&] { columns(col, together, true); });
    };
    ctx.ifThen(readsC, withOld, [&] { columns(0, cols.count, false); });
  }

  /// Runs `body` for each element that is to be written, with its index in the tile, its place and its depth in the
  /// triangle.
  void forEachStored(const std::function<void(const Expr&, const Expr&, const Expr&, const Expr&)>& body) const {
    // A GPU keeps the array in registers only if the loops are unrolled; a CPU compiles faster if they are not.
    const int unroll = ctx.device().cpu ? 1 : KgenContext::unrollFully;
    const auto element = [&](const Expr& i, const Expr& j) {
      const Expr row = ctx.integer("i", rows.at(i));
      const Expr col = ctx.integer("j", cols.at(j));
      const Expr depth = c.view.isGeneral() ? 1 : depthInTriangle(c.view.lower, c.diagonal, row, col);
      ctx.ifThen(row < c.rows && col < c.cols && depth >= 0, [&] { body(j * rows.count + i, row, col, depth); });
    };
    const auto column = [&](const Expr& j) {
      ctx.forRange("y", 0, rows.count, 1, [&](const Expr& i) { element(i, j); }, unroll);
    };
    ctx.forRange("x", 0, cols.count, 1, column, unroll);
  }

  void makeRealOnDiagonal(const Expr& value, const Expr& depth) const {
    if (c.view.structure != Structure::hermitian) return;
    ctx.ifThen(equal(depth, 0), [&] { ctx.assign(value.member("y"), 0); });
  }

  /// A CPU writes the stored part of each column as vectors, as far as they go.
  void edgeByColumns(const Expr& values, int length) const {
    const int parts = partsOf(type);
    ctx.forRange(
        "x", 0, cols.count, 1,
        [&](const Expr& j) {
          const Expr col = ctx.integer("j", cols.at(j));
          ctx.jumpIf(col >= c.cols, "break");
          const Expr diagonal = col - c.diagonal;
          Interval stored{rows.origin, minOf(rows.at(rows.count), c.rows)};
          if (!c.view.isGeneral() && c.view.lower) stored.begin = maxOf(stored.begin, diagonal);
          if (!c.view.isGeneral() && !c.view.lower) stored.end = minOf(stored.end, diagonal + 1);
          const Expr source = cast(registerType(type, 1) + '*', values + j * rows.count);
          const auto storeMasked = [&](const Expr& row) {
            c.memory().storeFirst(ctx, c.address(row, col), minOf(stored.end - row, length) * parts,
                                  source + (row - rows.origin) * parts);
          };
          ctx.ifThen(
              c.memory().storesMasked(ctx, length * parts) && c.view.isGeneral() && !fusesAnything(ctx) && !readsC,
              [&] {
                ctx.forRange("i", stored.begin, stored.end, length, storeMasked, 1);
                ctx.line("continue;");
              });
          forEachRun(ctx, stored, length, 1, [&](const Expr& row, int count) {
            const Expr value =
                ctx.variable(registerType(type, count * parts), "value",
                             Memory{type, "private"}.load(ctx, source + (row - rows.origin) * parts, count * parts));
            ctx.ifThen(readsC, [&] {
              ctx.assign(value, plusOld(value, c.memory().load(ctx, c.address(row, col), count * parts), count));
            });
            c.memory().store(ctx, c.address(row, col), count * parts, finished(value, row, col, count));
          });
          // Beta is real here, so whatever the old imaginary part held has gone no further.
          ctx.ifThen(c.view.structure == Structure::hermitian && diagonal >= stored.begin && diagonal < stored.end,
                     [&] { ctx.assign(c.address(diagonal, col)[1], 0); });
        },
        1);
  }

  void edge() const {
    const int parts = partsOf(type);
    const Expr values = ctx.array(elementType(type), "values", rows.count * cols.count, 64);
    const int length = ctx.device().cpu ? std::gcd(rows.count, widestAccess(ctx.device(), type)) : 1;
    forEachVector({rows.count, cols.count}, length, [&](int row, int col) {
      const int index = col * rows.count + row;
      const Expr target =
          length == 1 ? values[index] : dereference(cast(registerType(type, length * parts) + '*', values + index));
      ctx.assign(target, scaledSum(row, col, length));
    });
    if (length > 1 && rows.run == rows.count) return edgeByColumns(values, c.view.rowMajor ? 1 : length);
    ctx.ifThen(readsC, [&] {
      forEachStored([&](const Expr& index, const Expr& row, const Expr& col, const Expr& depth) {
        const Expr old = ctx.variable(elementType(type), "old", c.memory().load(ctx, c.address(row, col), parts));
        makeRealOnDiagonal(old, depth);
        ctx.assign(values[index], plusOld(values[index], old, 1));
      });
    });
    forEachStored([&](const Expr& index, const Expr& row, const Expr& col, const Expr& depth) {
      makeRealOnDiagonal(values[index], depth);
      c.memory().store(ctx, c.address(row, col), parts, finished(values[index], row, col, 1));
    });
  }
};

}  // namespace

void update(KgenContext& ctx, const Matrix& c, const Axis& rows, const Axis& cols, const Tile& sum, const Expr& alpha,
            const Expr& beta, const Expr& isLast) {
  const Update tile{ctx, c, rows, cols, sum, alpha, beta, isLast};
  // Turning a whole tile in registers would take long to compile.
  const bool turns = ctx.spec().strategy.caches() && c.view.rowMajor;
  const auto edge = [&] {
    if (ctx.device().cpu || rows.count < 64) return tile.edge();
    // The old values of several such columns would not fit in registers.
    for (int col = 0; col < cols.count; ++col)
      ctx.block("", [&] { Update{ctx, c, rows, {cols.at(col)}, sum.columnTile(col), alpha, beta, isLast}.edge(); });
  };
  ctx.ifThen(!turns && c.isPlain(regionOf(rows, cols)), [&] { tile.interior(); }, edge);
}

}  // namespace kgen
