#pragma once

#include "emitter/context.hpp"

namespace kgen {

// The three main loops of matmul. They share the schedule, the loads, the multiplies and the epilogue.

/// A group's items multiply one tile together, from the operands or through local memory.
Kernel tiledMatmul(KgenContext& ctx);
/// One item walks a cache block with a register tile. It has no barriers.
Kernel walkingMatmul(KgenContext& ctx);
/// Asynchronous copies fill a ring in local memory, from which a 16-bit matrix engine multiplies.
Kernel ringMatmul(KgenContext& ctx);

// Each packs the operands that the strategy reads from panels, in one launch.
Kernel packForWalking(KgenContext& ctx);
Kernel packForRing(KgenContext& ctx);

/// Replaces C with the X for which X * transpose(B) = alpha * C. B is triangular, and has no more rows than the
/// group tile has columns. The K step of a tiled strategy is the item's columns.
Kernel solve(KgenContext& ctx);

/// Copies A to C, both column-major.
Kernel copy(KgenContext& ctx);

}  // namespace kgen
