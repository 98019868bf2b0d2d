#include "model/local_memory.hpp"

#include <algorithm>

#include "model/scheme.hpp"

namespace kgen {

LocalMemory::LocalMemory(Type type, const Strategy& strategy)
    : strategy_(strategy), elementBytes_(bytesOf(computedAs(type))) {
  const Scheme& scheme = schemeOf(type, strategy);
  for (const int side : {0, 1}) {
    if (strategy.usesRing()) {
      tileBytes_.at(side) = outer(side) * (side == 0 ? scheme.parts : 1) * strategy.depth * scheme.parts *
                            scheme.planes * bytesOf(scheme.plane);
    } else if (strategy.feed == Feed::local) {
      // An engine's tile lies as its operand does, so there is room for either way.
      const int byRows = strategy.usesEngine() ? leadingDimension(side, true) * outer(side) : 0;
      tileBytes_.at(side) = std::max(leadingDimension(side, false) * strategy.groupDepth(), byRows) * elementBytes_;
    }
  }
}

int LocalMemory::leadingDimension(int side, bool rowMajor) const {
  return rowMajor ? strategy_.groupDepth() + 4 : outer(side) + (strategy_.usesEngine() ? 32 : 16) / elementBytes_;
}

}  // namespace kgen
