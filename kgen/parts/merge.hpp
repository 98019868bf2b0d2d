#pragma once

#include "parts/matrix.hpp"

namespace kgen {

/// Adds up the partial tiles of each subgroup through local memory, `subgroupsPerMerge` subgroups at a time, and runs
/// `finish` in the item that then holds the total. `member` is the item's place in its subgroup.
/// No item may still be using `scratch`.
void mergeSubgroups(KgenContext& ctx, const Tile& sum, const Expr& scratch, const Expr& subgroup, const Expr& member,
                    const KgenContext::Body& finish);

}  // namespace kgen
