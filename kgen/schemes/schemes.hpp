#pragma once

#include "model/scheme.hpp"
#include "parts/tile.hpp"

// Each gives its scheme for a type, if it serves that type.
namespace kgen {

/// An element is multiplied as it is.
std::optional<Scheme> native(Type type);
/// A float is the sum of three bfloat16 values.
std::optional<Scheme> slices(Type type);

/// Stores the upper 16 bits of each of eight floats, at an aligned address.
void storeUpperHalves(KgenContext& ctx, const Expr& address, const Expr& values);

}  // namespace kgen
