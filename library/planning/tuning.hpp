#pragma once

#include <compare>
#include <map>
#include <optional>

#include "planning/plan.hpp"

namespace kgen {

/// A GEMM with a column-major C, as tuning tells one from another.
struct Shape {
  Type type;
  bool transposedA;
  bool transposedB;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  std::int64_t batch;

  auto operator<=>(const Shape&) const = default;  // NOLINT(modernize-use-nullptr)
};

inline std::optional<Shape> shapeOf(const Product& product) {
  const auto& [a, b, c, sizes, alpha, beta, batching, shortfall, isGram, scalars, last, ahead, gathers] = product;
  if (!a.view.isGeneral() || !b.view.isGeneral() || !c.view.isGeneral()) return std::nullopt;
  return Shape{a.view.type, a.view.rowMajor, !b.view.rowMajor, sizes.m, sizes.n, sizes.k, sizes.batch};
}

/// The strategies that were measured to be best on one device.
struct Tuning {
  [[nodiscard]] const Strategy* find(const Product& product) const {
    const std::optional<Shape> shape = strategies.empty() ? std::nullopt : shapeOf(product);
    const auto found = shape ? strategies.find(*shape) : strategies.end();
    return found == strategies.end() ? nullptr : &found->second;
  }

  std::map<Shape, Strategy> strategies;
};

}  // namespace kgen
