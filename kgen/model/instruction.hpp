#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>

#include "model/strategy.hpp"
#include "model/type.hpp"

namespace kgen {

class KgenContext;
class Spelling;

/// Spreads one axis of a tile over a team. A lane holds `run` neighbours from position
/// `lane / divisor % modulus * run` on, and again every `modulus * run` positions.
struct LaneMap {
  int divisor;
  int modulus;
  int run;
  /// If not empty, these bits of the lane make the number that is divided, the lowest first.
  std::string_view bits{};

  [[nodiscard]] constexpr int period() const { return modulus * run; }
};

/// What a team of work-items issues together to multiply two small tiles. Rows and columns are those of C.
struct Instruction {
  std::string_view engine;  ///< Its word in a strategy, which its forms for other types share.
  Type input;
  Extent shape;
  int depth;
  std::string_view opcode;
  std::unique_ptr<Spelling> (*spelling)(KgenContext&);
  int lanes;
  int warpLanes;  ///< Each warp of the team holds an equal share of the columns.
  LaneMap sumRows;
  LaneMap sumCols;
  LaneMap rowsOfA;
  LaneMap colsOfB;
  LaneMap operandDepth;  ///< In registers, each of which may hold several values.
  /// If not 0, it is asynchronous. It then reads its operands from local memory, and takes any multiple of its shape's
  /// rows up to this.
  int mostRows = 0;
  bool copiesAsynchronously = false;  ///< Whether its chips can copy to local memory without passing through registers.

  [[nodiscard]] constexpr bool isAsynchronous() const { return mostRows != 0; }
  /// A single item issues a CPU's instruction, so that has no use for lane maps.
  [[nodiscard]] constexpr bool isForCpus() const { return lanes == 1; }
  /// The sums that such an item's registers hold.
  [[nodiscard]] constexpr Extent walkedTile() const { return {2 * shape.rows, std::max(2 * shape.cols, 8)}; }
  [[nodiscard]] constexpr int valuesPerRegister() const { return std::max(1, 4 / bytesOf(input)); }
  /// The registers along K that a lane holds of an operand.
  [[nodiscard]] constexpr int laneDepth() const { return depth / valuesPerRegister() / operandDepth.modulus; }
  /// The sums that a lane holds of a team's tile.
  [[nodiscard]] constexpr Extent laneSums(Extent tile) const {
    return {tile.rows / sumRows.modulus, tile.cols * warpLanes / lanes / sumCols.modulus};
  }
};

// `vendors/table.cpp` defines these.
std::span<const Instruction> allInstructions();
/// The engine that has this word, which may be "fma".
std::optional<Engine> findEngine(std::string_view word);
std::string_view nameOf(Engine engine);
bool isAsynchronous(Engine engine);
/// The loop that feeds it from panels.
Loop loopOf(Engine engine);

/// Whether a group has a warp that only loads, beside those that multiply.
inline bool hasLoader(const Strategy& strategy) { return isAsynchronous(strategy.engine) && !strategy.cuts(); }

}  // namespace kgen
