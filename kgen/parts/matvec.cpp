#include "parts/matvec.hpp"

#include "parts/epilogue.hpp"
#include "parts/multiply.hpp"

namespace kgen {

Matvec::Matvec(KgenContext& context, const Expr& block, const Expr& share)
    : ctx(context), block_(ctx.integer("block", block)), share_(ctx.integer("share", share)) {
  const Operation operation = ctx.spec().operation;
  if (operation != Operation::sumColumns && !sumsParts(operation)) x_ = bindVector(ctx, Role::x, ctx.spec().b, false);
  const Expr blockRows =
      streaming.cpu ? ctx.scalar(Field::blockRows) : streaming.matvecRows(a.view.rowMajor, ctx.spec().operation);
  const Expr width = ctx.integer("width", roundUp(ceilDiv(a.cols, maxOf(ctx.scalar(Field::shares), 1)), step));
  rows.begin = ctx.integer("rowBegin", block_ * blockRows);
  rows.end = ctx.integer("rowEnd", minOf(rows.begin + blockRows, a.rows));
  allCols = {share_ * width, ctx.integer("shareEnd", minOf((share_ + 1) * width, a.cols))};
  const Interval inBand = a.transposed().rowsOf(rows.begin, rows.end - 1);
  cols = {ctx.integer("colBegin", maxOf(allCols.begin, inBand.begin)),
          ctx.integer("colEnd", minOf(allCols.end, inBand.end))};
}

Tile Matvec::factor(const Expr& index, const Expr& wanted) const {
  return x_ ? x_->load(ctx, "x", index, 1, wanted)
            : asColumn(type, ctx.constant(elementType(type), "one", oneOf(type)));
}

Tile Matvec::mirrored(const Tile& element) const {
  return a.view.structure == Structure::hermitian ? element.conjugated() : element;
}

void Matvec::storeRow(const Expr& row, const Expr& sum) const {
  const Expr total = ctx.variable(elementType(type), "total", sum);
  if (sumsParts(ctx.spec().operation)) {
    Matrix c{ctx.spec().c, "global", y_.base, y_.increment, ctx.scalar(Field::outputRows), a.rows};
    if (!c.view.isGeneral()) c.diagonal = ctx.field(Role::y, Field::diagonal);
    return update(ctx, c, {ctx.integer("rowOfC", row % c.rows)}, {ctx.integer("colOfC", row / c.rows)},
                  asColumn(type, total), ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
  }
  ctx.ifThen(!a.view.isGeneral() && equal(share_, 0), [&] {
    const Tile x = factor(row);
    if (a.view.structure == Structure::unitTriangular) return ctx.assign(total, total + x.column(0, 0, 1));
    const Tile diagonal = a.load(ctx, "diagonal", row, row);
    const bool real = a.view.structure == Structure::hermitian;
    ctx.assign(total, real ? total + x.column(0, 0, 1) * diagonal.scalar(0, 0) : productAdd(ctx, x, diagonal, total));
  });
  Vector y = y_;
  y.base = y.base + share_ * ctx.field(Role::y, Field::stride) * partsOf(type);
  const Expr beta = ctx.scalar(Field::beta);
  ctx.assign(total, scale(ctx, type, ctx.scalar(Field::alpha), total, 1));
  ctx.ifThen(isNonzero(type, beta),
             [&] { ctx.assign(total, total + scale(ctx, type, beta, y.load(ctx, "old", row).column(0, 0, 1), 1)); });
  y.store(ctx, row, 1, total);
}

void Matvec::storeMirrored(const Expr& col, const Expr& sum) const {
  y_.store(ctx, (ctx.scalar(Field::shares) + block_) * ctx.field(Role::y, Field::stride) + col, 1, sum);
}

}  // namespace kgen
