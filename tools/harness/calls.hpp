#pragma once

#include "planning/level3.hpp"

namespace kgen {

/// One call for each routine in each of its precisions, with no sizes.
std::vector<Level3Call> allRoutines();

/// The routine with this `routineName`. Throws if there is none.
Level3Call findRoutine(std::string_view name);

/// The letters of each variant of the routine, as `describe` prints them: the side (L, R), the triangle (U, L),
/// transposes (N, T, C) and the diagonal (N, U), as far as it has them.
std::vector<std::string> variantsOf(const Level3Call& call);

/// Throws if the letters are not one of `variantsOf`.
void setVariant(Level3Call& call, std::string_view letters);

/// Sets the leading dimensions to the least possible plus `padding`, and strides that put a batch end to end.
void layOut(Level3Call& call, std::size_t padding = 0);

/// The real floating-point operations that the call is credited with.
double flopsOf(const Level3Call& call);

}  // namespace kgen
