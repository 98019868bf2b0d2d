#include "kernels/generators.hpp"
#include "model/text.hpp"
#include "parts/epilogue.hpp"
#include "parts/matrix.hpp"
#include "parts/schedule.hpp"

namespace kgen {
namespace {

/// A kernel that runs `body` on each row of a few columns of an m x n matrix.
Kernel forEachRow(KgenContext& ctx, std::string_view name,
                  const std::function<void(const Expr& row, const Axis& cols)>& body) {
  const bool cpu = ctx.device().cpu;
  const int items = cpu ? 1 : std::min(128, ctx.device().maxGroupItems);
  const Extent tile{cpu ? 4096 : items, 8};
  const Expr firstRow = ctx.integer("firstRow", groupId(0) * tile.rows);
  const Axis cols{ctx.integer("firstCol", groupId(1) * tile.cols), tile.cols};
  ctx.forRange("row", firstRow + localId(), minOf(firstRow + tile.rows, ctx.scalar(Field::m)), items,
               [&](const Expr& row) { body(row, cols); });
  return finishByGrid(ctx, name, items, tile);
}

}  // namespace

Kernel store(KgenContext& ctx) {
  const Matrix from = bindOperand(ctx, Role::a);
  const Matrix to = bindOperand(ctx, Role::c);
  return forEachRow(ctx, "store", [&](const Expr& row, const Axis& cols) {
    update(ctx, to, {row}, cols, readGuarded(ctx, "x", from, {row}, cols), ctx.scalar(Field::alpha),
           ctx.scalar(Field::beta));
  });
}

Kernel fill(KgenContext& ctx) {
  const int bytes = ctx.spec().accessBytes;
  const Expr element = ctx.scalar(Field::pattern).member("s" + std::string("0123456789abcdef", bytes));
  return forEachRow(ctx, "fill", [&](const Expr& row, const Axis& cols) {
    ctx.forRange("col", cols.origin, minOf(cols.at(cols.count), ctx.scalar(Field::n)), 1, [&](const Expr& col) {
      const Expr index = ctx.field(Role::c, Field::offset) + col * ctx.field(Role::c, Field::ld) + row;
      const Expr buffer = ctx.buffer(Role::c, "global uchar*");
      if (bytes == 1) return ctx.assign(buffer[index], element);
      ctx.statement(call(formatted("vstore{}", bytes), {element, index, buffer}));
    });
  });
}

}  // namespace kgen
