#include "planning/selection.hpp"

#include <xxhash.h>

#include <algorithm>
#include <limits>

#include "model/geometry.hpp"
#include "model/scheme.hpp"
#include "model/spec.hpp"
#include "planning/layout.hpp"

namespace kgen {
namespace {

constexpr double forever = std::numeric_limits<double>::infinity();

}  // namespace

std::size_t RecentChoices::slotOf(const Key& key) {
  return XXH3_64bits_withSeed(key.numbers.data(), sizeof key.numbers, XXH3_64bits(key.views.data(), sizeof key.views)) %
         slots;
}

std::optional<Choice> RecentChoices::find(const Key& key) const {
  const std::lock_guard lock(mutex_);
  const auto& entry = entries_[slotOf(key)];
  return entry && entry->first == key ? std::optional(entry->second) : std::nullopt;
}

void RecentChoices::add(const Key& key, const Choice& choice) {
  const std::lock_guard lock(mutex_);
  entries_[slotOf(key)] = {key, choice};
}

std::optional<Choice> Selection::fit(Candidate candidate, double nanosecondsToBeat) const {
  Strategy& strategy = candidate.strategy;
  const Product product = arranged(catalog_.device(), product_, strategy);
  strategy.parts = product_.sizes.batch == 1 ? static_cast<int>(product.sizes.batch) : 1;
  const Estimate cost = estimate(catalog_.device(), product, candidate);
  if (cost.nanoseconds >= nanosecondsToBeat) return std::nullopt;
  const std::optional<Sizes> block =
      fitBlock(catalog_.device(), product, strategy, workspaceBytes_ - partsBytes(product, strategy));
  return block ? std::optional(Choice{strategy, *block, cost}) : std::nullopt;
}

bool Selection::isAllowed(const Strategy& strategy, const std::optional<Choice>& fma) const {
  const Type type = product_.a.view.type;
  if (isRejected(strategy) || !product_.suits(strategy)) return false;
  if (!canRead(strategy, product_.a.kernelView()) || !canRead(strategy, product_.b.kernelView())) return false;
  const bool finishes = product_.last.finish != nullptr;
  if (strategy.takesDots() && (strategy.flips() ? product_.sizes.m : product_.sizes.n) > mostDotsColumns) return false;
  // A GPU's rates with FMA in that loop are known only for layers.
  if (strategy.takesDots() && !strategy.usesEngine()) return finishes || catalog_.device().cpu;
  if (!strategy.usesEngine()) return product_.sizes.k != 0 || (!strategy.packs() && !strategy.flips());
  if (!options_.engines || product_.sizes.k == 0 || !fma) return false;
  const int split = fma->strategy.takesDots() ? fma->strategy.groupDepth() : fma->strategy.split;
  const std::int64_t shorter = ceilDiv(std::int64_t{split} * fma->strategy.parts, strategy.parts);
  return schemeOf(type, strategy).isAccurate(product_.sizes.k / strategy.parts, shorter);
}

void Selection::search(std::optional<Choice>& best, const std::optional<Choice>& fma, std::vector<Choice>* all) const {
  const Device& device = catalog_.device();
  for (Candidate candidate : catalog_.candidates(product_.a.view.type)) {
    if (candidate.strategy.usesEngine() != fma.has_value()) continue;
    for (const int parts : usefulParts(device, product_, candidate)) {
      // Parts that are not gathered take a second launch.
      const bool cannotPay = parts > 1 && all == nullptr && best &&
                             best->estimate.nanoseconds < 2 * device.launchNanoseconds &&
                             !canGather(device, product_.a.view.type, candidate.strategy);
      if (parts == 0 || cannotPay) break;
      candidate.strategy.parts = parts;
      if (!isAllowed(candidate.strategy, fma)) continue;
      const std::optional<Choice> choice =
          fit(candidate, best && all == nullptr ? best->estimate.nanoseconds : forever);
      // Whole steps may leave fewer parts than were asked for.
      if (!choice || (choice->strategy.parts != parts && !isAllowed(choice->strategy, fma))) continue;
      if (all != nullptr) all->push_back(*choice);
      if (!best || choice->estimate.nanoseconds < best->estimate.nanoseconds) best = choice;
    }
  }
}

std::optional<Choice> Selection::cheapestFma(std::vector<Choice>* all) const {
  std::optional<Choice> best;
  search(best, std::nullopt, all);
  return best;
}

std::optional<Choice> Selection::admit(const Strategy& strategy) const {
  const Device& device = catalog_.device();
  const Type type = product_.a.view.type;
  try {
    validate(device, type, strategy);
  } catch (const StrategyError&) {
    return std::nullopt;
  }
  std::optional<Choice> choice = fit({strategy, estimateResources(device, type, strategy)}, forever);
  if (!choice || !isAllowed(choice->strategy, !strategy.usesEngine() ? std::nullopt : cheapestFma(nullptr)))
    return std::nullopt;
  return choice;
}

Choice Selection::choose() const {
  if (options_.recent == nullptr || options_.strategy || options_.observer || !options_.rejected.empty())
    return chooseAfresh();
  const auto& [a, b, c, sizes, alpha, beta, batching, shortfall, isGram, scalars, last, ahead, gathers] = product_;
  const RecentChoices::Key key{{sizes.m, sizes.n, sizes.k, sizes.batch, a.ld, b.ld, workspaceBytes_},
                               {a.kernelView(), b.kernelView(), c.kernelView()},
                               batching,
                               options_.engines,
                               last.finish != nullptr,
                               ahead == nullptr || ahead->widened ? Strategy{} : ahead->strategy.value_or(lastResort)};
  if (const std::optional<Choice> known = options_.recent->find(key)) return *known;
  const Choice choice = chooseAfresh();
  options_.recent->add(key, choice);
  return choice;
}

Choice Selection::chooseAfresh() const {
  const Device& device = catalog_.device();
  const Type type = product_.a.view.type;
  std::optional<Choice> best;
  if (options_.strategy && product_.sizes.k != 0) {
    validate(device, type, *options_.strategy);
    if (!product_.suits(*options_.strategy)) throw StrategyError("a linear layer cannot be 'flipped'");
    best = fit({*options_.strategy, estimateResources(device, type, *options_.strategy)}, forever);
    if (!best) throw StrategyError("the strategy needs more workspace than the cap allows");
  } else if (const Strategy* tuned = options_.tuning == nullptr || product_.last.finish != nullptr
                                         ? nullptr
                                         : options_.tuning->find(product_)) {
    best = admit(*tuned);
  }
  if (best && !options_.observer) return *best;

  std::vector<Choice> ranking;
  std::vector<Choice>* const all = options_.observer ? &ranking : nullptr;
  const std::optional<Choice> fma = cheapestFma(all);
  std::optional<Choice> cheapest = fma;
  if (fma) search(cheapest, fma, all);
  if (!best) best = cheapest;
  if (!best) throw StrategyError("no strategy works on this device");
  if (options_.observer) {
    std::erase_if(ranking, [&](const Choice& other) { return other.strategy == best->strategy; });
    std::ranges::sort(ranking, {}, [](const Choice& choice) { return choice.estimate.nanoseconds; });
    ranking.insert(ranking.begin(), *best);
    options_.observer(product_, ranking);
  }
  return *best;
}

Strategy Selection::fallback(const Strategy& guarded) const {
  const Type type = product_.a.view.type;
  const bool mayUseEngine = schemeOf(type, guarded).admission.has_value();
  const auto rateOf = [&](const Strategy& strategy) { return fmaPerClock(catalog_.device(), type, strategy); };
  // Among equals the first has the largest tile, and so the fewest groups to dismiss.
  const Strategy* best = nullptr;
  for (const auto& [strategy, resources] : catalog_.candidates(type)) {
    const bool takesFlags = guarded.walksOnEngine() ? strategy.caches() && !strategy.flips() : strategy.isTiled();
    const bool suits = strategy.usesEngine() ? mayUseEngine && strategy.scheme == SchemeName::usual : takesFlags;
    const Extent tile = strategy.walks() ? strategy.item : strategy.group;
    if (suits && guarded.group.rows % tile.rows == 0 && guarded.group.cols % tile.cols == 0 && !isRejected(strategy) &&
        (best == nullptr || rateOf(strategy) > rateOf(*best))) {
      best = &strategy;
    }
  }
  if (best == nullptr) throw StrategyError("no strategy is left for the tiles that a guard turns away");
  return *best;
}

bool Selection::isRejected(const Strategy& strategy) const {
  return !options_.rejected.empty() &&
         std::ranges::contains(options_.rejected, Rejection{product_.a.view.type, canonical(strategy)});
}

}  // namespace kgen
