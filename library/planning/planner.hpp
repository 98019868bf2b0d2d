#pragma once

#include <optional>

#include "planning/catalog.hpp"
#include "planning/plan.hpp"

namespace kgen {

/// Slices are at least as accurate as FMAs only from about this K on.
inline constexpr std::int64_t leastSlicedDepth = 256;

/// The most workspace that one call may use on this device.
std::int64_t workspaceCap(const Device& device);

/// A strategy that did not work on a device for operands of a type.
struct Rejection {
  Type type;
  Strategy strategy;

  bool operator==(const Rejection&) const = default;
};

struct PlanOptions {
  bool engines = true;
  std::optional<Strategy> strategy{};            ///< Overrides the choice.
  std::optional<std::int64_t> workspaceLimit{};  ///< Lowers the cap.
  std::span<const Rejection> rejected{};
};

/// Turns operations on views into launches. Throws `StrategyError` if no strategy that is allowed can do one.
class Planner {
 public:
  Planner(const Catalog& catalog, const PlanOptions& options);

  void multiply(Product product);

  [[nodiscard]] const Device& device() const { return catalog_.device(); }
  [[nodiscard]] Plan takePlan() { return std::move(plan_); }

 private:
  struct Choice {
    Strategy strategy;
    Sizes block;  ///< The most that one launch takes on.
  };

  [[nodiscard]] std::optional<Choice> choose(const Product& product, Extent gate = {}) const;
  [[nodiscard]] std::optional<Sizes> fitBlock(const Product& product, const Strategy& strategy) const;
  void launchBlock(const Product& product, const Strategy& strategy);

  const Catalog& catalog_;
  PlanOptions options_;
  std::int64_t workspaceLimit_;
  Plan plan_;
};

}  // namespace kgen
