#pragma once

#include "planning/catalog.hpp"
#include "planning/plan.hpp"

namespace kgen {

/// The estimated time of the product: launches, packing, and the waves of groups that multiply.
double estimateNanoseconds(const Device& device, const Product& product, const Candidate& candidate);

}  // namespace kgen
