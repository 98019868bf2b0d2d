#pragma once

#include <optional>

#include "parts/matrix.hpp"
#include "parts/panel.hpp"
#include "parts/schedule.hpp"

namespace kgen {

/// Operand A or B as a walking item reads it: from its panels, or in place.
class WalkedOperand {
 public:
  WalkedOperand(KgenContext& ctx, Role role);

  /// Turns to the register tile that starts at `outer`, in the block of K that starts at `k`.
  void aim(const Expr& outer, const Expr& k);
  /// Whether `at` needs no guard for this part of K.
  [[nodiscard]] Expr isPlain(const Interval& range) const;
  /// The real form of the tile for one value of K.
  [[nodiscard]] Tile at(const Expr& k, bool guarded) const;

 private:
  KgenContext& ctx_;
  Role role_;
  std::optional<Panels> panels_;
  Matrix matrix_{{}, "", 0, 0};
  Axis outer_{0};
  Expr blockBegin_ = 0;
};

/// This group's even share of the register tiles along one axis, by one dimension of the NDRange.
Interval evenShare(KgenContext& ctx, std::string_view name, const Expr& extent, int tile, int dimension);

/// The micro-kernel: sum += a(k) * transpose(b(k)) over a range of K, where `operands` gives those two real tiles.
/// It asks for guarded ones unless `plain` holds.
void multiplyRange(KgenContext& ctx, const Tile& sum, const Interval& range, const Expr& plain,
                   const std::function<std::array<Tile, 2>(const Expr& k, bool guarded)>& operands);

/// Starts to fetch a tile of a matrix that will be needed after the micro-kernel.
void prefetchTile(KgenContext& ctx, const Matrix& matrix, const Corner& corner, Extent tile);

}  // namespace kgen
