#pragma once

#include "parts/matrix.hpp"

namespace kgen {

/// C = alpha * sum + beta * C over the part of the tile that is in bounds and, if C has a structure, in its stored
/// triangle. A beta of zero never reads C. The diagonal of a Hermitian C is taken and left real.
/// The fused steps apply where this `isLast` of the updates of the tile.
void update(KgenContext& ctx, const Matrix& c, const Axis& rows, const Axis& cols, const Tile& sum, const Expr& alpha,
            const Expr& beta, const Expr& isLast = 1);

}  // namespace kgen
