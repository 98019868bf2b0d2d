#include "parts/lines.hpp"

namespace kgen {

Vector Lines::line(const Expr& index) const {
  Expr offset = index * ld;
  const Expr triangle = cast("long", index) * (index + 1) / 2;
  if (view.storage == Storage::growing) offset = offset + triangle;
  if (view.storage == Storage::shrinking) offset = offset - triangle;
  return {{view.type, space}, base + offset * partsOf(view.type), 1, view.conjugate};
}

Vector Lines::namedLine(KgenContext& ctx, const Expr& index) const {
  Vector vector = line(index);
  vector.base = ctx.constant(vector.memory.pointerType(), "line", vector.base);
  return vector;
}

Tile Lines::load(KgenContext& ctx, std::string_view name, const Expr& row, const Expr& col, const Expr& wanted) const {
  return line(view.rowMajor ? row : col).load(ctx, name, view.rowMajor ? col : row, 1, wanted);
}

Expr Lines::prefetchDistance(KgenContext& ctx, const Expr& first, const Interval& part, int count) const {
  // Along a long line, or else some lines further on.
  const int kibibyte = 1024 / bytesOf(view.type);
  const Expr length = part.end - part.begin;
  const Expr last = maxOf((view.rowMajor ? rows : cols) - count, first);
  const Expr later = ctx.integer("later", minOf(first + count + 8 * kibibyte / (length + kibibyte / 8), last));
  const auto address = [&](const Expr& index) { return cast("long", line(index).base - base); };
  return ctx.constant(
      "long", "ahead",
      choose(length > 4 * kibibyte, kibibyte / 2 * partsOf(view.type), address(later) - address(first)));
}

Lines Lines::transposed() const { return {view.transposed(), space, base, ld, cols, rows, -highest, -lowest}; }

Expr Lines::contains(const Expr& row, const Expr& col) const {
  return row < rows && col < cols && col - row >= lowest && col - row <= highest;
}

Interval Lines::rowsOf(const Expr& first, const Expr& last) const {
  return {maxOf(first - highest, 0), minOf(last - lowest + 1, rows)};
}

Interval Lines::rowsWithin(KgenContext& ctx, const Expr& first, const Expr& last, const Interval& part) const {
  const Interval all = rowsOf(first, last);
  const Expr begin = ctx.integer("begin", maxOf(all.begin, part.begin));
  return {begin, ctx.integer("end", maxOf(minOf(all.end, part.end), begin))};
}

Lines bindLines(KgenContext& ctx, Role role, const View& view, bool written) {
  const Vector first = bindVector(ctx, role, view, written);
  return {view,
          first.memory.space,
          first.base,
          first.increment,
          ctx.scalar(Field::m),
          ctx.scalar(Field::n),
          ctx.field(role, Field::lowest),
          ctx.field(role, Field::highest)};
}

}  // namespace kgen
