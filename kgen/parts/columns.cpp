#include "parts/columns.hpp"

#include <numeric>

#include "model/local_memory.hpp"
#include "parts/epilogue.hpp"
#include "vendors/spelling.hpp"

namespace kgen {

void updateByColumns(KgenContext& ctx, int items, const Corner& corner, const Axis& rows, const Axis& cols,
                     const Tile& sums) {
  const KernelSpec& spec = ctx.spec();
  const Type type = sums.type();
  const LocalMemory layout(spec.a.type, spec.strategy);
  const Matrix staged{
      {.type = type, .aligned = true},
      "local",
      cast("local " + registerType(type, 1) + '*', cast("local char*", Expr("pool")) + layout.sumsStart()),
      layout.sumsLeadingDimension()};
  const int length = alignedBytes / bytesOf(type);
  ctx.spelling().meet(items);
  write(ctx, staged, rows.shifted(-corner.row), cols.shifted(-corner.col), sums, length);
  ctx.spelling().meet(items);

  const Extent tile = spec.strategy.group;
  const int run =
      std::gcd(tile.rows, std::gcd(tile.rows * tile.cols / items, spec.c.aligned ? spec.c.alignedElements() : 1));
  const int along = std::gcd(tile.rows / run, items);
  const int columns = tile.cols * along / items;
  const Expr item = ctx.integer("storer", localId());
  const Axis ownRows{ctx.integer("ownRow", item % along * run), tile.rows / along, run, along * run};
  const int together = std::gcd(columns, 8 / std::min(8, run * run));
  const Matrix c = bindOperand(ctx, Role::c);
  const auto storeSome = [&](const Expr& col) {
    const Axis ownCols{ctx.integer("ownCol", item / along * columns + col), together};
    update(ctx, c, ownRows.shifted(corner.row), ownCols.shifted(corner.col),
           read(ctx, "own", staged, ownRows, ownCols, length), ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
  };
  ctx.forRange("col", 0, columns, together, storeSome, 1);
}

}  // namespace kgen
