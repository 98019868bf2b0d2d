#pragma once

#include "model/streaming.hpp"
#include "parts/memory.hpp"
#include "parts/tile.hpp"

namespace kgen {

/// `length` elements in one register vector, as a tile of one column.
Tile asColumn(Type type, const Expr& name, int length = 1);

/// Elements that lie `increment` apart. More than one can be moved at once only if that is 1.
struct Vector {
  Memory memory;
  Expr base;
  Expr increment = 1;
  bool conjugate = false;
  Expr first = 0;  ///< The index of the element at `base`.

  [[nodiscard]] Expr address(const Expr& index, int length = 1) const;
  /// Zero, and nothing read, unless `wanted`.
  [[nodiscard]] Tile load(KgenContext& ctx, std::string_view name, const Expr& index, int length = 1,
                          const Expr& wanted = 1) const;
  /// The same elements whatever the increment, which is slower.
  [[nodiscard]] Tile gather(KgenContext& ctx, std::string_view name, const Expr& index, int length) const;
  void store(KgenContext& ctx, const Expr& index, int length, const Expr& value) const;
};

/// Binds the kernel's arguments for a vector. The leading dimension is its increment.
Vector bindVector(KgenContext& ctx, Role role, const View& view, bool written);

/// An array in private memory whose first element has the index `first`.
Vector privateVector(KgenContext& ctx, std::string_view name, Type type, int size, const Expr& first);

/// The element-wise a * b + c. `b` may be a single element, and a `c` of 0 adds nothing.
Expr productAdd(const KgenContext& ctx, const Tile& a, const Tile& b, const Expr& c);

/// The condition, lane by lane, that `length` elements from `first` on lie in a range, which must not be reversed.
Expr maskOf(KgenContext& ctx, Type type, const Expr& first, int length, const Interval& range);

/// The sum of a register vector's elements.
Expr sumOfElements(KgenContext& ctx, Type type, Expr vector, int length);

/// Runs `body` with an index and a length over a range: whole vectors while `vectorised` holds, then single elements.
void forEachRun(KgenContext& ctx, const Interval& range, int length, const Expr& vectorised,
                const std::function<void(const Expr& index, int length)>& body);

/// Runs `body` over this item's share of `count` elements. It gets several indices at a time, each the start of
/// `length` elements, and should load for all of them before it stores.
void forEachBatch(KgenContext& ctx, const Streaming& streaming, const Expr& count, const Expr& contiguous,
                  const std::function<void(const std::vector<Expr>& indices, int length)>& body);

}  // namespace kgen
