#pragma once

#include "arrays/strided.hpp"

namespace kgen::arrays {

/// The routine of this name that suits the arrays' type, with its scalars and options. It has no sizes or operands yet.
Call resolve(std::string_view name, const clblasOptions& options, std::span<const clblasArray> arrays);

}  // namespace kgen::arrays
