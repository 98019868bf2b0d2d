#include "parts/ring.hpp"

namespace kgen {
namespace {

// Tensor copies move 16-bit values.
constexpr int swizzleRowBytes = tensorBoxWidth * 2;
constexpr int squareBoxBytes = tensorBoxWidth * swizzleRowBytes;

}  // namespace

Ring::Ring(KgenContext& ctx) : ctx_(ctx) {
  const Expr pool = ctx.array("local uint", "pool", layout_.bytes() / bytesOf(Type::word), ringAlignment);
  address_ = ctx.constant("uint", "ring", spelling_.address(pool));
  if (strategy_.feed != Feed::panels) return;
  panels_.emplace_back(ctx, Role::a, "const global");
  panels_.emplace_back(ctx, Role::b, "const global");
}

Expr Ring::packedOffset(int side, int plane, const Expr& outer, const Expr& k) const {
  return layoutOf(side).place(plane, outer, k) * bytesOf(layoutOf(side).scalar);
}

Expr Ring::pointer(const Expr& slot, int side, const Expr& outer, const Expr& k) const {
  return cast("local ushort*", Expr("pool")) +
         (slot * (layout_.slotBytes() / 2) + layout_.start(side) / 2 + layoutOf(side).place(0, outer, k));
}

Tile Ring::readFragments(const Expr& slot, int side, int plane, const Axis& outer, int k, const Expr& lane) const {
  return spelling_.readFragments(side, address(slot, side) + packedOffset(side, plane, 0, 0), outer, k, lane,
                                 [&](const Expr& row, const Expr& depth) { return packedOffset(side, 0, row, depth); });
}

void Ring::copyShare(const Expr& slot, const Corner& corner, const Expr& k, const Expr& item, int items) const {
  for (const int side : {0, 1}) {
    const Panels& panels = panels_[side];
    const Expr from = ctx_.constant(panels.memory.pointerType(), "from",
                                    panels.block(side == 0 ? corner.row : corner.col, k) + item * panels.layout.run);
    const Expr to = ctx_.constant("uint", "to", address(slot, side) + item * alignedBytes);
    const int chunks = layout_.tileBytes(side) / alignedBytes;
    for (int first = 0; first < chunks; first += items) {
      ctx_.ifThen(first + items <= chunks || item < chunks - first, [&] {
        spelling_.startCopy(to + first * alignedBytes, from + first * panels.layout.run, alignedBytes);
      });
    }
  }
}

std::vector<Expr> Ring::fetchShare(const Corner& corner, const Expr& k, const Expr& item, int items) const {
  std::vector<Expr> share;
  for (const int side : {0, 1}) {
    const Expr from =
        ctx_.constant("const global uint4*", "from",
                      cast("const global uint4*", panels_[side].block(side == 0 ? corner.row : corner.col, k)));
    const int chunks = layout_.tileBytes(side) / alignedBytes;
    for (int first = 0; first < chunks; first += items)
      share.push_back(ctx_.constant("uint4", "fetched",
                                    from[first + items <= chunks ? item + first : minOf(item + first, chunks - 1)]));
  }
  return share;
}

void Ring::storeShare(const Expr& slot, std::span<const Expr> share, const Expr& item, int items) const {
  auto next = share.begin();
  for (const int side : {0, 1}) {
    const Expr to = cast("local uint4*", cast("local uchar*", Expr("pool")) + address(slot, side));
    const int chunks = layout_.tileBytes(side) / alignedBytes;
    for (int first = 0; first < chunks; first += items, ++next)
      ctx_.ifThen(first + items <= chunks || item < chunks - first, [&] { ctx_.assign(to[item + first], *next); });
  }
}

void Ring::initialiseSignals(const Expr& item, int consumerWarps) const {
  ctx_.ifThen(item < strategy_.stages,
              [&] { spelling_.initialiseSignals(fullSignal(item), emptySignal(item), consumerWarps); });
  ctx_.barrier();
}

void Ring::prepareToFill(const Expr& lane) const {
  if (panels_.empty()) spelling_.describeTensors(address_, lane);
}

void Ring::fill(const Expr& slot, const Expr& phase, const Corner& corner, const Expr& k) const {
  spelling_.await(emptySignal(slot), 1 - phase);  // A new signal counts as having completed phase 1.
  spelling_.expect(fullSignal(slot), layout_.slotBytes());
  for (const int side : {0, 1}) {
    const Expr& outer = side == 0 ? corner.row : corner.col;
    const int extent = side == 0 ? strategy_.group.rows : strategy_.group.cols;
    if (!panels_.empty()) {
      spelling_.startBulkCopy(address(slot, side), panels_[side].block(outer, k), layout_.tileBytes(side),
                              fullSignal(slot));
    } else if (liesAlongK(side)) {
      spelling_.startBoxCopy(address(slot, side), {side, k, outer, extent}, fullSignal(slot));
    } else {
      for (int box = 0; box < extent / tensorBoxWidth; ++box)
        spelling_.startBoxCopy(address(slot, side) + box * squareBoxBytes,
                               {side, outer + box * tensorBoxWidth, k, tensorBoxWidth}, fullSignal(slot));
    }
  }
}

Window Ring::window(const Expr& slot, int side, int plane, const Expr& outer, int k) const {
  const Expr tile = address(slot, side);
  if (strategy_.feed != Feed::tensor) {
    const auto bytesTo = [&](int row, int depth) {
      return static_cast<int>(packedOffset(side, 0, row, depth).addend());
    };
    return {tile + packedOffset(side, plane, outer, k), bytesTo(0, layoutOf(side).run), bytesTo(8, 0)};
  }
  if (liesAlongK(side)) return {tile + (outer * swizzleRowBytes + k * 2), alignedBytes, 8 * swizzleRowBytes, true};
  return {tile + (outer / tensorBoxWidth * squareBoxBytes + k * swizzleRowBytes), squareBoxBytes, 8 * swizzleRowBytes,
          true, false};
}

}  // namespace kgen
