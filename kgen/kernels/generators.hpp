#pragma once

#include "emitter/context.hpp"

namespace kgen {

// The main loops of matmul. They share the schedule, the loads, the multiplies and the epilogue.

/// A group's items multiply one tile together, from the operands or through local memory.
Kernel tiledMatmul(KgenContext& ctx);
/// One item walks a cache block with a register tile. It has no barriers.
Kernel walkingMatmul(KgenContext& ctx);
/// Asynchronous copies fill a ring in local memory, from which a 16-bit matrix engine multiplies.
Kernel ringMatmul(KgenContext& ctx);
/// One item walks a tile with a CPU's matrix instruction, and keeps the sums in its own memory.
Kernel engineWalkMatmul(KgenContext& ctx);
/// Dot products of a few rows of A with a few of B, read once and in place. It serves a short side.
Kernel dotsMatmul(KgenContext& ctx);
/// The same on a matrix engine, whose warps divide K.
Kernel engineDotsMatmul(KgenContext& ctx);

// Each packs the operands that the strategy reads from panels, in one launch.
Kernel packForWalking(KgenContext& ctx);
Kernel packPlanes(KgenContext& ctx);

// A guarded scheme measures each row of A and of B. If it has an admission, each tile is then judged. If it has
// several passes, C is rebuilt from what they leave.
Kernel measure(KgenContext& ctx);
Kernel judge(KgenContext& ctx);
Kernel rebuild(KgenContext& ctx);

/// Replaces C with the X for which X * transpose(B) = alpha * C. B is triangular, and has no more rows than the
/// group tile has columns. The K step of a tiled strategy is the item's columns.
Kernel solve(KgenContext& ctx);

/// C = alpha * A, where C is column-major.
Kernel copy(KgenContext& ctx);
/// C = alpha * A + beta * C, both column-major.
Kernel store(KgenContext& ctx);
/// Sets m x n elements of C, of `accessBytes` each, to the start of the pattern.
Kernel fill(KgenContext& ctx);

/// Adds each element of the matrix A to the pixel of the image C that it stands for. C has m pixels in each of n
/// channels, and A has k rows.
Kernel fold(KgenContext& ctx);

/// SWAP, SCAL, COPY, AXPY, ROT and ROTM on `count` elements of x and y. HAD's z is C.
Kernel map(KgenContext& ctx);
/// DOT, NRM2, the sums and the searches into C. Several groups leave partial results, which `Generator::combine` adds
/// up.
Kernel reduce(KgenContext& ctx);
/// ROTG and ROTMG.
Kernel makeRotation(KgenContext& ctx);

// Every matrix-vector product, for a GPU and for a CPU. See `Matvec`.
Kernel tiledMatvec(KgenContext& ctx);
Kernel walkingMatvec(KgenContext& ctx);
/// GER, SYR, SYR2 and their Hermitian and packed forms, on C. The views of A and B are those of x and y.
Kernel rankUpdate(KgenContext& ctx);
/// TRSV, TBSV and TPSV, or one diagonal block of them.
Kernel solveVector(KgenContext& ctx);

Kernel probe(KgenContext& ctx);

}  // namespace kgen
