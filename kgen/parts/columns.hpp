#pragma once

#include "parts/schedule.hpp"

namespace kgen {

/// Updates the group's tile of C with the sums that an item holds at these rows and columns. They pass through the
/// pool, so that neighbouring items store neighbouring elements. The first `items` of the group take part.
void updateByColumns(KgenContext& ctx, int items, const Corner& corner, const Axis& rows, const Axis& cols,
                     const Tile& sums);

}  // namespace kgen
