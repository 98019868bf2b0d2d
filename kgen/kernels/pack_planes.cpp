#include <numeric>

#include "kernels/generators.hpp"
#include "parts/engine.hpp"
#include "parts/matrix.hpp"
#include "parts/measures.hpp"
#include "parts/panel.hpp"
#include "parts/pieces.hpp"

namespace kgen {
namespace {

constexpr int groupItems = 256;
/// A fallback seldom has work, so it has few groups to dismiss.
constexpr int fallbackGroupsAlongK = 16;

/// A CPU's item cuts a line of a square at a time.
void packSquares(KgenContext& ctx, int side, const Matrix& source, const Panels& panels, const Corner& block,
                 const Expr& stride, const std::optional<Measures>& measures) {
  const PanelLayout& layout = panels.layout;
  const OperandPieces pieces(ctx, source, {layout.outer, layout.depthLimit}, side == 1);
  const auto packSquare = [&](const Corner& piece, const Expr& row, const Expr& k) {
    const Expr first = ctx.constant(
        panels.memory.pointerType(), "square",
        panels.block(block.row, block.col) + layout.square(0, piece.row + row - block.row, piece.col + k - block.col));
    const Row ofA = measures && side == 0 ? measures->readVector(side, piece.row + row) : Row{0};
    const auto packLine = [&](const Expr& line) {
      std::vector<Tile> values;
      for (int step = 0; step < layout.run; step += squareSide)
        values.push_back(side == 0 ? pieces.read(row, k + line + step) : pieces.read(row + line, k + step));
      layout.scheme.storePlanes(ctx, ctx.constant(panels.memory.pointerType(), "to", first + line * layout.run), stride,
                                Tile::stacked(values),
                                measures && side == 1 ? measures->read(side, {piece.row + row + line}).front() : ofA);
    };
    ctx.forRange("line", 0, squareSide, 1, packLine, 1);
  };
  pieces.forEach({block.row, block.row + layout.outer}, {block.col, block.col + layout.depthLimit},
                 [&](const Expr& firstRow, const Expr& firstK) {
                   ctx.forRange(
                       "row", 0, pieces.extent.rows, squareSide,
                       [&](const Expr& row) {
                         ctx.forRange(
                             "k0", 0, pieces.extent.cols, layout.run,
                             [&](const Expr& k) { packSquare({firstRow, firstK}, row, k); }, 1);
                       },
                       1);
                 });
}

/// A group packs one block, which a ring slot then takes in one flat copy.
void packBlock(KgenContext& ctx, Role operand, const Expr& origin) {
  const Matrix source = bindOperand(ctx, operand);
  const Panels panels(ctx, operand, "global");
  const PanelLayout& layout = panels.layout;
  const int chunkDepth = layout.run / layout.depthParts;
  const int chunksInRow = layout.depthLimit / chunkDepth;

  const Scheme& scheme = layout.scheme;
  const int side = operand == Role::a ? 0 : 1;
  // Eight neighbours store one 128-byte line. Beyond those, neighbours follow the operand's contiguous axis.
  const int together = source.view.rowMajor ? std::gcd(layout.outer, 8) : layout.outer;
  const Expr stride =
      scheme.passes > 1 ? ctx.constant("long", "passStride",
                                       cast("long", roundUp(source.cols, layout.depthLimit)) * panels.scalarsPerDepth())
      : layout.hasSquares ? layout.square(1, 0, 0)
                          : layout.place(1, 0, 0);

  ctx.jumpIf(origin >= source.rows, "return");
  const std::optional<Measures> measures = scheme.isMeasured() ? std::optional<Measures>(ctx) : std::nullopt;
  const bool isFallback = ctx.spec().gate.rows != 0;
  if ((scheme.admission && ctx.spec().operation != Operation::packAhead) || (isFallback && measures)) {
    // Shared panels serve the tiles of both sides.
    const Extent tile = ctx.spec().strategy.group;
    const int apart = ctx.spec().operation == Operation::gram ? std::min(tile.rows, tile.cols) : layout.outer;
    Expr needs = measures->needs(side, origin);
    for (int row = apart; row < layout.outer; row += apart)
      needs = needs | measures->needs(side, minOf(origin + row, source.rows - 1));
    ctx.jumpIf(!(needs & (isFallback ? Measures::neededByFallback : Measures::neededFirst)), "return");
  }

  const auto packChunk = [&](const Expr& begin, const Expr& first) {
    const Expr chunk = ctx.integer("chunk", first + localId());
    if (layout.outer * chunksInRow % groupItems != 0)
      ctx.jumpIf(chunk >= layout.outer * chunksInRow, isFallback ? "break" : "return");
    const Expr outer = ctx.integer("outer", chunk / (together * chunksInRow) * together + chunk % together);
    const Expr depth = ctx.integer("depth", chunk / together % chunksInRow * chunkDepth);
    const Row row = measures ? measures->read(side, {origin + outer}).front() : Row{0};
    Tile tile = load(ctx, "v", source, {origin + outer}, {begin + depth, chunkDepth}, 1);
    if (scheme.parts == 2) tile = operand == Role::a ? tile.realFormOfA() : tile.realFormOfB();
    for (int part = 0; part < layout.outerParts; ++part) {
      const Expr to =
          panels.block(origin, begin) + layout.place(0, outer * layout.outerParts + part, depth * layout.depthParts);
      scheme.storePlanes(ctx, ctx.constant(panels.memory.pointerType(), "to", to), stride,
                         tile.transposed().columnTile(part), row);
    }
  };
  const auto packStep = [&](const Expr& begin) {
    if (layout.hasSquares) return packSquares(ctx, side, source, panels, {origin, begin}, stride, measures);
    ctx.forRange(
        "first", 0, layout.outer * chunksInRow, groupItems, [&](const Expr& first) { packChunk(begin, first); },
        scheme.passes > 1 ? 1 : KgenContext::unrollFully);
  };
  const Expr begin = ctx.integer("kBegin", groupId(0) * layout.depthLimit);
  isFallback ? ctx.forRange("k0", begin, source.cols, groupCount(0) * layout.depthLimit, packStep, 1) : packStep(begin);
}

}  // namespace

Kernel packPlanes(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  clearTurns(ctx);
  // Shared panels are packed once, by the side with the larger blocks.
  const bool isShared = ctx.spec().operation == Operation::gram;
  const bool packsA =
      isShared ? strategy.group.rows >= strategy.group.cols : ctx.spec().operation != Operation::packedAhead;
  const bool packsB = !isShared || !packsA;
  const Expr panelsOfA = ctx.integer("panelsOfA", packsA ? ceilDiv(ctx.sizes().m, strategy.group.rows) : 0);
  ctx.ifThen(
      !packsB || (packsA && groupId(1) < panelsOfA),
      [&] { packBlock(ctx, Role::a, ctx.integer("origin", groupId(1) * strategy.group.rows)); },
      [&] { packBlock(ctx, Role::b, ctx.integer("origin", (groupId(1) - panelsOfA) * strategy.group.cols)); });
  const std::int64_t mostAlongK = ctx.spec().gate.rows != 0 ? fallbackGroupsAlongK : largestSize;
  return ctx.finish(
      "pack", strategy.walksOnEngine() ? 1 : groupItems, "one for each K step and each panel of A, then of B",
      [=](const Sizes& sizes, const OwnArguments&) {
        return Range{minOf(ceilDiv(sizes.k, strategy.depth), mostAlongK),
                     packsA * ceilDiv(sizes.m, strategy.group.rows) + packsB * ceilDiv(sizes.n, strategy.group.cols),
                     sizes.batch};
      });
}

}  // namespace kgen
