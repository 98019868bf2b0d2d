#include "parts/walker.hpp"

#include "parts/multiply.hpp"

namespace kgen {

WalkedOperand::WalkedOperand(KgenContext& ctx, Role role) : ctx_(ctx), role_(role) {
  const Strategy& strategy = ctx.spec().strategy;
  if (role == Role::a ? strategy.packsA() : strategy.packsB()) {
    panels_.emplace(ctx, role, "const global");
  } else {
    matrix_ = bindOperand(ctx, role);
  }
}

void WalkedOperand::aim(const Expr& outer, const Expr& k) {
  const Extent item = ctx_.spec().strategy.item;
  outer_ = {outer, role_ == Role::a ? item.rows : item.cols};
  if (!panels_) return;
  const PanelLayout& layout = panels_->layout;
  const Expr block =
      ctx_.constant(panels_->memory.pointerType(), role_ == Role::a ? "blockA" : "blockB", panels_->block(outer, k));
  outer_ = {0, layout.outer * layout.outerParts};
  blockBegin_ = k;
  matrix_ = {{layout.scalar}, "const global", block, outer_.count};
}

Expr WalkedOperand::isPlain(const Interval& range) const {
  return panels_ ? 1 : matrix_.isPlain({outer_.origin, outer_.last(), range.begin, range.end - 1});
}

Tile WalkedOperand::at(const Expr& k, bool guarded) const {
  const std::string_view name = role_ == Role::a ? "a" : "b";
  const int parts = partsOf(ctx_.spec().a.type);
  const int length = role_ == Role::a ? ctx_.spec().strategy.vector : 1;
  if (panels_) {
    return read(ctx_, name, matrix_, outer_, {(k - blockBegin_) * parts, parts}, length * panels_->layout.outerParts);
  }
  const Tile tile =
      guarded ? readGuarded(ctx_, name, matrix_, outer_, {k}) : read(ctx_, name, matrix_, outer_, {k}, length);
  return role_ == Role::a ? tile.realFormOfA() : tile.realFormOfB();
}

Interval evenShare(KgenContext& ctx, std::string_view name, const Expr& extent, int tile, int dimension) {
  const Expr tiles = ctx.constant("long", std::string(name) + "Tiles", ceilDiv(extent, tile));
  const auto edge = [&](const Expr& group) { return cast("int", tiles * group / groupCount(dimension)) * tile; };
  return {ctx.integer(std::string(name) + "Begin", edge(groupId(dimension))),
          ctx.integer(std::string(name) + "End", edge(groupId(dimension) + 1))};
}

void multiplyRange(KgenContext& ctx, const Tile& sum, const Interval& range, const Expr& plain,
                   const std::function<std::array<Tile, 2>(const Expr&, bool)>& operands) {
  const auto loop = [&](bool guarded) {
    const auto multiplyAt = [&](const Expr& k) {
      const auto [a, b] = operands(k, guarded);
      multiplyAdd(ctx, sum.interleaved(), a, b);
    };
    ctx.forRange("depth", range.begin, range.end, 1, multiplyAt, guarded ? 1 : 4 / partsOf(sum.type()));
  };
  ctx.ifThen(
      plain, [&] { loop(false); }, [&] { loop(true); });
}

void prefetchTile(KgenContext& ctx, const Matrix& matrix, const Corner& corner, Extent tile) {
  if (matrix.view.rowMajor)
    return prefetchTile(ctx, matrix.transposed(), {corner.col, corner.row}, {tile.cols, tile.rows});
  constexpr int cacheLineBytes = 64;
  for (int col = 0; col < tile.cols; ++col) {
    for (int row = 0; row < tile.rows; row += cacheLineBytes / bytesOf(matrix.view.type)) {
      prefetch(ctx, matrix.address(corner.row + row, corner.col + col));
    }
    prefetch(ctx, matrix.address(corner.row + (tile.rows - 1), corner.col + col));
  }
}

}  // namespace kgen
