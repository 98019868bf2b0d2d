#pragma once

#include "model/device.hpp"
#include "model/view.hpp"

namespace kgen {

/// What one group needs from a compute unit.
struct Resources {
  int groupItems = 1;
  int registers = 0;   ///< An estimate for one work-item.
  int localBytes = 0;  ///< Staging and merge scratch share it.
  int subgroupsPerMerge = 0;
};

/// For operands of this type and a strategy whose tiles divide each other.
Resources estimateResources(const Device& device, Type type, const Strategy& strategy, Encoding ofA = Encoding::plain);

struct Occupancy {
  int groups;    ///< Resident on one compute unit at a time.
  double share;  ///< Of the work-items that the unit could hold.
  std::string_view limit;
};

Occupancy occupancyOf(const Device& device, const Resources& resources);

/// Throws `StrategyError`, which names the broken limit, unless the device can run the strategy on this type.
void validate(const Device& device, Type type, const Strategy& strategy);

}  // namespace kgen
