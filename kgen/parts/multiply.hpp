#pragma once

#include "parts/tile.hpp"

namespace kgen {

/// a * b + c in one operation, for scalars or vectors.
Expr multiplyAdd(const KgenContext& ctx, const Expr& a, const Expr& b, const Expr& c);

/// sum += a * transpose(b) with vector FMAs, for real tiles. Each element adds its terms in the order of K.
void multiplyAdd(KgenContext& ctx, const Tile& sum, const Tile& a, const Tile& b);

/// sum += other.
void add(KgenContext& ctx, const Tile& sum, const Tile& other);

inline Expr isNonzero(Type type, const Expr& scalar) {
  return isComplex(type) && !scalar.isConstant() ? unequal(scalar.member("x"), 0) || unequal(scalar.member("y"), 0)
                                                 : unequal(scalar, 0);
}

/// A scalar of `type` times a vector of `length` elements.
Expr scale(KgenContext& ctx, Type type, const Expr& scalar, const Expr& vector, int length);

}  // namespace kgen
