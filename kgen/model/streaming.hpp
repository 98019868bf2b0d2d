#pragma once

#include <bit>

#include "model/device.hpp"
#include "model/integers.hpp"
#include "model/kernel.hpp"

namespace kgen {

/// How a device streams through memory. A CPU's group is one item that moves long runs of vectors; a GPU's items
/// take neighbouring elements, several at a time.
struct Streaming {
  Streaming(const Device& device, Type type) : cpu(device.cpu), units(device.units), bytes(bytesOf(computedAs(type))) {
    items = cpu ? 1
                : static_cast<int>(
                      std::bit_floor(static_cast<unsigned>(std::min(device.streamItems, device.maxGroupItems))));
    lanes = std::min(items, 32);
    length = cpu ? widestAccess(device, type) : 1;
    unroll = cpu ? 4 : std::max(2, 32 / bytes);
    runBytes = static_cast<int>(std::bit_floor(static_cast<unsigned>(device.privateBytes() / 3)));
  }

  /// The elements that a group takes at once.
  [[nodiscard]] int batch() const { return items * length * unroll; }

  /// The groups that share a vector. A reduction keeps them few, so that one group can add up their results.
  [[nodiscard]] std::int64_t vectorGroups(std::int64_t count, bool reduces) const {
    // A float that has summed 2^24 like terms takes no more, so a long vector is summed in more groups.
    const std::int64_t turns = reduces ? maxOf(ceilDiv(count, std::int64_t{units} * batch() << 14U), 1) : 1;
    if (cpu) return std::clamp<std::int64_t>(count * bytes >> 18U, 1, units * turns);
    if (!reduces)
      return std::clamp<std::int64_t>(ceilDiv(count, count < std::int64_t{items} * units ? items : batch()), 1,
                                      1 << 24);
    return count <= std::int64_t{8} * batch() ? 1 : minOf(ceilDiv(count, 2 * batch()), maxOf(8, turns) * units);
  }

  /// How a GPU's group covers a matrix in one step.
  struct MatvecTile {
    Extent item;  ///< An item takes so many elements of so many lines.
    int lanes;    ///< The items that lie along a line.
  };

  [[nodiscard]] MatvecTile matvecTile(bool rowMajor, Operation operation) const {
    const int elements = std::max(4, 64 / bytes);
    if (operation == Operation::sumColumns || operation == Operation::sumParts) return {{1, elements / 2}, lanes};
    if (operation == Operation::sumFewParts) return {{1, elements / 2}, items};
    if (operation == Operation::shortLines) return {{2, elements / 2}, lanes};
    if (operation == Operation::bothWays && bytes == 4) return {{4, 4}, lanes};
    if (rowMajor) return {bytes == 4 ? Extent{elements, 1} : Extent{2, elements / 2}, items};
    return {{elements / 2, 2}, lanes};
  }

  /// The outputs of a matrix-vector product that one group computes; on a CPU, the most.
  [[nodiscard]] int matvecRows(bool rowMajor, Operation operation) const {
    if (cpu) return rowMajor ? cpuLines : cpuRun();
    const auto [item, along] = matvecTile(rowMajor, operation);
    return rowMajor ? item.cols * items / along : item.rows * along;
  }

  /// The columns that a group's share of the matrix is a multiple of.
  [[nodiscard]] int matvecStep(bool rowMajor, Operation operation) const {
    if (cpu) return rowMajor ? 1024 : 4;
    const auto [item, along] = matvecTile(rowMajor, operation);
    return rowMajor ? item.rows * along : item.cols * items / along;
  }

  /// The part of a line that a CPU keeps a vector for, on its stack. Shorter runs would upset its prefetcher.
  [[nodiscard]] int cpuRun() const { return runBytes / bytes; }
  /// The most lines that a CPU's group keeps sums for.
  static constexpr int cpuLines = 1024;
  /// On a CPU, short columns and rows have fewer elements than these.
  static constexpr int cpuShortColumn = 8;
  static constexpr int cpuShortRow = 64;

  /// The unknowns that one launch should solve, beyond which the device gains from dividing the work.
  [[nodiscard]] int solveRows() const { return cpu ? 512 : 256; }

  bool cpu;
  int units;
  int bytes;
  int items = 1;
  int lanes = 1;  ///< The items whose accesses a GPU merges.
  int length = 1;
  int unroll = 1;
  int runBytes = 0;
};

/// A reduction's partial result has at most this many real numbers.
inline constexpr int mostReductionStates = 3;

}  // namespace kgen
