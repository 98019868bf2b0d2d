#pragma once

#include "parts/matrix.hpp"

namespace kgen {

/// Declares all of a kernel's local memory, as scalars of the type that it computes in.
Expr declarePool(KgenContext& ctx, int bytes);

/// Whether items take the rows of C in turn rather than in runs, so that they store to neighbouring
/// addresses where they cannot store vectors. A's rows are then staged in the order in which items read them.
bool dealsRows(const KgenContext& ctx);

/// One operand's way through buffers in local memory. The group's items share each copy so that neighbouring
/// items read neighbouring addresses.
class StagedOperand {
 public:
  /// Stages the group's rows of `source` from `origin` on, in the buffers of A (side 0) or B.
  StagedOperand(KgenContext& ctx, Matrix source, Expr origin, int side, const Expr& item, const Expr& pool,
                bool dealt = false);

  /// Loads this item's share of the tile at `k` into registers, for `store`.
  [[nodiscard]] Tile fetch(std::string_view name, const Expr& k) const;
  void store(const Expr& buffer, const Tile& share) const;
  /// Starts one of `pieces` parts of that copy asynchronously, which needs no registers.
  void startCopy(const Expr& buffer, const Expr& k, int piece, int pieces) const;

  [[nodiscard]] Tile read(std::string_view name, const Expr& buffer, const Axis& outer, const Axis& depth) const;

 private:
  [[nodiscard]] Matrix staged(const Expr& buffer) const;

  KgenContext& ctx_;
  Matrix source_;
  Expr origin_;
  int widest_;
  bool conjugate_;  ///< Applied as the staged tile is read.
  Matrix first_{{}, "local", 0, 0};
  int bufferElements_ = 0;
  Expr copies_ = 1;  ///< Whether this item has a share.
  Axis outer_{0};
  Axis stagedOuter_{0};
  Axis depth_{0};
};

}  // namespace kgen
