#pragma once

#include <optional>

#include "model/device.hpp"
#include "model/integers.hpp"
#include "planning/plan.hpp"

// How a product is cut up for its launches, and where their temporaries lie in the workspace.
namespace kgen {

KernelSpec specOf(const Product& product, const Strategy& strategy);

/// Whether groups may divide the product's K into parts.
inline bool canDivideDepth(const Product& product, const Strategy& strategy) {
  const auto [m, n, k, batch] = product.sizes;
  return product.batching == Batching::none && product.a.view.isGeneral() && product.b.view.isGeneral() &&
         !(strategy.walks() && strategy.packs()) && m <= largestSize / n;
}

/// The product that the strategy's kernel sees: transposed if it is `flipped`, and for parts of K a batch. Unless that
/// `gathers`, its results lie in the workspace, at an offset that the caller sets.
Product arranged(const Device& device, const Product& product, const Strategy& strategy);

/// The bytes of those results.
std::int64_t partsBytes(const Product& arranged, const Strategy& strategy);

/// Lays out the panels and the scratch of a launch in the workspace, from byte `end` on. Returns their end.
std::int64_t placeWorkspace(const Device& device, Launch& launch, std::int64_t end);

/// The largest block of the product that one launch can take with this much workspace.
std::optional<Sizes> fitBlock(const Device& device, const Product& product, const Strategy& strategy,
                              std::int64_t bytes);

Product blockOf(const Product& whole, std::int64_t row, std::int64_t col, std::int64_t depth, const Sizes& block);

}  // namespace kgen
