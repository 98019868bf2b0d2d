#pragma once

#include "planning/builder.hpp"
#include "planning/selection.hpp"

namespace kgen {

/// The most workspace that one call may use on this device.
std::int64_t workspaceCap(const Device& device);

/// Turns operations on views into launches. Throws `StrategyError` if no strategy that is allowed can do one.
class Planner : public PlanBuilder {
 public:
  Planner(const Catalog& catalog, const PlanOptions& options);

  void multiply(Product product);
  /// Products into one C, of which all but the first have a beta of 1.
  void addUp(std::span<const Product> terms);
  /// For a product with a column-major C. It and the planner must outlive the selection.
  [[nodiscard]] Selection selection(const Product& product) const;
  /// What such a product would take by the cost model, or infinity if no strategy that is allowed can do it.
  [[nodiscard]] double nanosecondsFor(const Product& product) const;

  /// Sets a matrix to a multiple of another.
  void copy(const Operand& from, const Operand& to, std::int64_t rows, std::int64_t cols, Scalar alpha = 1);

  /// For a product whose B is its C, transposed. Returns false, having planned nothing, if it is too large.
  [[nodiscard]] bool multiplyInPlace(const Product& product);

  /// Measures and packs A for products like this one, into a buffer of the bytes that it asks for. If the best way to
  /// do them reads A in place, it plans nothing and gives no strategy.
  [[nodiscard]] PackedAhead packAhead(Product product, const std::function<cl_mem(std::int64_t bytes)>& allocate);

  /// Its group tile's columns are the most unknowns that one launch can take. None may be left that works.
  [[nodiscard]] const Strategy* chooseSolver(const View& x, std::int64_t unknowns, std::int64_t rightHandSides) const;
  [[nodiscard]] bool isStrategyForced() const { return options_.strategy.has_value(); }

  /// Adds the launch as it is, after its packing and before its fall-back.
  void launch(Generator generator, const Product& product, const Strategy& strategy);

 private:
  /// As `addUp`, with the partial sums in the workspace, for a C that is too narrow for them or may not be read.
  void addUpAside(std::span<const Product> terms);
  void addAs(Generator generator, const Launch& launch);
  void launchBlocks(const Product& product, const Strategy& strategy, const Sizes& block);
  const Catalog& catalog_;
  PlanOptions options_;
};

}  // namespace kgen
