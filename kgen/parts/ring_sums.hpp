#pragma once

#include "model/scheme.hpp"
#include "parts/ring.hpp"

namespace kgen {

/// An item's sums for one tile of C: how a ring's slots are multiplied into them, and how they are guarded and stored.
/// Rows and depths here are those of the real form.
class RingSums {
 public:
  /// Declares zeros. `team` is where the item's team has its tile in the group's.
  RingSums(KgenContext& ctx, const Ring& ring, Expr item, Corner team);

  /// Adds the products of a slot, on an engine that is not asynchronous.
  void multiply(const Expr& slot) const;
  /// The same on any, in two halves between which an asynchronous engine works. `released` runs when it has read the
  /// slot.
  void start(const Expr& slot) const;
  void finish(const Expr& slot, const KgenContext::Body& released = [] {}) const;
  /// In place of `finish`, for sums that stay in the engine: waits until only so many slots are unfinished.
  void await(int pending) const { spelling_.awaitProducts(sum_, pending); }

  /// It may `continue` the loop over tiles, if the scheme's guard turns this one away.
  void store(const Corner& corner, const Expr& pass) const;

 private:
  using Round = std::span<const Scheme::Pair>;

  [[nodiscard]] Tile zeros(std::string_view name) const;
  void forEachInstruction(Round round, const std::function<void(Scheme::Pair, int depth)>& body) const;
  void startRound(const Expr& slot, Round round) const;
  void addOutside(const Tile& partial) const;
  void storeReduced(const Corner& corner, const Expr& pass) const;
  void finishOrTurnAway(const Corner& corner, const Tile& elements, const Axis& rows, const Axis& cols) const;

  KgenContext& ctx_;
  const Ring& ring_;
  Expr item_;
  Corner team_;
  const Strategy& strategy_ = ctx_.spec().strategy;
  const Instruction& instruction_;
  const Scheme& scheme_ = schemeOf(ctx_.spec().a.type, strategy_);
  Spelling& spelling_ = ctx_.spelling();
  int leastSumLog_ = scheme_.admission ? scheme_.admission->leastSumLog : 0;
  int items_ = strategy_.subgroups() * instruction_.lanes;
  Tile sum_ = zeros("sum");
  /// What an asynchronous engine adds to.
  Tile inEngine_ = scheme_.sumsOutside && instruction_.isAsynchronous() ? zeros("partial") : sum_;
  /// The magnitudes of two of the sums, added up over the steps.
  Expr running_ = leastSumLog_ != 0 ? ctx_.variable("float", "running", 0) : 0;
};

}  // namespace kgen
