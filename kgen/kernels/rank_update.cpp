#include "kernels/generators.hpp"
#include "parts/lines.hpp"
#include "parts/multiply.hpp"
#include "parts/schedule.hpp"

namespace kgen {
namespace {

/// A += alpha * x * transpose(y) for a column-major A, and for rank two the mirror image of that as well.
class RankUpdate {
 public:
  explicit RankUpdate(KgenContext& context) : ctx(context) {}

  /// A CPU's item updates a run of each of some columns, from vectors that it has gathered.
  Kernel walking() {
    const bool isShort = ctx.spec().operation == Operation::shortLines;
    const Extent tile = isShort ? Extent{Streaming::cpuShortColumn, 4096} : Extent{streaming.cpuRun() / terms, 64};
    const Expr piece = dealtPiece(ctx);
    const Expr blocks = ctx.integer("blocks", maxOf(ceilDiv(a.rows, tile.rows), 1));
    const Expr firstRow = ctx.integer("firstRow", piece % blocks * tile.rows);
    const Expr firstCol = ctx.integer("firstCol", piece / blocks * tile.cols);
    const auto rowsOf = [&](const Expr& first, const Expr& last) {
      return a.rowsWithin(ctx, first, last, {firstRow, firstRow + tile.rows});
    };
    const Interval all = rowsOf(firstCol, firstCol + (tile.cols - 1));
    std::vector<Vector> gathered;
    for (int term = 0; term < terms; ++term) {
      gathered.push_back(privateVector(ctx, "gathered", type, tile.rows, firstRow));
      ctx.forRange("i", all.begin, all.end, 1,
                   [&](const Expr& i) { gathered[term].store(ctx, i, 1, rowFactor(term, i).column(0, 0, 1)); });
    }
    ctx.forRange(
        "col", firstCol, minOf(firstCol + tile.cols, a.cols), 1,
        [&](const Expr& col) {
          const Vector line = a.namedLine(ctx, col);
          const Interval rows = isShort ? all : rowsOf(col, col);
          const Expr ahead = isShort ? 0 : a.prefetchDistance(ctx, col, rows, 1);
          const std::vector<Tile> multiples = colFactors(col, 1);
          forEachRun(ctx, rows, streaming.length, !isShort, [&](const Expr& i, int length) {
            if (length == streaming.length) prefetch(ctx, line.address(i, length) + ahead);
            Expr sum = line.load(ctx, "a", i, length).column(0, 0, length);
            for (int term = 0; term < terms; ++term)
              sum = productAdd(ctx, gathered[term].load(ctx, "x", i, length), multiples[term], sum);
            line.store(ctx, i, length, sum);
          });
          ctx.ifThen(hermitian && col >= rows.begin && col < rows.end, [&] { ctx.assign(line.address(col)[1], 0); });
        },
        1);
    return ctx.finish("update", 1, "at least one for each tile of A",
                      [tile, units = streaming.units](const Sizes& sizes, const OwnArguments&) {
                        return dealtGroups(tileCount(sizes, tile), units);
                      });
  }

  /// A GPU's item updates a few rows of a few columns.
  Kernel tiled() {
    const Extent item = ctx.spec().operation == Operation::shortLines ? Extent{1, streaming.unroll}
                                                                      : Extent{streaming.bytes == 4 ? 4 : 2, 1};
    const Extent tile{item.rows * streaming.items, item.cols};
    const Expr firstRow = ctx.integer("firstRow", groupId(0) * tile.rows);
    const Axis rows{ctx.integer("row", firstRow + localId()), item.rows, 1, streaming.items};
    const Axis cols{ctx.integer("firstCol", groupId(1) * tile.cols), tile.cols};
    const auto update = [&](bool whole) {
      const auto wanted = [&](int i, int j) { return whole || a.contains(rows.at(i), cols.at(j)); };
      std::vector<Tile> old;
      std::vector<Tile> own;
      std::vector<std::vector<Tile>> multiples;
      forEachVector(item, 1,
                    [&](int i, int j) { old.push_back(a.load(ctx, "a", rows.at(i), cols.at(j), wanted(i, j))); });
      forEachVector({terms, item.rows}, 1,
                    [&](int term, int i) { own.push_back(rowFactor(term, rows.at(i), whole || rows.at(i) < a.rows)); });
      multiples.reserve(item.cols);
      for (int j = 0; j < item.cols; ++j) multiples.push_back(colFactors(cols.at(j), whole || cols.at(j) < a.cols));
      forEachVector(item, 1, [&](int i, int j) {
        ctx.ifThen(wanted(i, j), [&] {
          const Expr sum = ctx.variable(elementType(type), "sum", old[j * item.rows + i].column(0, 0, 1));
          for (int term = 0; term < terms; ++term)
            ctx.assign(sum, productAdd(ctx, own[i * terms + term], multiples[j][term], sum));
          ctx.ifThen(hermitian && equal(rows.at(i), cols.at(j)), [&] { ctx.assign(sum.member("y"), 0); });
          a.line(cols.at(j)).store(ctx, rows.at(i), 1, sum);
        });
      });
    };
    const Interval inAny = a.rowsOf(cols.origin, cols.last());
    const Interval inAll = a.rowsOf(cols.last(), cols.origin);
    ctx.jumpIf(rows.last() < inAny.begin || rows.origin >= inAny.end, "return");
    ctx.ifThen(
        cols.last() < a.cols && firstRow >= inAll.begin && firstRow + tile.rows <= inAll.end, [&] { update(true); },
        [&] { update(false); });
    return finishByGrid(ctx, "update", streaming.items, tile);
  }

 private:
  [[nodiscard]] Tile mirroredIf(bool mirrored, const Tile& tile) const {
    return mirrored && hermitian ? tile.conjugated() : tile;
  }

  /// Alpha goes with this factor, which is used many times over.
  Tile rowFactor(int term, const Expr& row, const Expr& wanted = 1) {
    const Expr value = (term == 0 ? x : y).load(ctx, "x", row, 1, wanted).column(0, 0, 1);
    return mirroredIf(term == 1, asColumn(type, ctx.constant(elementType(type), "scaled",
                                                             scale(ctx, type, ctx.scalar(Field::alpha), value, 1))));
  }

  std::vector<Tile> colFactors(const Expr& col, const Expr& wanted) {
    std::vector<Tile> factors{y.load(ctx, "y", col, 1, wanted)};
    if (terms == 2) factors.push_back(mirroredIf(true, x.load(ctx, "y", col, 1, wanted)));
    return factors;
  }

  KgenContext& ctx;
  const Type type = ctx.spec().c.type;
  const Streaming streaming{ctx.device(), type};
  const int terms = ctx.spec().operation == Operation::bothWays ? 2 : 1;
  const bool hermitian = ctx.spec().c.structure == Structure::hermitian;
  const Lines a = bindLines(ctx, Role::c, ctx.spec().c, true);
  const Vector x = bindVector(ctx, Role::x, ctx.spec().a, false);
  const Vector y = bindVector(ctx, Role::y, ctx.spec().b, false);
};

}  // namespace

Kernel rankUpdate(KgenContext& ctx) { return ctx.device().cpu ? RankUpdate(ctx).walking() : RankUpdate(ctx).tiled(); }

}  // namespace kgen
