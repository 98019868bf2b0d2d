#pragma once

#include "parts/schedule.hpp"
#include "parts/tile.hpp"

namespace kgen {

/// A main loop multiplies by the zeros beside a triangular operand's diagonal, and zero times Inf or NaN is NaN. So if
/// a tile of sums holds a NaN, this forms it again from the triangle's own elements alone. `operands` gives the values
/// of A for the tile's rows, and of B for its columns, at one K.
void sumAgainIfNan(KgenContext& ctx, const Tile& sum, const Axis& rows, const Axis& cols, const Interval& range,
                   const std::function<std::array<Tile, 2>(const Expr& k)>& operands);

}  // namespace kgen
