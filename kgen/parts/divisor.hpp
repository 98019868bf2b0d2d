#pragma once

#include "parts/tile.hpp"

namespace kgen {

/// Divides by one element of a diagonal. All that depends on it alone is ready before the dividend is, in one vector of
/// four reals. A real quotient that the type can hold comes out exactly.
class Divisor {
 public:
  /// Where `exists` is false, it divides by one.
  Divisor(KgenContext& ctx, const Tile& diagonal, const Expr& exists);
  /// One whose `prepared` vector was stored in this place.
  Divisor(Type type, Expr prepared) : type_(type), prepared_(std::move(prepared)) {}

  [[nodiscard]] const Expr& prepared() const { return prepared_; }

  /// Divides a register vector of `length` elements in place.
  void divide(KgenContext& ctx, const Expr& vector, int length) const;

 private:
  Type type_;
  /// A factor that turns the element into a real of moderate size (x, y), that real (z), and its reciprocal (w).
  Expr prepared_ = 0;
};

}  // namespace kgen
