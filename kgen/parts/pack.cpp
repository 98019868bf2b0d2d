#include "parts/pack.hpp"

#include <bit>
#include <numeric>

#include "model/text.hpp"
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

/// Whether reading one element takes no more than a load.
bool isSimple(const View& view) {
  return view.isGeneral() && !view.isPatches() && view.storedType() == computedAs(view.type);
}

/// The side of the squares that are turned in registers. A solver has a shorter vector for short lines.
int turnedSide(const KgenContext& ctx, Type type) {
  const int widest = widestAccess(ctx.device(), type);
  return usesSolver(ctx.spec().generator) ? std::min(widest, ctx.spec().strategy.vector) : widest;
}

/// Part of one column of a piece that meets an edge or the diagonal, into a panel's column `to`.
void packColumn(KgenContext& ctx, const Matrix& source, const Axis& rows, const Expr& col, const Matrix& panel,
                const Expr& to) {
  const Type type = panel.view.type;
  const int widest = widestAccess(ctx.device(), type);
  const auto store = [&](const Tile& values) { write(ctx, panel, {0, rows.count}, {to}, values, widest); };
  if (source.view.rowMajor && isSimple(source.view)) return store(readGuarded(ctx, "x", source, rows, {col}));
  // A masked vector reaches a little way into the next columns, which the last ones lack, and which another core
  // may be writing if the matrix is an output.
  const bool masks = isSimple(source.view) && rows.count == widest && source.role != Role::c;
  const Expr isSafe = source.isPlain(regionOf(rows, {col})) || (masks ? col + panel.ld < source.cols : 0);
  const auto asVectors = [&] {
    const Tile values = read(ctx, "x", source, rows, {col}, widest);
    if (!masks) return store(values);
    const std::string vector = registerType(type, widest * partsOf(type));
    const Expr wanted = maskOf(ctx, type, rows.origin, widest, {0, source.rows});
    store(asColumn(type, ctx.constant(vector, "kept", choose(wanted, values.column(0, 0, widest), cast(vector, 0))),
                   widest));
  };
  const auto element = [&](const Expr& i) {
    write(ctx, panel, {i}, {to}, readGuarded(ctx, "x", source, {rows.origin + i}, {col}), 1);
  };
  ctx.ifThen(!source.view.rowMajor && isSafe, asVectors, [&] { ctx.forRange("i", 0, rows.count, 1, element, 1); });
}

/// Where the piece of a line that is due at `next` begins. If several elements are left over, it overlaps the piece
/// before it, and is still a whole vector.
Expr pieceStart(KgenContext& ctx, const Matrix& matrix, const Interval& line, const Expr& next, int length) {
  if (!matrix.view.rowMajor || matrix.view.aligned) return next;
  return ctx.integer("start", choose(line.end - next > 2, maxOf(minOf(next, line.end - length), line.begin), next));
}

/// Asks for what lies a little further along K. Past the last column there may be no page, and looking for one is slow,
/// so there it asks for later rows.
void prefetchAfter(KgenContext& ctx, const Matrix& matrix, const Axis& rows, const Axis& depth, const Expr& cols) {
  const int run = 256 / bytesOf(computedAs(matrix.view.type));
  if (matrix.view.rowMajor) {
    for (int i = 0; i < rows.count; ++i) prefetch(ctx, matrix.address(rows.at(i), depth.origin + run));
    return;
  }
  const Expr goesOn = depth.at(2 * depth.count) <= cols;
  const Expr row = ctx.integer("rowAhead", rows.origin + choose(goesOn, 0, run));
  const Expr col = ctx.integer("colAhead", depth.origin + choose(goesOn, depth.count, 0));
  for (int i = 0; i < depth.count; ++i) prefetch(ctx, matrix.address(row, col + i));
}

/// The elements of two vectors in turn, from their lower halves or their upper ones.
Expr zip(KgenContext& ctx, Type type, int width, bool upper, const Expr& a, const Expr& b) {
  const int parts = partsOf(type);
  const std::string vector = registerType(type, width);
  const auto body = [&] {
    std::vector<Expr> arguments{Expr("a"), Expr("b")};
    std::vector<Lane> lanes;
    for (int lane = 0; lane < width; ++lane) {
      const int source = lane / parts % 2;
      lanes.push_back({arguments[source], (upper ? width / 2 : 0) + lane / parts / 2 * parts + lane % parts, width});
      arguments.emplace_back(source * width + lanes.back().index);
    }
    // Given lane by lane, Clang merges the steps of a transposition into three times as many shuffles.
    ctx.line("#ifdef __clang__");
    ctx.line("return " + call("__builtin_shufflevector", arguments).str() + ';');
    ctx.line("#else");
    ctx.line("return " + join(type, lanes).str() + ';');
    ctx.line("#endif");
  };
  const std::string name = formatted("zip{}_{}x{}", upper ? "Upper" : "Lower", nameOf(type), width / parts);
  return call(ctx.helper(vector, name, formatted("{0} a, {0} b", vector), body), {a, b});
}

}  // namespace

std::vector<Lane> zippedLanesOf(KgenContext& ctx, const Tile& tile) {
  const int parts = partsOf(tile.type());
  const int width = tile.cols() * parts;
  std::vector<Lane> lanes = lanesOf(tile.transposed());
  for (int zipped = 1; zipped < tile.rows(); zipped *= 2) {
    std::vector<Lane> next;
    for (int first = 0; first < std::ssize(lanes); first += width) {
      const auto source = [&](std::size_t half) {
        return join(tile.type(), std::span(lanes).subspan(half * lanes.size() / 2 + first / 2 / width * width, width));
      };
      const Expr name = ctx.constant(registerType(tile.type(), width), "zipped",
                                     zip(ctx, tile.type(), width, first / width % 2 != 0, source(0), source(1)));
      for (int lane = 0; lane < width; ++lane) next.push_back({name, lane, width});
    }
    lanes = std::move(next);
  }
  return lanes;
}

void unpackPanel(KgenContext& ctx, const Matrix& panel, int tile, const Matrix& target, const Expr& firstRow) {
  const Type type = target.view.type;
  const int side = std::gcd(tile, turnedSide(ctx, type));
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
      [&](const Expr& next) {
        const Expr col = pieceStart(ctx, target, {0, target.cols}, next, side);
        ctx.forRange("part", 0, tile, side, [&](const Expr& row) { unpackSquare(row, col); }, 1);
      },
      1);
}

void packBlock(KgenContext& ctx, const Matrix& source, const Interval& outer, const Interval& depth, int tile,
               const Memory& memory, const std::function<Expr(const Expr&)>& panelOf) {
  const Type type = computedAs(source.view.type);
  const int parts = partsOf(type);
  const int widest = turnedSide(ctx, type);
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
      if (!plain.view.isPatches() && !plain.view.hasBlocks())
        prefetchAfter(ctx, plain, {row, height}, {k, step}, source.cols);
      const Tile piece = read(ctx, "x", plain, {row, height}, {k, step}, widest);
      const std::vector<Lane> lanes = zips && plain.view.rowMajor ? zippedLanesOf(ctx, piece) : lanesOf(piece);
      const int width = std::gcd(height * step, widest) * parts;
      for (int lane = 0; lane < std::ssize(lanes); lane += width) {
        memory.store(ctx, to + lane * (tile / height), width, join(type, std::span(lanes).subspan(lane, width)));
      }
    };
    const auto byColumn = [&] {
      const Matrix panel{{type}, memory.space, to, tile};
      ctx.forRange(
          "j", 0, minOf(depth.end - k, step), 1,
          [&](const Expr& j) { packColumn(ctx, source, {row, height}, k + j, panel, j); }, 1);
    };
    if (source.view.isPatches()) return ctx.ifThen(k + step <= depth.end, [&] { whole(block); }, byColumn);
    branchOnStorage(ctx, block, regionOf({row, height}, {k, step}), whole, byColumn);
  };
  const Expr end = ctx.integer("paddedEnd", roundUp(outer.end, tile));
  const auto overOuter = [&](const KgenContext::LoopBody& body) {
    ctx.forRange("outer", outer.begin, end, height, body, 1);
  };
  const auto overDepth = [&](const KgenContext::LoopBody& body) {
    const auto piece = [&](const Expr& k) {
      body(isSimple(source.view) && height == widest ? pieceStart(ctx, source, depth, k, step) : k);
    };
    ctx.forRange("k0", depth.begin, depth.end, step, piece, 1);
  };
  if (source.view.rowMajor) {
    overOuter([&](const Expr& row) { overDepth([&](const Expr& k) { packPiece(row, k); }); });
  } else {
    overDepth([&](const Expr& k) { overOuter([&](const Expr& row) { packPiece(row, k); }); });
  }
}

}  // namespace kgen
