#pragma once

#include "model/scheme.hpp"
#include "parts/measures.hpp"
#include "parts/tile.hpp"

// Each gives its scheme for a type, if it serves that type.
namespace kgen {

/// An element is multiplied as it is.
std::optional<Scheme> native(Type type);
/// So is a bfloat16 value, for an engine that would take a subnormal one for zero. Tiny ones go to the fallback.
std::optional<Scheme> normals(Type type);
/// A float is the sum of three bfloat16 values.
std::optional<Scheme> slices(Type type);
/// The same with one scale for all rows, so that nothing need be measured. Huge values go to the fallback.
std::optional<Scheme> fixedSlices(Type type);
/// Fixed slices that take longer, and are accurate for a shorter K.
std::optional<Scheme> shallowSlices(Type type);
/// A float is nearly the sum of two fp16 values.
std::optional<Scheme> halves(Type type);
/// An element is rounded to an integer, which is known by its residues.
std::optional<Scheme> residues(Type type);

/// `Scheme::finish` for a scheme with an admission, which has only to undo the scaling.
Expr unscale(KgenContext& ctx, const Tile& sum, std::span<const Row> rows, std::span<const Row> cols);

/// The values of a `Scheme::storePlanes` that share words of 16-bit planes: as two vectors, one for each half.
struct HalvesOfWords {
  HalvesOfWords(KgenContext& ctx, const Tile& values);

  /// Words of the upper 16 bits of each float.
  [[nodiscard]] Expr joined(const std::function<Expr(const Expr& half)>& valueOf) const;
  /// At an aligned address.
  void store(KgenContext& ctx, const Expr& address, const Expr& words) const;

  int lanes;
  std::vector<Expr> halves;  ///< Variables.
};

}  // namespace kgen
