#pragma once

#include "parts/matrix.hpp"

// Images as the matrix that a convolution multiplies. A row is an image and a place of the window, and a column is a
// channel and a tap of the window. These arguments, each an `int4`, describe it:
//
//   corner            the first row and column of this block; the columns between the products of a batch;
//                     the elements of all its images
//   alongY, alongX    an image's size; the window's stride; the pixel under the first tap at the first place;
//                     the pixels between taps
//   by...             a divisor; its multiplier and shift; in byOutputs and byTaps, the same count along Y, and in
//                     byLines an image's elements
namespace kgen {

/// A number from 0 to 2^31, or a vector of those, over one of those divisors.
Expr quotientOf(const Expr& value, const Expr& divisor, int lanes = 1);

/// As `readGuarded`. Padding is zero.
Tile readPatches(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols);

}  // namespace kgen
