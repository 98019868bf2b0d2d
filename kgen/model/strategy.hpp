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

/// Who walks along K, and how the work-items of a group cooperate.
enum class Loop : std::uint8_t {
  tiled,       ///< The items multiply one tile together, step by step.
  walking,     ///< One item walks the group's tile with a register tile.
  ring,        ///< Asynchronous copies fill slots of local memory, which an engine drains.
  engineWalk,  ///< One item walks the group's tile with a CPU's matrix instruction.
  dots,        ///< Both operands lie along K, and the lanes of a vector or the items of a group divide it.
};

/// How operands reach the multiply.
enum class Feed : std::uint8_t {
  inPlace,  ///< Each item reads its own elements from the operands.
  local,    ///< The group copies tiles through local memory.
  cached,   ///< The item copies blocks into its own memory: A's, and B's unless they lie along K.
  panelA,   ///< A is first packed into panels.
  panelB,
  panels,
  tensor,  ///< A copy engine fills the ring straight from the operands.
  cut,     ///< The items read the operands, and cut them into the ring's planes.
};

/// What multiplies. The other values are rows of the table of instructions; see `findEngine`.
enum class Engine : std::uint8_t { fma };

/// How one product is made of smaller ones. The other values are rows of the table of schemes; see `findScheme`.
enum class SchemeName : std::uint8_t { usual };

/// `flipped` computes the transpose of the product, so that a walking item's vectors run along N.
enum class Orientation : std::uint8_t { plain, flipped };

/// How an engine's sums reach C.
enum class Output : std::uint8_t {
  lanes,    ///< Each lane stores those that it holds.
  columns,  ///< They pass through local memory, so that neighbouring items store neighbouring elements.
};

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
  Loop loop = Loop::tiled;
  Feed feed = Feed::inPlace;
  Engine engine = Engine::fma;
  SchemeName scheme = SchemeName::usual;
  std::int16_t stages = 0;  ///< A matrix engine's buffers in local memory.
  Orientation orientation = Orientation::plain;
  Output output = Output::lanes;
  int parts = 1;  ///< The most stretches into which groups divide K. Their results are added in order.

  bool operator==(const Strategy&) const = default;

  [[nodiscard]] bool packsA() const { return feed == Feed::panelA || feed == Feed::panels; }
  [[nodiscard]] bool packsB() const { return feed == Feed::panelB || feed == Feed::panels; }
  [[nodiscard]] bool packs() const { return packsA() || packsB(); }
  [[nodiscard]] bool caches() const { return feed == Feed::cached; }
  [[nodiscard]] bool cuts() const { return feed == Feed::cut; }
  [[nodiscard]] bool flips() const { return orientation == Orientation::flipped; }
  [[nodiscard]] bool storesColumns() const { return output == Output::columns; }
  [[nodiscard]] bool isTiled() const { return loop == Loop::tiled; }
  [[nodiscard]] bool walks() const { return loop == Loop::walking; }
  [[nodiscard]] bool usesRing() const { return loop == Loop::ring; }
  [[nodiscard]] bool walksOnEngine() const { return loop == Loop::engineWalk; }
  [[nodiscard]] bool takesDots() const { return loop == Loop::dots; }
  [[nodiscard]] bool hasOneItem() const { return walks() || walksOnEngine(); }
  /// Whether an engine multiplies the 16- or 8-bit planes of a scheme.
  [[nodiscard]] bool usesPlanes() const { return usesRing() || walksOnEngine(); }
  [[nodiscard]] bool usesEngine() const { return engine != Engine::fma; }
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
