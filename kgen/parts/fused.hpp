#pragma once

#include "emitter/context.hpp"

namespace kgen {

inline bool fusesAnything(const KgenContext& ctx) { return ctx.hasEpilogue() || ctx.spec().fused != Fused{}; }

/// Applies the kernel's `Fused` steps, and then a user's epilogue, to a variable that holds `length` elements down a
/// column of C.
void applyFused(KgenContext& ctx, const Expr& result, const Expr& row, const Expr& col, int length);

}  // namespace kgen
