#include "parts/ring_sums.hpp"

#include "parts/columns.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/gather.hpp"
#include "parts/measures.hpp"
#include "parts/multiply.hpp"
#include "parts/plain_product.hpp"

namespace kgen {

RingSums::RingSums(KgenContext& ctx, const Ring& ring, Expr item, Corner team)
    : ctx_(ctx), ring_(ring), item_(std::move(item)), team_(std::move(team)), instruction_(instructionOf(ctx)) {}

Tile RingSums::zeros(std::string_view name) const {
  return Tile::zeros(ctx_, name, computedAs(scheme_.plane),
                     instruction_.laneSums({strategy_.item.rows * scheme_.parts, strategy_.item.cols}), 1);
}

void RingSums::forEachInstruction(Round round, const std::function<void(Scheme::Pair, int depth)>& body) const {
  for (const Scheme::Pair pair : round) {
    for (int depth = 0; depth < strategy_.depth * scheme_.parts; depth += instruction_.depth) body(pair, depth);
  }
}

/// The engine truncates as it adds, so only one step's terms are summed there. Long sums round to nearest, here.
void RingSums::addOutside(const Tile& partial) const {
  if (!scheme_.sumsOutside) return;
  add(ctx_, sum_, partial);
  if (leastSumLog_ != 0)
    ctx_.assign(running_, running_ + call("fabs", {sum_.scalar(0, 0)}) +
                              call("fabs", {sum_.scalar(sum_.rows() - 1, sum_.cols() - 1)}));
}

void RingSums::multiply(const Expr& slot) const {
  const Axis rows{team_.row, strategy_.item.rows * scheme_.parts};
  const Axis cols{team_.col, strategy_.item.cols * instruction_.warpLanes / instruction_.lanes};
  for (const Round round : scheme_.rounds()) {
    ctx_.block("", [&] {
      const Tile partial = scheme_.sumsOutside ? zeros("partial") : sum_;
      forEachInstruction(round, [&](Scheme::Pair pair, int depth) {
        ctx_.block("", [&] {
          const Tile a = ring_.readFragments(slot, 0, pair.ofA, rows, depth, item_);
          spelling_.multiplyAdd(partial, a, ring_.readFragments(slot, 1, pair.ofB, cols, depth, item_));
        });
      });
      addOutside(partial);
    });
  }
}

void RingSums::startRound(const Expr& slot, Round round) const {
  std::vector<std::array<Window, 2>> operands;
  forEachInstruction(round, [&](Scheme::Pair pair, int depth) {
    operands.push_back(
        {ring_.window(slot, 0, pair.ofA, team_.row, depth), ring_.window(slot, 1, pair.ofB, team_.col, depth)});
  });
  spelling_.startProducts(inEngine_, operands, !scheme_.sumsOutside);
}

void RingSums::start(const Expr& slot) const {
  if (instruction_.isAsynchronous()) startRound(slot, scheme_.rounds().front());
}

void RingSums::finish(const Expr& slot, const KgenContext::Body& released) const {
  if (!instruction_.isAsynchronous()) {
    multiply(slot);
    return released();
  }
  const std::vector<Round> rounds = scheme_.rounds();
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    if (i > 0) startRound(slot, rounds[i]);
    spelling_.awaitProducts(inEngine_, 0);
    if (i + 1 == rounds.size()) released();
    addOutside(inEngine_);
  }
}

void RingSums::storeReduced(const Corner& corner, const Expr& pass) const {
  int run = 0;
  forEachVector({sum_.rows(), sum_.cols()}, reducedRun, [&](int first, int col) {
    const Tile some(sum_.type(), {reducedRun, 1}, 1,
                    [&](int row, int /*col*/) { return sum_.scalar(first + row, col); });
    ctx_.assign(reducedSums(ctx_, corner, pass, run++, item_), scheme_.reduce(ctx_, some, pass));
  });
}

void RingSums::finishOrTurnAway(const Corner& corner, const Tile& elements, const Axis& rows, const Axis& cols) const {
  const std::optional<Measures> measures = scheme_.measures ? std::optional<Measures>(ctx_) : std::nullopt;
  const std::vector<Row> ofRows = measures ? measures->read(0, rows) : std::vector<Row>();
  const Expr distrusted = scheme_.finish(ctx_, elements, ofRows, measures ? measures->read(1, cols) : ofRows);
  const Expr flagged = ctx_.variable("int", "flagged", distrusted);
  if (leastSumLog_ != 0) {
    // Where neighbouring terms cancel, FMA's sums stay small and so does its error.
    const Expr logOfTerm = measures->summary(0, corner.row).member("z") + measures->summary(1, corner.col).member("z");
    const Expr exponent = ctx_.integer(
        "exponent", cast("int", logOfTerm) + (2 * static_cast<int>(scheme_.admission->bits) + leastSumLog_));
    const Expr samples = 2 * ceilDiv(ctx_.sizes().k, strategy_.depth);
    // A stripe of zeros has a huge logarithm.
    ctx_.assign(flagged, exponent > 100 || running_ >= samples * powerOfTwo(Type::f32, exponent));
  }
  spelling_.vote(flagged, items_);
  if (leastSumLog_ != 0) ctx_.assign(flagged, !flagged);
  ctx_.ifThen(equal(item_, 0) && flagged, [&] {
    ctx_.assign(tileFlag(ctx_, Role::scratch, corner, strategy_.group), 1);
    if (scheme_.admission) measures->markNeeded(corner, Measures::neededByFallback);
  });
  spelling_.converge();
  ctx_.jumpIf(flagged, "continue");
}

void RingSums::store(const Corner& corner, const Expr& pass) const {
  if (scheme_.passes > 1) return storeReduced(corner, pass);
  const KernelSpec& spec = ctx_.spec();
  const Axis cols = sumColumns(ctx_, item_, corner.col + team_.col);
  int next = 0;
  const Tile elements(computedAs(spec.a.type), {sum_.rows() / scheme_.parts, sum_.cols()}, 1,
                      [&](int /*row*/, int col) { return sum_.scalar(next++ % sum_.rows(), col); });
  const bool finishesAlone = scheme_.isGuarded() && !hasFallback(spec.a.type, strategy_);
  const auto rowsInRuns = [&](int run) {
    return lengthenRuns(ctx_, elements, item_, run).shifted(team_.row / scheme_.parts);
  };
  if (finishesAlone) {
    const Expr flagged = ctx_.variable("int", "flagged", scheme_.finish(ctx_, elements, {}, {}));
    spelling_.vote(flagged, items_);
    ctx_.ifThen(flagged,
                [&] { multiplyPlainly(ctx_, elements, corner, rowsInRuns(1), cols.shifted(-corner.col), items_); });
  }
  gatherParts(ctx_, elements, {item_, items_});
  const int run = spec.c.aligned && isNarrow(spec.a.type) && !strategy_.storesColumns() ? spec.c.alignedElements() : 1;
  const Axis rows = rowsInRuns(run).shifted(corner.row);
  if (hasFallback(spec.a.type, strategy_)) finishOrTurnAway(corner, elements, rows, cols);
  if (strategy_.storesColumns()) {
    updateByColumns(ctx_, items_, corner, rows, cols, elements);
  } else {
    update(ctx_, bindOperand(ctx_, Role::c), rows, cols, elements, ctx_.scalar(Field::alpha), ctx_.scalar(Field::beta));
  }
  spelling_.converge();
}

}  // namespace kgen
