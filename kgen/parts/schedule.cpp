#include "parts/schedule.hpp"

#include "parts/matrix.hpp"

namespace kgen {
namespace {

Expr turnCounter(KgenContext& ctx) {
  const Expr flags = flagCount(ctx.spec(), ctx.sizes());
  return ctx.buffer(Role::scratch, "global uint*")[workspaceOffset(ctx, Role::scratch) + flags];
}

}  // namespace

Corner groupCorner(KgenContext& ctx, const Expr& index) {
  const KernelSpec& spec = ctx.spec();
  const auto [m, n, k, batch] = ctx.sizes();
  const Extent tile = spec.strategy.group;
  // Tiles go in bands of rows, or of columns where those differ in the length of K.
  const bool byColumns = spec.b.isTriangular();
  const View& banded = byColumns ? spec.b : spec.a;
  const int bandTiles = std::max(1, (banded.isTriangular() ? 512 : 2048) / (byColumns ? tile.cols : tile.rows));
  const Expr tileRows = ctx.integer("tileRows", maxOf(ceilDiv(m, tile.rows), 1));
  const Expr tileCols = ctx.integer("tileCols", maxOf(ceilDiv(n, tile.cols), 1));
  const Expr& across = byColumns ? tileCols : tileRows;
  const Expr& along = byColumns ? tileRows : tileCols;
  const Expr band = ctx.integer("band", index / along / bandTiles * bandTiles);
  const Expr width = ctx.integer("bandWidth", minOf(across - band, bandTiles));
  const Expr inBand = ctx.integer("inBand", index - band * along);
  Expr first = band + inBand % width;
  if (banded.isTriangular() && banded.lower) first = across - 1 - first;
  const Expr second = inBand / width;
  return {ctx.integer("groupRow", (byColumns ? second : first) * tile.rows),
          ctx.integer("groupCol", (byColumns ? first : second) * tile.cols)};
}

Interval evenShare(KgenContext& ctx, const std::string& name, const Expr& extent, int tile, const Expr& share,
                   const Expr& shares) {
  const Expr tiles = ctx.constant("long", name + "Tiles", ceilDiv(extent, tile));
  const auto edge = [&](const Expr& index) { return cast("int", tiles * index / shares) * tile; };
  return {ctx.integer(name + "Begin", edge(share)), ctx.integer(name + "End", edge(share + 1))};
}

void clearTurns(KgenContext& ctx) {
  if (!takesTurns(ctx.spec().strategy)) return;
  ctx.ifThen(equal(groupId(0) + groupId(1), 0) && ctx.sizes().m > 0, [&] { ctx.assign(turnCounter(ctx), 0); });
}

void forEachTurn(KgenContext& ctx, const std::function<void(const Expr& turn)>& body) {
  ctx.jumpIf(equal(ctx.sizes().m, 0), "return");
  ctx.comment("There are as many turns as groups, but a core that is ahead takes those of one that is behind.");
  ctx.block("for (;;)", [&] {
    const Expr turn = ctx.integer("turn", call("atomic_inc", {Expr('&' + turnCounter(ctx).str())}));
    ctx.jumpIf(turn >= groupCount(0) * groupCount(1), "return");
    body(turn);
  });
}

Kernel finishByTiles(KgenContext& ctx, int groupItems) {
  const int resident = residentGroups(ctx.device(), ctx.spec());
  const std::string groups = isPersistent(ctx.spec())
                                 ? "up to " + std::to_string(resident) + ", which take the tiles of C in turn"
                                 : "one for each tile of C";
  return ctx.finish("matmul", groupItems, groups,
                    [spec = ctx.spec(), resident](const Sizes& sizes, const OwnArguments&) {
                      return Range{tileGroups(sizes, spec, resident), 1, sizes.batch};
                    });
}

Kernel finishByGrid(KgenContext& ctx, std::string_view name, int groupItems, Extent tile) {
  return ctx.finish(name, groupItems, "one for each tile of the output",
                    [tile](const Sizes& sizes, const OwnArguments&) {
                      return Range{ceilDiv(sizes.m, tile.rows), ceilDiv(sizes.n, tile.cols), sizes.batch};
                    });
}

Expr isOutsideOutput(KgenContext& ctx, const Corner& corner, Extent tile) {
  const View& c = ctx.spec().c;
  if (c.isGeneral()) return 0;
  const Matrix shape{c, "", 0, 0, 0, 0, ctx.field(Role::c, Field::diagonal)};
  return shape.isUnstored(regionOf({corner.row, tile.rows}, {corner.col, tile.cols}));
}

Interval depthRange(KgenContext& ctx, const Corner& corner, Extent tile, int step) {
  Interval range{0, ctx.sizes().k};
  const auto clip = [&](const View& view, Role role, const Expr& first, int count) {
    if (!view.isTriangular()) return;
    const Expr diagonal = first + ctx.field(role, Field::diagonal);
    if (view.lower) {
      range.end = ctx.integer("kEnd", minOf(range.end, maxOf(diagonal + count, 0)));
    } else {
      range.begin = ctx.integer("kBegin", maxOf(range.begin, diagonal) / step * step);
    }
  };
  clip(ctx.spec().a, Role::a, corner.row, tile.rows);
  clip(ctx.spec().b, Role::b, corner.col, tile.cols);
  return range;
}

Expr workspaceOffset(KgenContext& ctx, Role role) {
  const Expr first = ctx.field(role, Field::offset);
  return first + (ctx.spec().batching == Batching::none ? 0 : groupId(batchDimension) * ctx.field(role, Field::stride));
}

Expr tileIndex(KgenContext& ctx, const Corner& corner, Extent tile) {
  return corner.row / tile.rows + corner.col / tile.cols * ceilDiv(ctx.sizes().m, tile.rows);
}

Expr tileFlag(KgenContext& ctx, Role flags, const Corner& corner, Extent tile) {
  return ctx.buffer(flags, "global uint*")[workspaceOffset(ctx, flags) + tileIndex(ctx, corner, tile)];
}

}  // namespace kgen
