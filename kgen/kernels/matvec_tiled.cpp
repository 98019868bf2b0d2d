#include "kernels/generators.hpp"
#include "parts/matvec.hpp"
#include "parts/merge.hpp"

namespace kgen {

Kernel tiledMatvec(KgenContext& ctx) {
  const Matvec matvec(ctx, groupId(0), groupId(1));
  const Lines& a = matvec.a;
  const Type type = matvec.type;
  const int items = matvec.streaming.items;
  const auto [item, lanes] = matvec.streaming.matvecTile(a.view.rowMajor, ctx.spec().operation);
  const Spread inLine{ctx.integer("lane", localId() % lanes), lanes, item.rows};
  const Spread ofLines{ctx.integer("team", localId() / lanes), items / lanes, item.cols};
  const Spread& down = a.view.rowMajor ? ofLines : inLine;
  const Spread& across = a.view.rowMajor ? inLine : ofLines;
  const int scratchSize =
      std::max(down.extent() * (across.items + 1), matvec.bothWays ? across.extent() * (down.items + 1) : 0);
  const Expr scratch = ctx.array("local " + elementType(type), "scratch", scratchSize);
  const auto row = [&](int i) { return matvec.rows.begin + down.at(i); };
  const Tile sums = Tile::zeros(ctx, "sum", type, {down.count, 1}, partsOf(type));
  std::vector<Tile> ownFactors;
  for (int i = 0; matvec.bothWays && i < down.count; ++i) ownFactors.push_back(matvec.factor(row(i), row(i) < a.rows));

  const auto multiplyTile = [&](const Expr& first, const Tile& mirroredSums, bool whole) {
    const auto col = [&](int j) { return first + across.at(j); };
    const auto wanted = [&](int i, int j) {
      return whole ? 1 : col(j) < matvec.cols.end && a.contains(row(i), col(j));
    };
    std::vector<Tile> factors;
    std::vector<Tile> elements;
    for (int j = 0; j < across.count; ++j) {
      for (int i = 0; i < down.count; ++i) elements.push_back(a.load(ctx, "a", row(i), col(j), wanted(i, j)));
      factors.push_back(matvec.factor(col(j), whole || col(j) < a.cols));
    }
    forEachVector({down.count, across.count}, 1, [&](int i, int j) {
      // What is not in the band adds nothing, even times an infinity.
      const auto add = [&](const Expr& sum, const Tile& element, const Tile& x) {
        ctx.assign(sum, choose(wanted(i, j), productAdd(ctx, element, x, sum), sum));
      };
      const Tile& element = elements[j * down.count + i];
      add(sums.column(i, 0, 1), element, factors[j]);
      if (matvec.bothWays) add(mirroredSums.column(j, 0, 1), matvec.mirrored(element), ownFactors[i]);
    });
  };
  const auto step = [&](const Expr& first) {
    const Tile mirroredSums =
        matvec.bothWays ? Tile::zeros(ctx, "mirrored", type, {across.count, 1}, partsOf(type)) : sums;
    const Expr last = first + (matvec.step - 1);
    const Interval inAll = a.rowsOf(last, first);
    const Expr whole =
        last < matvec.cols.end && inAll.begin <= matvec.rows.begin && matvec.rows.begin + down.extent() <= inAll.end;
    ctx.ifThen(
        whole, [&] { multiplyTile(first, mirroredSums, true); }, [&] { multiplyTile(first, mirroredSums, false); });
    if (!matvec.bothWays) return;
    sumAcrossItems(ctx, scratch, mirroredSums, across, down, [&](const Expr& j, const Expr& total) {
      ctx.ifThen(first + j < matvec.cols.end, [&] { matvec.storeMirrored(first + j, total); });
    });
  };
  if (matvec.bothWays) {
    ctx.forRange(
        "col", matvec.allCols.begin + localId(), matvec.allCols.end, items,
        [&](const Expr& col) {
          ctx.ifThen(col < matvec.cols.begin || col >= matvec.cols.end,
                     [&] { matvec.storeMirrored(col, cast(elementType(type), 0)); });
        },
        1);
  }
  ctx.forRange("first", matvec.cols.begin, matvec.cols.end, matvec.step, step, 1);
  sumAcrossItems(ctx, scratch, sums, down, across, [&](const Expr& i, const Expr& total) {
    ctx.ifThen(matvec.rows.begin + i < a.rows, [&] { matvec.storeRow(matvec.rows.begin + i, total); });
  });
  return ctx.finish("matvec", items, "one for each block of rows and each share of the columns",
                    [rows = down.extent()](const Sizes& sizes, const OwnArguments& own) {
                      return Range{ceilDiv(sizes.m, rows), own.matvec.shares, 1};
                    });
}

}  // namespace kgen
