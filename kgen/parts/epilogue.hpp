#pragma once

#include "parts/matrix.hpp"

namespace kgen {

/// C = alpha * sum + beta * C over the part of the tile that is in bounds and, if C has a structure, in its stored
/// triangle. A beta of zero never reads C. The diagonal of a Hermitian C is taken and left real.
void update(KgenContext& ctx, const Matrix& c, const Axis& rows, const Axis& cols, const Tile& sum, const Expr& alpha,
            const Expr& beta);

}  // namespace kgen
