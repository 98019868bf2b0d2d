#pragma once

#include "emitter/context.hpp"

namespace kgen {

/// What one prefetch brings on a CPU.
inline constexpr int cacheLineBytes = 64;

/// Memory that holds elements of one type. Pointers to it count scalars, so a complex element spans two.
struct Memory {
  Type type;
  std::string_view space;  ///< "global", "const global", "local" or "private".
  bool aligned = false;    ///< A vector of up to `alignedBytes` lies on a multiple of its size.
  Encoding encoding = Encoding::plain;
  /// Where blocks start. An address is then no pointer, but counts their elements.
  Expr blocks = 0;

  [[nodiscard]] std::string pointerType() const;

  /// Reads `lanes` scalars and converts them to the type that computes with them.
  [[nodiscard]] Expr load(KgenContext& ctx, const Expr& address, int lanes) const;
  /// The same scalars as they are stored.
  [[nodiscard]] Expr loadBits(KgenContext& ctx, const Expr& address, int lanes) const;
  void store(KgenContext& ctx, const Expr& address, int lanes, const Expr& value) const;
  /// Whether the device can store part of such a vector at once.
  [[nodiscard]] bool storesMasked(const KgenContext& ctx, int lanes) const;
  /// Stores the first `count` scalars of such a vector in private memory.
  void storeFirst(KgenContext& ctx, const Expr& address, const Expr& count, const Expr& source) const;
};

/// The address of the block that holds an element.
inline Expr blockOf(Encoding encoding, const Expr& blocks, const Expr& index) {
  return blocks + (index >> 5) * blockBytes(encoding);
}

/// The values of up to 16 elements of a block, from a multiple of their number on.
Expr decodeBlock(KgenContext& ctx, Encoding encoding, const Expr& block, const Expr& first, int lanes);

/// Asks a CPU to fetch the cache line at this address, which need not be valid.
void prefetch(KgenContext& ctx, const Expr& address, int cacheLevel = 1);

}  // namespace kgen
