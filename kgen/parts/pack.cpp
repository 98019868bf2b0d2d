#include "parts/pack.hpp"

#include <bit>
#include <numeric>

#include "parts/vector.hpp"

namespace kgen {
namespace {

/// The lanes of a tile, column after column.
std::vector<Lane> lanesOf(const Tile& tile) {
  const Tile real = tile.interleaved();
  std::vector<Lane> lanes;
  forEachVector({real.rows(), real.cols()}, 1, [&](int row, int col) { lanes.push_back(real.lane(row, col)); });
  return lanes;
}

}  // namespace

std::vector<Lane> zippedLanesOf(KgenContext& ctx, const Tile& tile) {
  const int parts = partsOf(tile.type());
  const int width = tile.cols() * parts;
  std::vector<Lane> lanes = lanesOf(tile.transposed());
  for (int zipped = 1; zipped < tile.rows(); zipped *= 2) {
    std::vector<Lane> next;
    for (int first = 0; first < std::ssize(lanes); first += width) {
      std::vector<Lane> vector;
      for (int lane = first; lane < first + width; ++lane) {
        vector.push_back(lanes[lane / parts % 2 * lanes.size() / 2 + lane / parts / 2 * parts + lane % parts]);
      }
      const Expr name = ctx.constant(registerType(tile.type(), width), "zipped", join(tile.type(), vector));
      for (int lane = 0; lane < width; ++lane) next.push_back({name, lane, width});
    }
    lanes = std::move(next);
  }
  return lanes;
}

void unpackPanel(KgenContext& ctx, const Matrix& panel, int tile, const Matrix& target, const Expr& firstRow) {
  const Type type = target.view.type;
  const int side = std::gcd(tile, widestAccess(ctx.device(), type));
  const int width = side * partsOf(type);
  const auto unpackSquare = [&](const Expr& row, const Expr& col) {
    const Axis rows{firstRow + row, side};
    const auto whole = [&] {
      Tile square = read(ctx, "x", panel, {row, side}, {col, side}, side);
      if (target.view.rowMajor) {
        const std::vector<Lane> lanes = zippedLanesOf(ctx, square.transposed());
        square = Tile(type, {side, side}, width, [&](int /*first*/, int line) {
                   return ctx.constant(registerType(type, width), "turned",
                                       join(type, std::span(lanes).subspan(line * width, width)));
                 }).transposed();
      }
      write(ctx, target, rows, {col, side}, square, side);
    };
    const auto byColumn = [&] {
      ctx.forRange(
          "j", col, minOf(col + side, target.cols), 1,
          [&](const Expr& j) {
            forEachRun(ctx, {row, minOf(row + side, target.rows - firstRow)}, side, !target.view.rowMajor,
                       [&](const Expr& i, int count) {
                         write(ctx, target, {firstRow + i, count}, {j}, read(ctx, "x", panel, {i, count}, {j}, count),
                               count);
                       });
          },
          1);
    };
    ctx.ifThen(target.isPlain(regionOf(rows, {col, side})), whole, byColumn);
  };
  ctx.forRange(
      "col", 0, target.cols, side,
      [&](const Expr& col) {
        ctx.forRange("part", 0, tile, side, [&](const Expr& row) { unpackSquare(row, col); }, 1);
      },
      1);
}

void packBlock(KgenContext& ctx, const Matrix& source, const Interval& outer, const Interval& depth, int tile,
               const Memory& memory, const std::function<Expr(const Expr&)>& panelOf) {
  const Type type = computedAs(source.view.type);
  const int parts = partsOf(type);
  const int widest = widestAccess(ctx.device(), type);
  // It goes in pieces that are one vector of each of a few columns, or else all of those columns.
  const int height = tile % widest == 0 ? widest : tile;
  const bool zips = source.view.rowMajor && std::has_single_bit(static_cast<unsigned>(height));
  const int step = zips ? widest : std::min(widest, 8 / parts);
  Matrix block = source;
  block.cols = depth.end;

  const auto packPiece = [&](const Expr& row, const Expr& k) {
    const Expr first = ctx.integer("panelRow", row - (height == tile ? 0 : row % tile));
    // The multiply clips K at the diagonal of each register tile, so it never reads these.
    if (source.view.isTriangular()) ctx.jumpIf(source.isUnstored(regionOf({first, tile}, {k, step})), "continue");
    const Expr to = ctx.constant(memory.pointerType(), "to",
                                 panelOf(first) + (cast("long", k - depth.begin) * tile + (row - first)) * parts);
    const auto whole = [&](const Matrix& plain) {
      // Ask for what lies a little further along K.
      for (int line = 0;
           !plain.view.isPatches() && !plain.view.hasBlocks() && line < (plain.view.rowMajor ? height : step); ++line) {
        prefetch(ctx, plain.view.rowMajor ? plain.address(row + line, k + 256 / bytesOf(type))
                                          : plain.address(row, k + (step + line)));
      }
      const Tile piece = read(ctx, "x", plain, {row, height}, {k, step}, widest);
      const std::vector<Lane> lanes = zips && plain.view.rowMajor ? zippedLanesOf(ctx, piece) : lanesOf(piece);
      const int width = std::gcd(height * step, widest) * parts;
      for (int lane = 0; lane < std::ssize(lanes); lane += width) {
        memory.store(ctx, to + lane * (tile / height), width, join(type, std::span(lanes).subspan(lane, width)));
      }
    };
    const auto byColumn = [&] {
      const Matrix panel{{type}, memory.space, to, tile};
      const auto packColumn = [&](const Expr& j) {
        const Axis rows{row, height};
        ctx.ifThen(
            !source.view.rowMajor && source.isPlain(regionOf(rows, {k + j})),
            [&] { write(ctx, panel, {0, height}, {j}, read(ctx, "x", source, rows, {k + j}, widest), widest); },
            [&] {
              ctx.forRange(
                  "i", 0, height, 1,
                  [&](const Expr& i) {
                    write(ctx, panel, {i}, {j}, readGuarded(ctx, "x", source, {row + i}, {k + j}), 1);
                  },
                  1);
            });
      };
      ctx.forRange("j", 0, minOf(depth.end - k, step), 1, packColumn, 1);
    };
    if (source.view.isPatches()) return ctx.ifThen(k + step <= depth.end, [&] { whole(block); }, byColumn);
    branchOnStorage(ctx, block, regionOf({row, height}, {k, step}), whole, byColumn);
  };
  const Expr end = ctx.integer("paddedEnd", roundUp(outer.end, tile));
  const auto overOuter = [&](const KgenContext::LoopBody& body) {
    ctx.forRange("outer", outer.begin, end, height, body, 1);
  };
  const auto overDepth = [&](const KgenContext::LoopBody& body) {
    ctx.forRange("k0", depth.begin, depth.end, step, body, 1);
  };
  if (source.view.rowMajor) {
    overOuter([&](const Expr& row) { overDepth([&](const Expr& k) { packPiece(row, k); }); });
  } else {
    overDepth([&](const Expr& k) { overOuter([&](const Expr& row) { packPiece(row, k); }); });
  }
}

}  // namespace kgen
