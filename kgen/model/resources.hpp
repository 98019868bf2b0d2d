#pragma once

#include "model/device.hpp"

namespace kgen {

/// What one group needs from a compute unit.
struct Resources {
  int groupItems = 1;
  int registers = 0;   ///< An estimate for one work-item.
  int localBytes = 0;  ///< Staging and merge scratch share it.
  int subgroupsPerMerge = 0;
};

/// For operands of this type and a strategy whose tiles divide each other.
Resources estimateResources(const Device& device, Type type, const Strategy& strategy);

struct Occupancy {
  int groups;    ///< Resident on one compute unit at a time.
  double share;  ///< Of the work-items that the unit could hold.
  std::string_view limit;
};

Occupancy occupancyOf(const Device& device, const Resources& resources);

/// Throws `StrategyError`, which names the broken limit, unless the device can run the strategy on this type.
void validate(const Device& device, Type type, const Strategy& strategy);

/// The leading dimension, in elements, of one operand's `outer` x `depth` tile in local memory.
/// Its padding keeps a team's accesses on different banks.
int stagedLeadingDimension(Type type, const Strategy& strategy, int outer, bool rowMajor);

/// The bytes that one operand takes in a slot of the ring. `side` is 0 for A, 1 for B.
int ringOperandBytes(Type type, const Strategy& strategy, int side);

/// Each slot of the ring has two barriers.
inline constexpr int barrierBytes = 8;

/// Swizzled tiles in the ring start on multiples of this.
inline constexpr int ringAlignment = 1024;

/// The elements along the contiguous axis of one tensor copy: one 128-byte swizzle row.
inline constexpr int tensorBoxWidth = 64;

inline constexpr int tensorMapBytes = 128;

}  // namespace kgen
