#pragma once

#include <optional>

#include "parts/matrix.hpp"
#include "parts/panel.hpp"
#include "parts/schedule.hpp"

namespace kgen {

/// The rows of a matrix that one register tile multiplies, along K.
struct Strip {
  Matrix matrix;
  Axis rows;
  bool padded = false;  ///< If so, it can be read without guards wherever it is needed.
  Expr firstDepth = 0;  ///< The K of the matrix's first column.
};

/// Operand A or B as a walking item reads it: from its panels, or in place.
class WalkedOperand {
 public:
  WalkedOperand(KgenContext& ctx, Role role);

  /// For the register tile that starts at `outer`, in the block of K that starts at `k`.
  [[nodiscard]] Strip strip(const Expr& outer, const Expr& k) const;

 private:
  Type type_;
  int rows_;
  std::optional<Panels> panels_;
  Matrix matrix_{{}, "", 0, 0};
};

/// The micro-kernel: a * transpose(b) over a range of K.
Tile multiplyStrips(KgenContext& ctx, const Strip& a, const Strip& b, const Interval& range);

/// Starts to fetch a tile of a matrix that will be needed after the micro-kernel.
void prefetchTile(KgenContext& ctx, const Matrix& matrix, const Corner& corner, Extent tile);

}  // namespace kgen
