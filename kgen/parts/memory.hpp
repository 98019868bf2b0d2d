#pragma once

#include "emitter/context.hpp"

namespace kgen {

/// Memory that holds elements of one type. Pointers to it count scalars, so a complex element spans two.
struct Memory {
  Type type;
  std::string_view space;  ///< "global", "const global", "local" or "private".
  bool aligned = false;    ///< A vector of up to `alignedBytes` lies on a multiple of its size.

  [[nodiscard]] std::string pointerType() const;

  /// Reads `lanes` scalars and converts them to the type that computes with them.
  [[nodiscard]] Expr load(KgenContext& ctx, const Expr& address, int lanes) const;
  void store(KgenContext& ctx, const Expr& address, int lanes, const Expr& value) const;
};

/// Asks a CPU to fetch the cache line at this address, which need not be valid.
void prefetch(KgenContext& ctx, const Expr& address, int cacheLevel = 1);

}  // namespace kgen
