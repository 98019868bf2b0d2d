

#include "kernels/generators.hpp"
#include "parts/pack.hpp"
#include "parts/panel.hpp"
#include "parts/schedule.hpp"

namespace kgen {
namespace {

/// Cuts an operand into pieces, one for each group, that are long on the axis that is contiguous in memory.
struct Pieces {
  Pieces(const KernelSpec& spec, Role role)
      : operand(role),
        layout(spec, role),
        packed(role == Role::a ? spec.strategy.packsA() && spec.operation != Operation::packedAhead
                               : spec.strategy.packsB()) {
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
  packBlock(ctx, source, {origin, outerEnd}, {begin, end}, layout.outer, panels.memory, [&](const Expr& row) {
    return panels.block(row, blockBegin) + cast("long", begin - blockBegin) * layout.scalarsPerDepth();
  });
}

}  // namespace

Kernel packForWalking(KgenContext& ctx) {
  const Pieces a(ctx.spec(), Role::a);
  const Pieces b(ctx.spec(), Role::b);
  const SizesOf<Expr> sizes = ctx.sizes();
  const Expr depth = ctx.integer("depth", a.layout.blockDepth(sizes.k));
  const Expr ofA = ctx.integer("piecesOfA", a.count(sizes, depth));
  clearTurns(ctx);
  const Expr piece = dealtPiece(ctx);
  if (a.packed) ctx.ifThen(piece < ofA, [&] { packPiece(ctx, a, piece); });
  if (b.packed)
    ctx.ifThen(piece >= ofA && piece - ofA < b.count(sizes, depth), [&] { packPiece(ctx, b, piece - ofA); });
  return ctx.finish("pack", 1, "at least one for each piece of the packed operands",
                    [a, b, units = ctx.device().units](const Sizes& size, const OwnArguments&) {
                      const std::int64_t blockDepth = a.layout.blockDepth(size.k);
                      return dealtGroups(maxOf(a.count(size, blockDepth) + b.count(size, blockDepth), 1), units,
                                         size.batch);
                    });
}

}  // namespace kgen
