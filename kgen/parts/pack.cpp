#include "parts/pack.hpp"

#include <numeric>

namespace kgen {
namespace {

/// Stores a tile of whole panel columns, which is one stretch of memory.
void storeFlat(KgenContext& ctx, const Memory& memory, const Expr& address, const Tile& tile) {
  std::vector<Lane> lanes;
  forEachVector({tile.rows(), tile.cols()}, 1, [&](int row, int col) { lanes.push_back(tile.lane(row, col)); });
  const int count = tile.rows() * tile.cols();
  const int width = std::gcd(count, widestAccess(ctx.device(), memory.type));
  const Expr to = ctx.constant(memory.pointerType(), "to", address);
  for (int first = 0; first < count; first += width) {
    const auto vector = std::span(lanes).subspan(static_cast<std::size_t>(first), static_cast<std::size_t>(width));
    memory.store(ctx, to + first, width, join(memory.type, vector));
  }
}

}  // namespace

void packBlock(KgenContext& ctx, const Matrix& source, const Interval& outer, const Interval& depth, int tile,
               const Memory& memory, const std::function<Expr(const Expr&)>& panelOf) {
  const Type type = computedAs(source.view.type);
  const int widest = widestAccess(ctx.device(), type);
  const int step = std::min(widest, 8 / partsOf(type));
  Matrix block = source;
  block.cols = depth.end;

  const auto packTile = [&](const Expr& row, const Expr& k) {
    const Expr to = ctx.constant(memory.pointerType(), "block",
                                 panelOf(row) + cast("long", k - depth.begin) * (tile * partsOf(type)));
    const Axis rows{row, tile};
    const auto whole = [&](const Matrix& plain) {
      // Ask for what lies a little further along K.
      const bool across = !plain.view.rowMajor;
      for (int line = 0; line < (across ? step : tile); ++line) {
        for (int i = 0; i < (across ? tile : 1); i += 64 / bytesOf(plain.view.type)) {
          prefetch(ctx, across ? plain.address(row + i, k + (step + line))
                               : plain.address(row + line, k + 256 / bytesOf(type)));
        }
      }
      storeFlat(ctx, memory, to, read(ctx, "x", plain, rows, {k, step}, widest).interleaved());
    };
    const auto byElement = [&] {
      const Matrix panel{{type}, memory.space, to, tile};
      const Expr count = ctx.integer("inBounds", minOf(source.rows - row, tile));
      ctx.forRange(
          "j", 0, minOf(depth.end - k, step), 1,
          [&](const Expr& j) {
            const auto element = [&](const Expr& i, const Tile& value) { write(ctx, panel, {i}, {j}, value, 1); };
            const int length = std::gcd(tile, widest);
            write(ctx, panel, {0, tile}, {j},
                  Tile(type, {tile, 1}, length * partsOf(type),
                       [&](int /*row*/, int /*col*/) { return cast(registerType(type, length * partsOf(type)), 0); }),
                  length);
            ctx.forRange(
                "i", 0, count, 1,
                [&](const Expr& i) {
                  element(i, source.view.isGeneral() ? read(ctx, "x", source, {row + i}, {k + j}, 1)
                                                     : readGuarded(ctx, "x", source, {row + i}, {k + j}));
                },
                source.view.isGeneral() ? 0 : 1);
          },
          1);
    };
    // The multiply clips K at the diagonal of each register tile, so it never reads these.
    if (source.view.isTriangular()) ctx.jumpIf(source.isUnstored(regionOf(rows, {k, step})), "continue");
    branchOnStorage(ctx, block, regionOf(rows, {k, step}), whole, byElement);
  };
  const auto overOuter = [&](const KgenContext::LoopBody& body) {
    ctx.forRange("outer", outer.begin, outer.end, tile, body, 1);
  };
  const auto overDepth = [&](const KgenContext::LoopBody& body) {
    ctx.forRange("k0", depth.begin, depth.end, step, body, 1);
  };
  if (source.view.rowMajor) {
    overOuter([&](const Expr& row) { overDepth([&](const Expr& k) { packTile(row, k); }); });
  } else {
    overDepth([&](const Expr& k) { overOuter([&](const Expr& row) { packTile(row, k); }); });
  }
}

}  // namespace kgen
