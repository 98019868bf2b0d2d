#pragma once

#include "emitter/context.hpp"

namespace kgen {

/// Magnitudes from 2^-limit up to 2^limit slice exactly, and their products and sums neither underflow nor overflow.
inline constexpr int sliceExponentLimit = 48;

/// Stores the upper 16 bits of each of eight floats, at an aligned address.
void storeUpperHalves(KgenContext& ctx, const Expr& address, const Expr& values);

/// Stores eight floats as three bfloat16 slices each, largest first and `sliceStride` scalars apart.
/// A value outside the limit, other than zero, is stored as NaN. That makes NaN of every sum that depends on it,
/// and the multiply hands those tiles to the FMA kernel.
void storeSlices(KgenContext& ctx, const Expr& address, int sliceStride, const Expr& values);

}  // namespace kgen
