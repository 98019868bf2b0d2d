#pragma once

#include "parts/tile.hpp"

namespace kgen {

/// Divides by one element of a diagonal, with a reciprocal that is ready before the dividend is.
class Divisor {
 public:
  /// Where `exists` is false, it divides by one.
  Divisor(KgenContext& ctx, const Tile& diagonal, const Expr& exists);

  /// One that lies in two variables or arrays, such as `copyTo` fills.
  Divisor(Type type, Expr boost, Expr inverse) : type_(type), boost_(std::move(boost)), inverse_(std::move(inverse)) {}

  void copyTo(KgenContext& ctx, const Divisor& other) const {
    ctx.assign(other.boost_, boost_);
    ctx.assign(other.inverse_, inverse_);
  }

  /// Divides a register vector of `length` elements in place.
  void divide(KgenContext& ctx, const Expr& vector, int length) const;

 private:
  Type type_;
  Expr boost_ = 1;
  Expr inverse_ = 1;
};

}  // namespace kgen
