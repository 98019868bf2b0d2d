#pragma once

#include "parts/matrix.hpp"
#include "parts/panel.hpp"
#include "parts/schedule.hpp"

namespace kgen {

/// Slots in local memory, each with a tile of A and then one of B, and the copies that fill them.
/// Addresses are PTX's 32-bit shared addresses. `side` is 0 for A and 1 for B.
class Ring {
 public:
  explicit Ring(KgenContext& ctx);

  /// Every item starts its share of the copy of one step's panels, with `cp.async`.
  void copyShare(const Expr& slot, const Corner& corner, const Expr& k, const Expr& item, int items) const;

  /// A lane's operands for `mma.sync`: 16 values of K, from `k` on, for some rows (or columns).
  [[nodiscard]] Tile readFragments(const Expr& slot, int side, int slice, const Axis& outer, int k,
                                   const Expr& lane) const;

  // With bulk copies, each slot has a barrier that says it is full and one that says it is empty again.
  void initialiseBarriers(const Expr& item, int consumerWarps) const;
  /// Describes the operands to the tensor copy engine. The loading warp runs it once.
  void prepareTensorMaps(const Expr& lane);
  /// One item waits until the slot is empty and starts the copies that fill it.
  void fill(const Expr& slot, const Expr& phase, const Corner& corner, const Expr& k) const;
  void awaitFull(const Expr& slot, const Expr& phase) const;
  /// One item of each consuming warp runs it.
  void release(const Expr& slot) const;

  /// Tells `wgmma` where 16 values of K, from `k` on, lie for the rows (or columns) from `outer` on.
  [[nodiscard]] Expr descriptor(const Expr& slot, int side, int slice, const Expr& outer, int k) const;

 private:
  [[nodiscard]] Expr address(const Expr& slot, int side) const;
  [[nodiscard]] int bytes(int side) const { return side == 0 ? bytesOfA_ : slotBytes_ - bytesOfA_; }
  [[nodiscard]] const Panels& panels(int side) const { return side == 0 ? panels_.front() : panels_.back(); }
  /// Bytes from the start of a packed tile to the run that holds this row (or column) and K.
  [[nodiscard]] Expr packedOffset(int side, int slice, const Expr& outer, const Expr& k) const;
  [[nodiscard]] Expr fullBarrier(const Expr& slot) const;
  [[nodiscard]] Expr emptyBarrier(const Expr& slot) const;
  void await(const Expr& barrier, const Expr& phase) const;
  void describeTensor(const Expr& map, const Matrix& operand, int outer) const;
  void copyTensor(const Expr& slot, int side, const Expr& outer, const Expr& k) const;

  KgenContext& ctx_;
  const Strategy& strategy_;
  int bytesOfA_;
  int slotBytes_;
  Expr pointer_ = 0;
  Expr address_ = 0;
  Expr maps_ = 0;
  std::vector<Panels> panels_;
};

}  // namespace kgen
