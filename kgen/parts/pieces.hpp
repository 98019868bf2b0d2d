#pragma once

#include "model/panels.hpp"
#include "parts/matrix.hpp"

namespace kgen {

/// Takes a CPU's item through a block of an operand, piece by piece in the order of memory. Each piece is copied, so
/// that it can be read as vectors whatever the operand's layout. Beyond the operand's edges it has zeros.
class OperandPieces {
 public:
  /// A piece's sides divide those of `unit`. Its vectors run along K, or else across.
  OperandPieces(KgenContext& ctx, const Matrix& source, Extent unit, bool vectorsAlongK);

  /// Runs `body` with the first row and the first K of each piece.
  void forEach(const Interval& outer, const Interval& depth,
               const std::function<void(const Expr& row, const Expr& k)>& body) const;
  /// 16 values from this place in the piece on, as a row.
  [[nodiscard]] Tile read(const Expr& row, const Expr& k) const;

  const Extent extent;

 private:
  KgenContext& ctx_;
  Matrix source_;
  bool vectorsAlongK_;
  Type type_ = computedAs(source_.view.type);
  Expr copy_;
};

}  // namespace kgen
