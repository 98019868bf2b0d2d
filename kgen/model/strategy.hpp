#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace kgen {

/// A strategy that is malformed or breaks a limit. The message names the limit.
struct StrategyError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// How operands reach the multiply.
enum class Staging : std::uint8_t {
  direct,   ///< Each item reads its own elements from the operands.
  local,    ///< The group copies tiles through double-buffered local memory.
  walk,     ///< One item walks the group's tile and reads both operands in place.
  cached,   ///< As `walk`, but the item copies blocks into its own memory: A's, and B's unless they lie along K.
  flipped,  ///< As `cached`, for the transpose of the product, so that the vectors run along N.
  panelA,   ///< As `walk`, with A packed into panels first.
  panelB,   ///< As `walk`, with B packed.
  panel,    ///< Both are packed. One item walks the tile, or a ring of local memory feeds a matrix engine.
  tensor,   ///< The tensor copy engine fills that ring straight from the operands.
};

enum class Engine : std::uint8_t { fma, mma, wgmma };

struct Extent {
  int rows = 0;
  int cols = 0;
  bool operator==(const Extent&) const = default;
};

/// The decomposition of a product. Tiles count elements of C.
///
/// A group's tile is cut into subgroups' tiles. The `split` items of a subgroup share that tile and divide K.
/// With a matrix engine, an "item" is the team of work-items that issues one instruction.
struct Strategy {
  Extent group{};
  Extent item{};
  int depth = 0;   ///< The K that an item multiplies in one step; for a walking item, the K of a cache block.
  int vector = 1;  ///< Elements in a register vector.
  int split = 1;
  Staging staging = Staging::direct;
  Engine engine = Engine::fma;
  std::int16_t stages = 0;  ///< A matrix engine's buffers in local memory.

  int parts = 1;  ///< The most stretches into which groups divide K. A second launch adds their results in order.

  bool operator==(const Strategy&) const = default;

  [[nodiscard]] bool packsA() const { return staging == Staging::panelA || staging == Staging::panel; }
  [[nodiscard]] bool packsB() const { return staging == Staging::panelB || staging == Staging::panel; }
  [[nodiscard]] bool packs() const { return packsA() || packsB(); }
  [[nodiscard]] bool caches() const { return staging == Staging::cached || staging == Staging::flipped; }
  [[nodiscard]] bool isTiled() const { return staging <= Staging::local; }
  [[nodiscard]] bool walks() const { return !isTiled() && engine == Engine::fma; }
  [[nodiscard]] bool usesRing() const { return !isTiled() && engine != Engine::fma; }
  [[nodiscard]] Extent subgroupGrid() const { return {group.rows / item.rows, group.cols / item.cols}; }
  [[nodiscard]] int subgroups() const { return subgroupGrid().rows * subgroupGrid().cols; }
  [[nodiscard]] int buffers() const { return stages == 0 ? 2 : stages; }
  [[nodiscard]] int groupDepth() const { return depth * split; }
};

/// The short form, such as "local,g128x128,i8x8,k16,v4". `parseStrategy` reads it back.
std::string toString(const Strategy& strategy);

/// Throws `StrategyError` if the text is malformed. Whether the strategy suits a device is `validate`'s business.
Strategy parseStrategy(std::string_view text);

}  // namespace kgen
