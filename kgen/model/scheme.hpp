#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/strategy.hpp"
#include "model/type.hpp"

namespace kgen {

class Expr;
class KgenContext;
class Tile;
struct Row;

/// The sums that `Scheme::reduce` takes at once.
inline constexpr int reducedRun = 8;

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
  /// If set, the last pair is summed by itself, so that a term which dwarfs the others is not truncated.
  bool lastPairApart = false;
  /// Planes that are multiplied one pair at a time, each over all of K. If there are several, each pass leaves a byte
  /// for each element of C, and another kernel rebuilds C from those.
  int passes = 1;
  std::int64_t mostDepth = std::int64_t{1} << 29;  ///< Of one launch.

  /// A guard that judges each tile beforehand, from what was measured of its rows and columns.
  struct Admission {
    bool byNorm;  ///< Whether a row's unit is its 2-norm, or else its largest magnitude.
    double bits;  ///< Each row is scaled by a power of two that brings its unit just under 2^bits.
    /// The base-2 logarithm, in those units, that |A||B| must be shown to reach: as it is if `byNorm`, else over the
    /// square root of its number of terms.
    float leastLog;
    int exactIntegerBits = 0;  ///< If not 0, a row of integers with more bits is turned away.
    /// If not 0, a tile is turned away afterwards unless some running sum is 2^this times the size of a term.
    int leastSumLog = 0;
    bool samples = false;  ///< For a scheme that has no running sums: short ones are sampled beforehand.
  };
  std::optional<Admission> admission{};

  bool measures = true;  ///< Whether its guard needs the measures of the rows.

  /// Stores each plane or pass, `stride` scalars apart. `values` has a column of values along K. That is either one
  /// column which gives up to 16 bytes, or 16 columns which give a word each.
  void (*storePlanes)(KgenContext& ctx, const Expr& address, const Expr& stride, const Tile& values,
                      const Row& row) = nullptr;
  /// Turns a lane's sums into elements of the product, in place. Gives whether they cannot be trusted after all.
  Expr (*finish)(KgenContext& ctx, const Tile& sum, std::span<const Row> rows, std::span<const Row> cols) = nullptr;
  /// With several passes: a vector of one pass's sums as a byte each, and eight sums for `finish` from those of all
  /// passes.
  Expr (*reduce)(KgenContext& ctx, const Tile& sums, const Expr& pass) = nullptr;
  Tile (*rebuild)(KgenContext& ctx, std::span<const Expr> reduced) = nullptr;
  /// Whether it is at least as accurate as the FMA strategy that would run instead. `k` is that of one part, and
  /// `fmaSplit` is how many times shorter that strategy's sums are, which makes them more accurate.
  bool (*isAccurate)(std::int64_t k, std::int64_t fmaSplit) = [](std::int64_t, std::int64_t) { return true; };

  /// If so, the tiles that it turns away go to a fallback.
  [[nodiscard]] bool isGuarded() const { return finish != nullptr; }
  [[nodiscard]] bool isMeasured() const { return isGuarded() && measures; }
  /// The runs of pairs that an engine sums together.
  [[nodiscard]] std::vector<std::span<const Pair>> rounds() const {
    const std::span all(pairs);
    return lastPairApart ? std::vector{all.first(all.size() - 1), all.last(1)}
                         : std::vector<std::span<const Pair>>{all};
  }
  /// The products of planes that make one product of elements.
  [[nodiscard]] int products(Type type) const {
    const int ofParts = passes > 1 ? 1 : partsOf(type) * partsOf(type);
    return static_cast<int>(pairs.size()) * passes * ofParts;
  }
};

// `schemes/table.cpp` defines these.
std::optional<SchemeName> findScheme(std::string_view word);
std::string_view nameOf(SchemeName name);
/// Those that an engine can use for this type.
std::vector<SchemeName> schemesFor(Type type);
/// Throws `StrategyError` if the strategy names a scheme that does not serve the type.
const Scheme& schemeOf(Type type, const Strategy& strategy);

}  // namespace kgen
