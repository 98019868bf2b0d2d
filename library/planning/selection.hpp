#pragma once

#include <mutex>
#include <optional>

#include "planning/cost.hpp"
#include "planning/tuning.hpp"

namespace kgen {

/// A strategy that did not work on a device for operands of a type.
struct Rejection {
  Type type;
  Strategy strategy;

  bool operator==(const Rejection&) const = default;
};

/// A way to do a product.
struct Choice {
  Strategy strategy;  ///< With the number of parts that the product really has.
  Sizes block;        ///< The most that one launch takes on.
  Estimate estimate;
};

/// The choices for some recent products on one device, since a search takes as long as a small product runs.
class RecentChoices {
 public:
  /// All that a choice depends on, beside the device and its tuning.
  struct Key {
    std::array<std::int64_t, 7> numbers;
    std::array<View, 3> views;
    Batching batching;
    bool engines;
    bool finishes;
    Strategy packedAhead;

    bool operator==(const Key&) const = default;
  };

  [[nodiscard]] std::optional<Choice> find(const Key& key) const;
  void add(const Key& key, const Choice& choice);

 private:
  static constexpr std::size_t slots = 251;
  static std::size_t slotOf(const Key& key);

  mutable std::mutex mutex_;
  std::array<std::optional<std::pair<Key, Choice>>, slots> entries_;
};

struct PlanOptions {
  bool engines = true;
  std::optional<Strategy> strategy{};            ///< Overrides the choice.
  std::optional<std::int64_t> workspaceLimit{};  ///< Replaces the cap.
  bool usesMatvec = true;                        ///< For a product with a side of 1.
  std::span<const Rejection> rejected{};
  const Tuning* tuning = nullptr;
  RecentChoices* recent = nullptr;
  /// Is told of each product, and of all ways to do it: the chosen one, and then the others from best to worst.
  std::function<void(const Product&, const std::vector<Choice>&)> observer{};
};

/// Chooses the strategy for one product with a column-major C.
class Selection {
 public:
  Selection(const Catalog& catalog, const PlanOptions& options, const Product& product, std::int64_t workspaceBytes)
      : catalog_(catalog), options_(options), product_(product), workspaceBytes_(workspaceBytes) {}

  /// Throws `StrategyError` if no strategy that is allowed can do it.
  [[nodiscard]] Choice choose() const;
  /// The fastest strategy that can take the tiles which the guard of this one turns away.
  [[nodiscard]] Strategy fallback(const Strategy& guarded) const;
  /// The strategy as a choice, if it is as safe and accurate as those that `choose` considers.
  [[nodiscard]] std::optional<Choice> admit(const Strategy& strategy) const;

 private:
  [[nodiscard]] Choice chooseAfresh() const;
  /// Improves on `best` with the catalog's FMA strategies or, given the best of those, with its engines.
  void search(std::optional<Choice>& best, const std::optional<Choice>& fma, std::vector<Choice>* all) const;
  [[nodiscard]] std::optional<Choice> cheapestFma(std::vector<Choice>* all) const;
  [[nodiscard]] bool isRejected(const Strategy& strategy) const;
  [[nodiscard]] bool isAllowed(const Strategy& strategy, const std::optional<Choice>& fma) const;
  [[nodiscard]] std::optional<Choice> fit(Candidate candidate, double nanosecondsToBeat) const;

  const Catalog& catalog_;
  const PlanOptions& options_;
  const Product& product_;
  std::int64_t workspaceBytes_;
};

}  // namespace kgen
