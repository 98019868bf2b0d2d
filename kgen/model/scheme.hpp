#pragma once

#include <optional>
#include <vector>

#include "model/strategy.hpp"
#include "model/type.hpp"

namespace kgen {

class Expr;
class KgenContext;
class Tile;

/// How the product of two elements is made of smaller ones that are exact. An element becomes several planes.
struct Scheme {
  struct Pair {
    int ofA;
    int ofB;
  };

  Type plane;  ///< The type that is multiplied.
  int planes = 1;
  std::vector<Pair> pairs{{0, 0}};  ///< The products of planes, in the order in which they are added.
  int parts = 1;                    ///< Two if a complex product takes its real form, with twice the rows and depth.
  /// Engines truncate as they add. If set, an engine sums one step only, and the long sum rounds to nearest outside it.
  bool sumsOutside = false;
  /// Stores 16 bytes of each plane, `stride` scalars apart, from a column of values.
  void (*storePlanes)(KgenContext& ctx, const Expr& address, int stride, const Tile& values) = nullptr;
  /// The guard, if there is one: whether a lane's sums cannot be trusted. Their tile then goes to the FMA kernel.
  Expr (*distrusts)(KgenContext& ctx, const Tile& sum) = nullptr;
  /// Whether it is at least as accurate as the FMA strategy that would run instead. `k` is that of one part, and
  /// `fmaSplit` is how many times shorter that strategy's sums are, which makes them more accurate.
  bool (*isAccurate)(std::int64_t k, std::int64_t fmaSplit) = [](std::int64_t, std::int64_t) { return true; };

  [[nodiscard]] bool isGuarded() const { return distrusts != nullptr; }
};

// `schemes/table.cpp` defines these.
std::optional<SchemeName> findScheme(std::string_view word);
std::string_view nameOf(SchemeName name);
/// Those that an engine can use for this type.
std::vector<SchemeName> schemesFor(Type type);
/// Throws `StrategyError` if the strategy names a scheme that does not serve the type.
const Scheme& schemeOf(Type type, const Strategy& strategy);

}  // namespace kgen
