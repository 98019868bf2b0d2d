#pragma once

#include "model/local_memory.hpp"
#include "parts/panel.hpp"
#include "parts/schedule.hpp"
#include "vendors/spelling.hpp"

namespace kgen {

/// Slots in local memory, each with a tile of A and then one of B, and the copies that fill them.
/// `side` is 0 for A and 1 for B.
class Ring {
 public:
  explicit Ring(KgenContext& ctx);

  /// Every item starts its share of the copy of one step's panels.
  void copyShare(const Expr& slot, const Corner& corner, const Expr& k, const Expr& item, int items) const;
  /// A lane's operands for one instruction's values of K, from `k` on, for some rows (or columns).
  [[nodiscard]] Tile readFragments(const Expr& slot, int side, int plane, const Axis& outer, int k,
                                   const Expr& lane) const;

  // For an asynchronous engine, each slot has a signal that says it is full and one that says it is empty again.
  void initialiseSignals(const Expr& item, int consumerWarps) const;
  /// The loading warp runs it once, before any `fill`.
  void prepareToFill(const Expr& lane) const;
  /// One item waits until the slot is empty and starts the copies that fill it.
  void fill(const Expr& slot, const Expr& phase, const Corner& corner, const Expr& k) const;
  void awaitFull(const Expr& slot, const Expr& phase) const { spelling_.await(fullSignal(slot), phase); }
  /// One item of each consuming warp runs it.
  void release(const Expr& slot) const { spelling_.arrive(emptySignal(slot)); }
  /// Where one instruction's values of K, from `k` on, lie for the rows (or columns) from `outer` on.
  [[nodiscard]] Window window(const Expr& slot, int side, int plane, const Expr& outer, int k) const;

  /// The same copy in two halves, with this item's share in registers between them.
  [[nodiscard]] std::vector<Expr> fetchShare(const Corner& corner, const Expr& k, const Expr& item, int items) const;
  void storeShare(const Expr& slot, std::span<const Expr> share, const Expr& item, int items) const;

  /// Where this row (or column) and K lie in a slot's first plane.
  [[nodiscard]] Expr pointer(const Expr& slot, int side, const Expr& outer, const Expr& k) const;
  [[nodiscard]] const PanelLayout& layoutOf(int side) const { return layouts_.at(side); }

 private:
  [[nodiscard]] Expr address(const Expr& slot, int side) const {
    return address_ + slot * layout_.slotBytes() + layout_.start(side);
  }
  /// Bytes from the start of a packed tile to this row (or column) and K.
  [[nodiscard]] Expr packedOffset(int side, int plane, const Expr& outer, const Expr& k) const;
  [[nodiscard]] Expr fullSignal(const Expr& slot) const {
    return address_ + layout_.signalsStart() + slot * signalBytes;
  }
  [[nodiscard]] Expr emptySignal(const Expr& slot) const { return fullSignal(slot + strategy_.stages); }
  [[nodiscard]] bool liesAlongK(int side) const { return (side == 0 ? ctx_.spec().a : ctx_.spec().b).rowMajor; }

  KgenContext& ctx_;
  Spelling& spelling_ = ctx_.spelling();
  const Strategy& strategy_ = ctx_.spec().strategy;
  const LocalMemory layout_{ctx_.spec().a.type, strategy_};
  const std::array<PanelLayout, 2> layouts_{{{ctx_.spec(), Role::a}, {ctx_.spec(), Role::b}}};
  Expr address_ = 0;
  std::vector<Panels> panels_;
};

}  // namespace kgen
