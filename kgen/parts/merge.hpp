#pragma once

#include "parts/matrix.hpp"

namespace kgen {

/// Adds up the partial tiles of each subgroup through local memory, `subgroupsPerMerge` subgroups at a time.
/// `member` is the item's place in its subgroup, and the first then holds the total.
/// No item may still be using `scratch`.
void mergeSubgroups(KgenContext& ctx, const Tile& sum, const Expr& scratch, const Expr& subgroup, const Expr& member);

/// An item's places along one axis of the group's tile: `count` of them, one every `items`.
struct Spread {
  Expr place;
  int items;
  int count;

  [[nodiscard]] Expr at(int index) const { return place + index * items; }
  [[nodiscard]] int extent() const { return items * count; }
};

/// Adds up the sums that items with the same place on `axis` hold, and runs `finish` on each total in one item.
void sumAcrossItems(KgenContext& ctx, const Expr& scratch, const Tile& sums, const Spread& axis, const Spread& other,
                    const std::function<void(const Expr& index, const Expr& total)>& finish);

}  // namespace kgen
