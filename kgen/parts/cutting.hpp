#pragma once

#include "parts/matrix.hpp"
#include "parts/ring.hpp"

namespace kgen {

/// An item's share of one operand's steps, on their way from memory into a ring's planes. It is several runs along K,
/// placed so that neighbouring items read neighbouring addresses.
class CutOperand {
 public:
  /// For the group's rows from `origin` on. `side` is 0 for A and 1 for B.
  CutOperand(KgenContext& ctx, const Ring& ring, int side, const Expr& origin, const Expr& item, int items);

  /// Loads a whole step into the item's registers.
  void fetch(const Expr& k) const;
  /// Cuts those into a slot.
  void store(const Expr& slot) const { store(slot, held_); }

  /// The registers of each run.
  using Share = std::vector<std::vector<Expr>>;
  /// Loads a step that may reach beyond K, where it has zeros.
  [[nodiscard]] Share fetchLast(const Expr& k) const;
  void store(const Expr& slot, const Share& share) const;

 private:
  struct Run {
    Expr row;
    Expr depth;
    Expr from;  ///< Its first element in the first step.
  };

  /// The address of a run's element, `k` further along.
  [[nodiscard]] Expr addressOf(const Run& run, const Expr& k) const;

  KgenContext& ctx_;
  const Ring& ring_;
  int side_;
  Matrix source_;
  bool isNarrow_ = isNarrow(source_.view.type);
  /// 16-bit values are only moved, so they stay bits.
  std::string_view register_ = isNarrow_ ? "uint" : "float";
  int length_;
  int valuesPerLoad_;
  std::vector<Run> runs_;
  Share held_;
};

}  // namespace kgen
