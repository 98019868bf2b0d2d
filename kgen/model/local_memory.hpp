#pragma once

#include "model/instruction.hpp"
#include "model/strategy.hpp"
#include "model/view.hpp"

namespace kgen {

/// Each slot of a ring has two signals of this size.
inline constexpr int signalBytes = 8;
/// Swizzled tiles in a ring start on multiples of this.
inline constexpr int ringAlignment = 1024;
/// The elements along the contiguous axis of one tensor copy: one 128-byte swizzle row.
inline constexpr int tensorBoxWidth = 64;
inline constexpr int tensorMapBytes = 128;

/// Where a group keeps its tiles of A and B in local memory, in bytes. Generators declare from it, and the validator
/// reads it. `side` is 0 for A and 1 for B.
class LocalMemory {
 public:
  LocalMemory(Type type, const Strategy& strategy);

  /// Of a staged tile, in elements. Its padding keeps a team's accesses on different banks.
  [[nodiscard]] int leadingDimension(int side, bool rowMajor) const;
  [[nodiscard]] int tileBytes(int side) const { return tileBytes_.at(side); }
  /// A ring keeps A's and B's tile together in each slot. Otherwise all of A's come first.
  [[nodiscard]] int start(int side) const {
    return side * tileBytes(0) * (strategy_.usesRing() ? 1 : strategy_.buffers());
  }
  [[nodiscard]] int slotBytes() const { return tileBytes(0) + tileBytes(1); }
  [[nodiscard]] int signalsStart() const { return strategy_.buffers() * slotBytes(); }
  /// The sums of a group that stores by columns. They take the place of its tiles, unless a loader is refilling those.
  [[nodiscard]] int sumsStart() const { return hasLoader(strategy_) ? signalsEnd() : 0; }
  [[nodiscard]] int sumsLeadingDimension() const { return strategy_.group.rows + 8; }
  [[nodiscard]] int bytes() const;

 private:
  [[nodiscard]] int signalsEnd() const {
    return signalsStart() + (hasLoader(strategy_) ? 2 * signalBytes * strategy_.stages : 0);
  }
  [[nodiscard]] int outer(int side) const { return side == 0 ? strategy_.group.rows : strategy_.group.cols; }

  Strategy strategy_;
  int elementBytes_;
  std::array<int, 2> tileBytes_{};
};

/// A slot of the loop 'dots' on an engine: a step of each of the tile's rows of A, and then of B, as they are stored.
struct RowSlot {
  RowSlot(Type type, const Strategy& strategy, Encoding ofA);

  std::array<int, 2> stepBytes{};
  std::array<int, 2> copiedBytes{};  ///< A block may start anywhere, so its row takes one copy more.
  std::array<int, 2> pitch{};        ///< The padding keeps the lanes that read eight rows on different banks.
  std::array<int, 2> start{};
  int bytes = 0;
};

}  // namespace kgen
