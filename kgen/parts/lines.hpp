#pragma once

#include "parts/vector.hpp"

namespace kgen {

/// A level-2 matrix: lines (columns, or rows if it is row-major) of which a band is stored. Element (i, j) is in the
/// band if lowest <= j - i <= highest. Full, triangular, banded and packed storage are all of this form.
struct Lines {
  View view;
  std::string_view space;
  Expr base;
  Expr ld;
  Expr rows;
  Expr cols;
  Expr lowest;
  Expr highest;

  /// A line, indexed by the position in it.
  [[nodiscard]] Vector line(const Expr& index) const;
  /// The same, with its address in a variable.
  [[nodiscard]] Vector namedLine(KgenContext& ctx, const Expr& index) const;
  [[nodiscard]] Tile load(KgenContext& ctx, std::string_view name, const Expr& row, const Expr& col,
                          const Expr& wanted = 1) const;

  /// How many scalars ahead a CPU should fetch while it reads this part of `count` lines side by side.
  [[nodiscard]] Expr prefetchDistance(KgenContext& ctx, const Expr& first, const Interval& part, int count) const;

  [[nodiscard]] Lines transposed() const;
  /// The same memory as a matrix whose lines are its columns.
  [[nodiscard]] Lines byColumns() const { return view.rowMajor ? transposed() : *this; }
  [[nodiscard]] Expr contains(const Expr& row, const Expr& col) const;
  /// The rows in which any of the columns from `first` to `last` has an element. With the two swapped, the rows in
  /// which all of them have one.
  [[nodiscard]] Interval rowsOf(const Expr& first, const Expr& last) const;
  /// Those of them that lie in `part`. If there are none it is empty, and never reversed.
  [[nodiscard]] Interval rowsWithin(KgenContext& ctx, const Expr& first, const Expr& last, const Interval& part) const;
};

Lines bindLines(KgenContext& ctx, Role role, const View& view, bool written);

}  // namespace kgen
