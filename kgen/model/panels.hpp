#pragma once

#include "model/instruction.hpp"
#include "model/integers.hpp"
#include "model/kernel.hpp"
#include "model/scheme.hpp"

namespace kgen {

/// Operands are measured in stripes of so many rows, each of which takes so many words.
inline constexpr int stripeRows = 32;
inline constexpr int stripeWords = 40;

/// A CPU's engine reads squares of so many lines of so many words.
inline constexpr int squareSide = 16;
/// For such an engine, operands are measured and packed in pieces of at most so many elements.
inline constexpr int pieceElements = 8192;

/// The bytes from one run of K to the next in a ring's block: 16 for each of 8 rows. Items that cut a row store along
/// it, and a gap keeps them on different banks.
inline int runPitch(const Strategy& strategy) {
  return 8 * alignedBytes + (strategy.cuts() ? alignedBytes * ceilDiv(64, strategy.depth) : 0);
}

/// How one operand is packed. Edges are padded with zeros. For a ring, complex operands take their real form.
///
/// A block holds `outer` rows of A (or columns of B) for one stretch of K. Blocks lie stretch after stretch, so that
/// those which run together are together in memory. A ring's block is [outer / 8][plane][K / run][8][run]
/// scalars, so that the size of a tile makes no difference to where a row lies.
/// A CPU engine's is [outer / 16][K / run][plane] squares. Word q of a row holds the values of K from q on that are 16
/// apart. A line of A's square is one word of each row, and a line of B's is the words of one row.
/// The passes of a scheme follow each other as further stretches of K would.
struct PanelLayout {
  PanelLayout(const KernelSpec& spec, Role operand)
      : hasPlanes(spec.strategy.usesPlanes()),
        hasSquares(spec.strategy.walksOnEngine()),
        scheme(schemeOf(spec.a.type, spec.strategy)),
        scalar(hasPlanes ? scheme.plane : realOf(computedAs(spec.a.type))),
        run(hasPlanes ? (hasSquares ? 4 * squareSide : alignedBytes) / bytesOf(scalar) : 1),
        pitch(runPitch(spec.strategy) / bytesOf(scalar)),
        depthParts(scheme.parts),
        outerParts(!hasPlanes           ? partsOf(spec.a.type)
                   : operand == Role::a ? scheme.parts
                                        : 1),
        depthLimit(isNarrow(spec.c.type) && !hasPlanes ? static_cast<int>(largestSize) : spec.strategy.depth) {
    const Extent tile = hasPlanes ? spec.strategy.group : spec.strategy.item;
    outer = operand == Role::a ? tile.rows : tile.cols;
    padding = spec.operation == Operation::gram ? std::max(tile.rows, tile.cols) : outer;
  }

  /// The K of every block. A CPU's blocks share K evenly, and it adds their products in C, unless C is too narrow
  /// to hold a partial sum.
  template <class Integer>
  [[nodiscard]] Integer blockDepth(const Integer& k) const {
    if (hasPlanes) return depthLimit;
    // Vectors along K are then aligned in every block.
    const Integer even = roundUp(ceilDiv(k, maxOf(ceilDiv(k, depthLimit), 1)), 16);
    return maxOf(minOf(minOf(even, k), depthLimit), 1);
  }

  /// The scalars that a block has for each value of K.
  [[nodiscard]] int scalarsPerDepth() const { return scheme.planes * outer * outerParts * depthParts; }

  /// The blocks of one stretch of K.
  template <class Integer>
  [[nodiscard]] Integer count(const Integer& extent) const {
    return ceilDiv(extent, padding) * (padding / outer);
  }

  /// Where a scalar lies in a ring's block. The row and the depth are those of the real form.
  template <class Integer>
  [[nodiscard]] Integer place(int plane, const Integer& row, const Integer& depth) const {
    const int planeScalars = depthLimit * depthParts / run * pitch;
    return row / 8 * (scheme.planes * planeScalars) + row % 8 * run + depth / run * pitch + depth % run +
           plane * planeScalars;
  }

  /// Where the square lies that starts at this row and depth.
  template <class Integer>
  [[nodiscard]] Integer square(int plane, const Integer& row, const Integer& depth) const {
    return (row * depthLimit + depth * squareSide) * scheme.planes + plane * squareSide * run;
  }

  /// The scalars that all blocks of an operand with `extent` rows (or columns) take.
  [[nodiscard]] std::int64_t scalars(std::int64_t extent, std::int64_t k) const {
    return count(extent) * roundUp(k, blockDepth(k)) * scalarsPerDepth() * scheme.passes;
  }

  bool hasPlanes;
  bool hasSquares;
  const Scheme& scheme;
  Type scalar;
  int run;
  int pitch;
  int depthParts;  ///< The scalars that an element takes along K,
  int outerParts;  ///< and across it.
  int depthLimit;
  int outer = 0;
  int padding = 0;  ///< The rows are padded to a multiple of this.
};

}  // namespace kgen
