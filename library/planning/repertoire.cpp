#include "planning/repertoire.hpp"

#include <cmath>
#include <random>

#include "model/spec.hpp"
#include "planning/layout.hpp"
#include "planning/routines.hpp"

namespace kgen {
namespace {

/// A strategy that is within this factor of the best for one shape may be the best for a shape beside it.
constexpr double nearBest = 1.2;
constexpr int samplesForEachVariant = 400;

class CallSampler {
 public:
  explicit CallSampler(const Call& routine) : routine_(routine) {}

  [[nodiscard]] int variants() const {
    int count = 1;
    for (const Formal& formal : routine_.traits().signature) {
      if (formal.kind == Formal::Kind::option) count *= static_cast<int>(optionFor(formal.what).letters.size());
    }
    return count;
  }

  Call next() {
    Call call = routine_;
    do {
      for (const Formal& formal : call.traits().signature) {
        if (formal.kind == Formal::Kind::option)
          call.setOption(formal.what, below(optionFor(formal.what).letters.size()));
      }
    } while (!call.hasValidTranspose());
    chooseSizes(call);
    call.alpha = below(16) == 0 ? 0 : 2;
    if (call.routine == Routine::gemm || call.routine == Routine::axpy) {
      call.batching = below(2) == 0 ? Batching::none : static_cast<Batching>(1 + below(3));
      if (call.batching != Batching::none) call.batch = size(std::log2(offsets_.size()));
      if (call.batching == Batching::scaled) call.scalars = scalars_.data();
    }
    const StoredOperands stored = storedOperands(call);
    for (std::size_t slot = 0; slot < stored.size(); ++slot) {
      if (!stored[slot]) continue;
      const std::size_t ld = roundUp(stored[slot]->contiguous(), std::size_t{below(4) == 0 ? 1U : 16U});
      call.operands[slot] = {.ld = ld,
                             .stride = below(4) == 0 ? 0 : ld * stored[slot]->strided(),
                             .offsets = offsets_.data(),
                             .increment = 1 + below(2),
                             .writeOnly = !stored[slot]->read && below(8) == 0};
    }
    return call;
  }

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }

  std::size_t size(double bits) {
    return static_cast<std::size_t>(std::exp2(std::uniform_real_distribution<double>(0, bits)(random_)));
  }

  /// The sides are all middling, all large, or short but for one.
  void chooseSizes(Call& call) {
    const int kind = below(4);
    for (std::size_t* side : {&call.m, &call.n, &call.k})
      *side = kind == 0 ? size(7) : kind == 1 ? 256 + size(14) : size(13);
    if (kind == 0)
      *std::array{&call.m, &call.n, &call.k}.at(below(3)) = size(call.isSolve() && call.level() == 3 ? 14 : 19);
    if (call.level() == 1) call.n = size(26);
    call.below = call.has(Takes::below) ? size(11) : 0;
    call.above = call.has(Takes::above) ? size(11) : 0;
    if (!call.hasImage()) return;
    const std::size_t side = size(8);
    const std::size_t taps = 1 + 2 * below(2);
    call.n = size(10);
    call.convolution = {call.convolution.mode,
                        size(10),
                        {side, taps, taps / 2},
                        {side, taps, taps / 2},
                        call.has(Takes::images) ? size(5) : 1};
  }

  const Call& routine_;
  std::minstd_rand random_{1};
  std::array<std::size_t, 64> offsets_{};
  std::vector<Scalars> scalars_{offsets_.size(), {2, 0}};
};

}  // namespace

std::vector<KernelSpec> repertoireOf(const Catalog& catalog, const PlanOptions& options, const Call& routine,
                                     const PlanVisitor& visit) {
  std::vector<KernelSpec> specs;
  const auto note = [&](const std::function<void(Planner&)>& describe, const PlanOptions& used,
                        const PlanOptions& shown) {
    Planner planner(catalog, used);
    try {
      describe(planner);
    } catch (const StrategyError&) {
      return;  // The device refuses such a call.
    }
    const std::size_t known = specs.size();
    for (const Launch& launch : planner.takePlan().launches) {
      if (!std::ranges::contains(specs, launch.spec)) specs.push_back(launch.spec);
    }
    if (visit && specs.size() > known) visit(describe, shown);
  };
  PlanOptions observed = options;
  observed.observer = [&](const Product& product, const std::vector<Choice>& ranking) {
    for (const Choice& other : std::span(ranking).subspan(1)) {
      if (other.estimate.nanoseconds > nearBest * ranking.front().estimate.nanoseconds) break;
      PlanOptions forced = options;
      forced.strategy = other.strategy;
      note([&](Planner& planner) { planner.multiply(product); }, forced, forced);
    }
  };
  CallSampler sampler(routine);
  for (int i = 0; i < samplesForEachVariant * sampler.variants(); ++i) {
    const Call call = sampler.next();
    note([&](Planner& planner) { plan(planner, call); }, observed, options);
  }
  return specs;
}

}  // namespace kgen
