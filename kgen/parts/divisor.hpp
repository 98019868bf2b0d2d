#pragma once

#include "parts/tile.hpp"

namespace kgen {

/// Divides by one element of a diagonal, with a reciprocal that is ready before the dividend is.
class Divisor {
 public:
  /// Where `exists` is false, it divides by one.
  Divisor(KgenContext& ctx, const Tile& diagonal, const Expr& exists);

  /// Divides a register vector of `length` elements in place.
  void divide(KgenContext& ctx, const Expr& vector, int length) const;

 private:
  Type type_;
  Expr boost_ = 1;
  Expr inverse_ = 1;
};

}  // namespace kgen
