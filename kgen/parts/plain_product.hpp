#pragma once

#include "parts/schedule.hpp"

namespace kgen {

/// Replaces an engine's sums with those that FMA forms from the operands, in few registers. All `items` of the group
/// must run it, and the pool must hold half a step of both operands. `rows` and `cols` count from the tile's corner.
void multiplyPlainly(KgenContext& ctx, const Tile& sum, const Corner& corner, const Axis& rows, const Axis& cols,
                     int items);

}  // namespace kgen
