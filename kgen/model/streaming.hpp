#pragma once

#include <bit>
#include <cstdlib>

#include "model/device.hpp"
#include "model/integers.hpp"
#include "model/kernel.hpp"

namespace kgen {

/// How a device streams through memory. A CPU's group is one item that moves long runs of vectors; a GPU's items
/// take neighbouring elements, several at a time.
struct Streaming {
  Streaming(const Device& device, Type type) : cpu(device.cpu), units(device.units), bytes(bytesOf(computedAs(type))) {
    const int wanted = device.vendor == Vendor::nvidia || device.vendor == Vendor::amd ? 256 : 64;
    items = cpu ? 1 : static_cast<int>(std::bit_floor(static_cast<unsigned>(std::min(wanted, device.maxGroupItems))));
    lanes = std::min(items, 32);
    length = cpu ? std::clamp(device.vectorBytes, alignedBytes, 64) / bytes : 1;
    unroll = cpu ? 4 : std::max(2, 32 / bytes);
  }

  /// The elements that a group takes at once.
  [[nodiscard]] int batch() const { return items * length * unroll; }

  /// The groups that share a vector. A reduction keeps them few, so that one group can add up their results.
  [[nodiscard]] std::int64_t vectorGroups(std::int64_t count, bool reduces) const {
    if (cpu) return std::clamp<std::int64_t>(count * bytes >> 18U, 1, units);
    if (!reduces) return std::clamp<std::int64_t>(ceilDiv(count, batch()), 1, 1 << 24);
    return count <= std::int64_t{8} * batch() ? 1 : minOf(ceilDiv(count, 2 * batch()), std::int64_t{8} * units);
  }

  /// A GPU item's part of a matrix in one step: so many elements of so many lines.
  [[nodiscard]] Extent matvecItem(bool rowMajor, bool bothWays) const {
    const int elements = std::max(4, 64 / bytes);
    if (const char* s = std::getenv(bothWays ? "RS" : rowMajor ? "RT" : "RN"))
      return {std::atoi(s) % 100, std::atoi(s) / 100};
    return rowMajor ? Extent{elements / 2, 2} : Extent{4, elements / 4};
  }

  /// The outputs of a matrix-vector product that one group computes.
  [[nodiscard]] int matvecRows(bool rowMajor, bool bothWays) const {
    if (cpu) return rowMajor ? cpuLines : cpuRun();
    const Extent item = matvecItem(rowMajor, bothWays);
    return rowMajor ? item.cols * items / lanes : item.rows * lanes;
  }

  /// The columns that a group's share of the matrix is a multiple of.
  [[nodiscard]] int matvecStep(bool rowMajor, bool bothWays) const {
    if (cpu) return rowMajor ? cpuRun() : 4;
    const Extent item = matvecItem(rowMajor, bothWays);
    return rowMajor ? item.rows * lanes : item.cols * items / lanes;
  }

  /// The part of a line that a CPU keeps a vector for, in its first-level cache.
  [[nodiscard]] int cpuRun() const { return 16384 / bytes; }
  /// The most lines that a CPU's group keeps sums for.
  static constexpr int cpuLines = 256;

  /// The unknowns that one launch should solve, beyond which the device gains from dividing the work.
  [[nodiscard]] int solveRows() const { return cpu ? 512 : items; }

  bool cpu;
  int units;
  int bytes;
  int items = 1;
  int lanes = 1;  ///< The items that lie along a line of a matrix.
  int length = 1;
  int unroll = 1;
};

/// A reduction's partial result has at most this many real numbers.
inline constexpr int mostReductionStates = 3;

}  // namespace kgen
