#include "kernels/generators.hpp"
#include "parts/matrix.hpp"

namespace kgen {

Kernel copy(KgenContext& ctx) {
  const bool cpu = ctx.device().cpu;
  const int items = cpu ? 1 : std::min(128, ctx.device().maxGroupItems);
  const Extent tile{cpu ? 4096 : items, 8};
  const Matrix from = bindOperand(ctx, Role::a);
  const Matrix to = bindOperand(ctx, Role::c);
  const Expr firstRow = ctx.integer("firstRow", groupId(0) * tile.rows);
  const Axis cols{ctx.integer("firstCol", groupId(1) * tile.cols), tile.cols};
  ctx.forRange("row", firstRow + localId(), minOf(firstRow + tile.rows, to.rows), items, [&](const Expr& row) {
    const Tile values = readGuarded(ctx, "x", from, {row}, cols);
    for (int col = 0; col < tile.cols; ++col) {
      ctx.ifThen(cols.at(col) < to.cols, [&] { write(ctx, to, {row}, {cols.at(col)}, values.columnTile(col), 1); });
    }
  });
  return ctx.finish("copy", items, "one for each tile of C", [tile](const Sizes& sizes) {
    return Range{ceilDiv(sizes.m, tile.rows), ceilDiv(sizes.n, tile.cols), 1};
  });
}

}  // namespace kgen
