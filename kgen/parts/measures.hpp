#pragma once

#include "model/panels.hpp"
#include "parts/schedule.hpp"
#include "parts/tile.hpp"

namespace kgen {

/// What was measured of one row of A, or one column of B, in one word.
struct Row {
  Expr word;
  Expr exists = 1;  ///< A row beyond the edge has the word of the last.
  int lanes = 1;    ///< If more, the word is a vector of those of so many rows.

  static Expr wordOf(const Expr& scale, const Expr& isNarrow, const Expr& top) {
    return scale * 65536 + isNarrow * 4096 + top;
  }

  /// The exponent by which a scheme with an admission scales it.
  [[nodiscard]] Expr scale() const { return word >> 16; }
  /// Whether its exponents, but those of zeros, are within `narrowRange` of each other.
  [[nodiscard]] Expr isNarrow() const { return (word >> 12) & 1; }
  /// The exponent field of its largest element.
  [[nodiscard]] Expr top() const { return word & 4095; }

  static constexpr int narrowRange = 86;
};

/// 2^exponent, for an exponent in the type's normal range.
Expr powerOfTwo(Type type, const Expr& exponent, int lanes = 1);

/// The measures of a product's operands, bound to the kernel's arguments. `side` is 0 for A and 1 for B.
class Measures {
 public:
  /// Bits of `needs`: whether a tile of the stripe passed the guard, and whether one did not.
  static constexpr int neededFirst = 1;
  static constexpr int neededByFallback = 2;

  explicit Measures(KgenContext& ctx);

  /// The address of the stripe that has this row.
  [[nodiscard]] Expr stripe(int side, const Expr& row) const;
  [[nodiscard]] Expr word(int side, const Expr& row) const { return stripe(side, row)[row % stripeRows]; }
  /// The worst of the stripe that has this row, as a `float4`: the fewest and the most nonzeros in a row, the least
  /// mean logarithm of those in the row's unit, and the greatest distance from that mean to the row's largest.
  [[nodiscard]] Expr summary(int side, const Expr& row) const {
    return dereference(cast("global float4*", stripe(side, row) + stripeRows));
  }
  /// The worse of two summaries, in each respect.
  [[nodiscard]] Expr worse(const Expr& a, const Expr& b) const;
  [[nodiscard]] Expr needs(int side, const Expr& row) const { return stripe(side, row)[stripeRows + 4]; }
  [[nodiscard]] Expr extent(int side) const { return side == 0 ? ctx_.sizes().m : ctx_.sizes().n; }

  /// A row in each stripe of the group's tile.
  [[nodiscard]] std::vector<Expr> stripesOf(int side, const Corner& corner) const;
  /// Adds bits to the `needs` of all of those.
  void markNeeded(const Corner& corner, const Expr& bits) const;
  [[nodiscard]] std::vector<Row> read(int side, const Axis& rows) const;
  /// Those of 16 rows from a multiple of 16 on, as one vector.
  [[nodiscard]] Row readVector(int side, const Expr& first) const;

 private:
  KgenContext& ctx_;
  Expr base_;
};

}  // namespace kgen
