#pragma once

#include "planning/call.hpp"
#include "planning/planner.hpp"

namespace kgen {

/// Something to plan, and the options with which to plan it.
using PlanVisitor = std::function<void(const std::function<void(Planner&)>& describe, const PlanOptions& options)>;

/// Finds the kernels that a routine needs in one precision, whatever its arguments. It plans a seeded sample of calls,
/// and each product in them with every strategy that comes near the best. `visit` gets each plan that has a new kernel.
std::vector<KernelSpec> repertoireOf(const Catalog& catalog, const PlanOptions& options, const Call& routine,
                                     const PlanVisitor& visit = {});

}  // namespace kgen
