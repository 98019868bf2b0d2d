#include "model/local_memory.hpp"

#include <algorithm>

#include "model/panels.hpp"

namespace kgen {

LocalMemory::LocalMemory(Type type, const Strategy& strategy)
    : strategy_(strategy), elementBytes_(bytesOf(computedAs(type))) {
  const Scheme& scheme = schemeOf(type, strategy);
  for (const int side : {0, 1}) {
    if (strategy.usesRing()) {
      tileBytes_.at(side) = outer(side) * (side == 0 ? scheme.parts : 1) * strategy.depth * scheme.parts *
                            scheme.planes * bytesOf(scheme.plane) / (8 * alignedBytes) * runPitch(strategy);
    } else if (strategy.feed == Feed::local) {
      // An engine's tile lies as its operand does, so there is room for either way.
      const int byRows = strategy.usesEngine() ? leadingDimension(side, true) * outer(side) : 0;
      tileBytes_.at(side) = std::max(leadingDimension(side, false) * strategy.groupDepth(), byRows) * elementBytes_;
    }
  }
}

int LocalMemory::bytes() const {
  const int sums = strategy_.storesColumns() ? sumsLeadingDimension() * strategy_.group.cols * elementBytes_ : 0;
  return std::max(signalsEnd(), sumsStart() + sums);
}

int LocalMemory::leadingDimension(int side, bool rowMajor) const {
  return rowMajor ? strategy_.groupDepth() + 4 : outer(side) + (strategy_.usesEngine() ? 32 : 16) / elementBytes_;
}

RowSlot::RowSlot(Type type, const Strategy& strategy, Encoding ofA) {
  const int depth = strategy.groupDepth();
  for (const int side : {0, 1}) {
    const View view{.type = type, .encoding = side == 0 ? ofA : Encoding::plain};
    stepBytes.at(side) =
        view.hasBlocks() ? depth / blockElements * blockBytes(ofA) : depth * bytesOf(view.storedType());
    copiedBytes.at(side) = stepBytes.at(side) + (view.hasBlocks() ? alignedBytes : 0);
    // The four lanes of a row read so many bytes at a time.
    const int together = side == 1 && ofA == Encoding::q4 ? 32
                         : view.encoding == Encoding::q4  ? 16
                         : view.isEncoded()               ? 32
                                                          : 64;
    pitch.at(side) = roundUp(copiedBytes.at(side) - together, 2 * together) + together;
    start.at(side) = bytes;
    bytes += pitch.at(side) * (side == 0 ? strategy.group.rows : strategy.group.cols);
  }
}

}  // namespace kgen
