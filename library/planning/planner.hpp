#pragma once

#include <optional>

#include "planning/catalog.hpp"
#include "planning/plan.hpp"

namespace kgen {

/// Whether slices are at least as accurate as the FMA strategy that would run instead. A split of K makes its sums
/// shorter, and so more accurate.
constexpr bool slicesAreAccurate(std::int64_t k, int fmaSplit) {
  return fmaSplit == 1 ? k >= 256 : fmaSplit <= 4 && k >= 2048;
}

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

  /// For a product whose B is its C, transposed. Returns false, having planned nothing, if it is too large.
  [[nodiscard]] bool multiplyInPlace(const Product& product);

  /// Its group tile's columns are the most unknowns that `solve` can take.
  [[nodiscard]] Strategy chooseSolver(Type type, std::int64_t rightHandSides) const;
  /// Replaces C with the X for which X * transpose(B) = alpha * C.
  void solve(const Product& system, const Strategy& solver) { launch(Generator::solve, system, solver); }

  /// Adds a launch that follows no strategy.
  void add(const Launch& next) { plan_.launches.push_back(next); }
  /// A vector at the start of the workspace, which lasts until the next one is asked for.
  [[nodiscard]] Operand temporary(Type type, std::int64_t count);

  [[nodiscard]] std::int64_t workspaceLimit() const { return workspaceLimit_; }
  [[nodiscard]] bool hasWorkspace() const { return workspaceLimit_ > 0; }

  [[nodiscard]] const Device& device() const { return catalog_.device(); }
  [[nodiscard]] Plan takePlan() { return std::move(plan_); }

 private:
  struct Choice {
    Strategy strategy;
    Sizes block;  ///< The most that one launch takes on.
  };

  [[nodiscard]] bool isRejected(Type type, const Strategy& strategy) const;
  [[nodiscard]] std::optional<Choice> cheapest(const Product& product, Extent gate = {}) const;
  [[nodiscard]] Choice choose(const Product& product) const;
  [[nodiscard]] std::optional<Sizes> fitBlock(const Product& product, const Strategy& strategy) const;
  /// Adds the launch, after its packing and before its fall-back.
  void launch(Generator generator, const Product& product, const Strategy& strategy);

  const Catalog& catalog_;
  PlanOptions options_;
  std::int64_t workspaceLimit_;
  std::int64_t reservedBytes_ = 0;  ///< At the start of the workspace, for a copy that outlives one launch.
  Plan plan_;
};

}  // namespace kgen
