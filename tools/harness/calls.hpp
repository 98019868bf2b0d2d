#pragma once

#include "planning/work.hpp"

namespace kgen {

/// The letters of each variant of the routine, as `describe` prints them: the side (L, R), the triangle (U, L),
/// transposes (N, T, C) and the diagonal (N, U), as far as it has them.
std::vector<std::string> variantsOf(const Call& call);

/// Throws if the letters are not one of `variantsOf`.
void setVariant(Call& call, std::string_view letters);

/// Sets the leading dimensions to the least possible plus `padding`, and strides that put a batch end to end.
void layOut(Call& call, std::size_t padding = 0);

/// Sets as much of alpha and beta as the routine takes. ROT takes them as its cosine and sine.
void setScalars(Call& call, Scalar alpha, Scalar beta);

}  // namespace kgen
