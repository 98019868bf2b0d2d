#pragma once

#include <optional>

#include "parts/matrix.hpp"
#include "parts/panel.hpp"
#include "parts/schedule.hpp"

namespace kgen {

/// The panel that a group needs next. Each of the tiles that multiply the one before it fetches a share.
struct NextPanel {
  Expr start;
  Expr tile;
};

/// The rows of a matrix that one register tile multiplies, along K.
struct Strip {
  Matrix matrix;
  Axis rows;
  bool padded = false;  ///< If so, it can be read without guards wherever it is needed.
  Expr firstDepth = 0;  ///< The K of the matrix's first column.
  std::optional<NextPanel> next{};
};

/// Operand A or B as a walking item reads it: from its panels, from its own copy of a block, or in place.
class WalkedOperand {
 public:
  WalkedOperand(KgenContext& ctx, Role role);

  /// Whether the item copies each block of the operand, as `isCopied` says, with `copyBlock`.
  [[nodiscard]] bool copies() const { return copy_.has_value(); }
  void copyBlock(KgenContext& ctx, const Interval& outer, const Interval& depth);

  /// For the register tile that starts at `outer`, in the block of K that starts at `k`.
  [[nodiscard]] Strip strip(const Expr& outer, const Expr& k) const;

 private:
  Type type_;
  int rows_;
  std::optional<Panels> panels_;
  Matrix matrix_{{}, "", 0, 0};
  std::optional<Expr> copy_;
  std::function<Expr(const Expr&)> copiedPanel_;
};

/// The values of both strips at one K, wherever they lie.
std::array<Tile, 2> readStrips(KgenContext& ctx, const Strip& a, const Strip& b, const Expr& k);

/// The micro-kernel: a * transpose(b) over a range of K.
Tile multiplyStrips(KgenContext& ctx, const Strip& a, const Strip& b, const Interval& range);

/// Starts to fetch a tile of a matrix that will be needed after the micro-kernel.
void prefetchTile(KgenContext& ctx, const Matrix& matrix, const Corner& corner, Extent tile, int cacheLevel = 1);

}  // namespace kgen
