#include <numeric>

#include "kernels/generators.hpp"
#include "parts/matrix.hpp"
#include "parts/panel.hpp"
#include "parts/schedule.hpp"

namespace kgen {
namespace {

/// Cuts an operand into pieces, one for each group, that are long on the axis that is contiguous in memory.
struct Pieces {
  Pieces(const KernelSpec& spec, Role role)
      : operand(role), layout(spec, role), packed(role == Role::a ? spec.strategy.packsA() : spec.strategy.packsB()) {
    const bool alongDepth = (role == Role::a ? spec.a : spec.b).rowMajor;
    outer = roundUp(alongDepth ? 48 : 1024, layout.outer);
    depth = alongDepth ? 1024 : 48;
  }

  template <class Integer>
  [[nodiscard]] Integer across(const SizesOf<Integer>& sizes) const {
    return ceilDiv(operand == Role::a ? sizes.m : sizes.n, outer);
  }

  template <class Integer>
  [[nodiscard]] Integer count(const SizesOf<Integer>& sizes, const Integer& blockDepth) const {
    return packed ? across(sizes) * ceilDiv(sizes.k, blockDepth) * ceilDiv(blockDepth, depth) : 0;
  }

  Role operand;
  PanelLayout layout;
  bool packed;
  int outer = 0;
  int depth = 0;
};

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

/// Packs one piece, in the order in which the operand lies in memory.
void packPiece(KgenContext& ctx, const Pieces& pieces, const Expr& index) {
  const Matrix source = bindOperand(ctx, pieces.operand);
  const Panels panels(ctx, pieces.operand, "global");
  const PanelLayout& layout = panels.layout;
  const Expr across = ctx.integer("across", pieces.across(ctx.sizes()));
  const Expr inBlock = ctx.integer("piecesInBlock", ceilDiv(panels.blockDepth, pieces.depth));
  const Expr origin = ctx.integer("origin", index % across * pieces.outer);
  const Expr outerEnd = ctx.integer("outerEnd", minOf(origin + pieces.outer, source.rows));
  const Expr blockBegin = ctx.integer("blockBegin", index / across / inBlock * panels.blockDepth);
  const Expr begin = ctx.integer("kBegin", blockBegin + index / across % inBlock * pieces.depth);
  const Expr end = ctx.integer("kEnd", minOf(begin + pieces.depth, minOf(blockBegin + panels.blockDepth, source.cols)));
  const int widest = widestAccess(ctx.device(), source.view.type);
  const int step = std::min(widest, 8 / layout.outerParts);

  const auto packTile = [&](const Expr& outer, const Expr& k) {
    const Expr to =
        ctx.constant(panels.memory.pointerType(), "block",
                     panels.block(outer, blockBegin) + cast("long", k - blockBegin) * layout.scalarsPerDepth());
    const Axis rows{outer, layout.outer};
    const auto whole = [&](const Matrix& plain) {
      storeFlat(ctx, panels.memory, to, read(ctx, "x", plain, rows, {k, step}, widest).interleaved());
    };
    const auto byElement = [&] {
      const auto column = [&](const Expr& j) {
        const auto element = [&](const Expr& i) {
          const Tile value = readGuarded(ctx, "x", source, {outer + i}, {k + j});
          write(ctx, {{value.type()}, "global", to, layout.outer}, {i}, {j}, value, 1);
        };
        ctx.forRange("i", 0, layout.outer, 1, element, 1);
      };
      ctx.forRange("j", 0, minOf(end - k, step), 1, column, 1);
    };
    // The multiply clips K at the diagonal of each register tile, so it never reads these.
    if (source.view.isTriangular()) ctx.jumpIf(source.isUnstored(regionOf(rows, {k, step})), "continue");
    Matrix block = source;
    block.cols = end;
    branchOnStorage(ctx, block, regionOf(rows, {k, step}), whole, byElement);
  };
  const auto overOuter = [&](const KgenContext::LoopBody& body) {
    ctx.forRange("outer", origin, outerEnd, layout.outer, body, 1);
  };
  const auto overDepth = [&](const KgenContext::LoopBody& body) { ctx.forRange("k0", begin, end, step, body, 1); };
  if (source.view.rowMajor) {
    overOuter([&](const Expr& outer) { overDepth([&](const Expr& k) { packTile(outer, k); }); });
  } else {
    overDepth([&](const Expr& k) { overOuter([&](const Expr& outer) { packTile(outer, k); }); });
  }
}

}  // namespace

Kernel packForWalking(KgenContext& ctx) {
  const Pieces a(ctx.spec(), Role::a);
  const Pieces b(ctx.spec(), Role::b);
  const SizesOf<Expr> sizes = ctx.sizes();
  const Expr depth = ctx.integer("depth", a.layout.blockDepth(sizes.k));
  const Expr ofA = ctx.integer("piecesOfA", a.count(sizes, depth));
  const Expr piece = dealtPiece(ctx);
  if (a.packed) ctx.ifThen(piece < ofA, [&] { packPiece(ctx, a, piece); });
  if (b.packed)
    ctx.ifThen(piece >= ofA && piece - ofA < b.count(sizes, depth), [&] { packPiece(ctx, b, piece - ofA); });
  return ctx.finish("pack", 1, "at least one for each piece of the packed operands",
                    [a, b, units = ctx.device().units](const Sizes& size) {
                      const std::int64_t blockDepth = a.layout.blockDepth(size.k);
                      return dealtGroups(a.count(size, blockDepth) + b.count(size, blockDepth), units, size.batch);
                    });
}

}  // namespace kgen
