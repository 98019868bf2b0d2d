#pragma once

#include <optional>

#include "parts/lines.hpp"

namespace kgen {

/// What the two shapes of y = alpha * A * x + beta * y share.
///
/// A group computes a block of rows over one share of the columns. With more than one share, y is a matrix of
/// partial sums with a column for each. `bothWays` also multiplies by the transpose of the stored triangle, and gives
/// each block of rows a further column for that. A structure other than general keeps the diagonal out of the band.
class Matvec {
 public:
  Matvec(KgenContext& context, const Expr& block, const Expr& share);

  /// x's element, as zero unless `wanted`. When columns are only summed, it is one.
  [[nodiscard]] Tile factor(const Expr& index, const Expr& wanted = 1) const;
  /// An element of the stored triangle as its mirror image has it.
  [[nodiscard]] Tile mirrored(const Tile& element) const;
  void storeRow(const Expr& row, const Expr& sum) const;
  void storeMirrored(const Expr& col, const Expr& sum) const;

  KgenContext& ctx;
  const Type type = computedAs(ctx.spec().a.type);
  const Streaming streaming{ctx.device(), type};
  const bool bothWays = ctx.spec().operation == Operation::bothWays;
  const Lines a = bindLines(ctx, Role::a, ctx.spec().a, false);
  const int step = streaming.matvecStep(a.view.rowMajor, ctx.spec().operation);
  Interval rows{0, 0};
  Interval allCols{0, 0};
  Interval cols{0, 0};  ///< Those of `allCols` that meet the band.

 private:
  Expr block_;
  Expr share_;
  Vector y_ = bindVector(ctx, Role::y, ctx.spec().c, true);
  std::optional<Vector> x_;
};

}  // namespace kgen
