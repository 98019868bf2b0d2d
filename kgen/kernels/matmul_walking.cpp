#include <optional>

#include "kernels/generators.hpp"
#include "parts/epilogue.hpp"
#include "parts/multiply.hpp"
#include "parts/panel.hpp"
#include "parts/schedule.hpp"

namespace kgen {
namespace {

constexpr int cacheLineBytes = 64;

/// An operand as the micro-kernel reads it: from its panels, or in place.
class Source {
 public:
  Source(KgenContext& ctx, Role role, bool packed) : ctx_(ctx), role_(role) {
    if (packed) {
      panels_.emplace(ctx, role, "const global");
    } else {
      matrix_ = bindOperand(ctx, role);
    }
  }

  /// Turns to the register tile that starts at `outer`, in the block of K that starts at `k`.
  void aim(const Expr& outer, const Expr& k) {
    const Extent item = ctx_.spec().strategy.item;
    outer_ = {outer, role_ == Role::a ? item.rows : item.cols};
    if (!panels_) return;
    const PanelLayout& layout = panels_->layout;
    outer_ = {0, layout.outer * layout.outerParts};
    blockBegin_ = k;
    matrix_ = {
        {layout.scalar},
        "const global",
        ctx_.constant(panels_->memory.pointerType(), role_ == Role::a ? "blockA" : "blockB", panels_->block(outer, k)),
        outer_.count};
  }

  [[nodiscard]] Expr isPlain(const Interval& range) const {
    return panels_ ? 1 : matrix_.isPlain({outer_.origin, outer_.last(), range.begin, range.end - 1});
  }

  /// The real form of the tile for one value of K.
  [[nodiscard]] Tile at(const Expr& k, bool guarded) const {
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

 private:
  KgenContext& ctx_;
  Role role_;
  std::optional<Panels> panels_;
  Matrix matrix_{{}, "", 0, 0};
  Axis outer_{0};
  Expr blockBegin_ = 0;
};

/// This group's even share of the register tiles along one axis.
Interval shareOf(KgenContext& ctx, std::string_view name, const Expr& extent, int tile, int dimension) {
  const Expr tiles = ctx.constant("long", std::string(name) + "Tiles", ceilDiv(extent, tile));
  const auto edge = [&](const Expr& group) { return cast("int", tiles * group / groupCount(dimension)) * tile; };
  return {ctx.integer(std::string(name) + "Begin", edge(groupId(dimension))),
          ctx.integer(std::string(name) + "End", edge(groupId(dimension) + 1))};
}

void prefetchTile(KgenContext& ctx, const Matrix& c, const Corner& corner, Extent tile) {
  const int lineElements = cacheLineBytes / bytesOf(c.view.type);
  for (int col = 0; col < tile.cols; ++col) {
    for (int row = 0; row < tile.rows; row += lineElements)
      prefetch(ctx, c.address(corner.row + row, corner.col + col));
    prefetch(ctx, c.address(corner.row + (tile.rows - 1), corner.col + col));
  }
}

}  // namespace

Kernel walkingMatmul(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(ctx.spec().a.type);
  const Extent tile = strategy.item;
  const SizesOf<Expr> sizes = ctx.sizes();
  Source a(ctx, Role::a, strategy.packsA());
  Source b(ctx, Role::b, strategy.packsB());
  const Matrix c = bindOperand(ctx, Role::c);
  const Interval rows = shareOf(ctx, "row", sizes.m, tile.rows, 0);
  const Interval cols = shareOf(ctx, "col", sizes.n, tile.cols, 1);
  const Expr step = ctx.integer("step", PanelLayout(ctx.spec(), Role::a).blockDepth(sizes.k));

  const auto multiplyTile = [&](const Corner& corner, const Expr& block, const Expr& beta) {
    ctx.jumpIf(isOutsideOutput(ctx, corner, tile), "continue");
    const Interval nonzero = depthRange(ctx, corner, tile, 1);
    const Interval range{ctx.integer("first", maxOf(nonzero.begin, block)),
                         ctx.integer("end", minOf(nonzero.end, block + step))};
    ctx.jumpIf(block > 0 && range.begin >= range.end, "continue");
    a.aim(corner.row, block);
    b.aim(corner.col, block);
    prefetchTile(ctx, c, corner, tile);
    const Tile sum = Tile::zeros(ctx, "sum", type, tile, strategy.vector * partsOf(type));
    const auto multiplyRange = [&](bool guarded) {
      const auto multiplyAt = [&](const Expr& k) {
        const Tile tileA = a.at(k, guarded);
        multiplyAdd(ctx, sum.interleaved(), tileA, b.at(k, guarded));
      };
      ctx.forRange("depth", range.begin, range.end, 1, multiplyAt, guarded ? 1 : 4 / partsOf(type));
    };
    ctx.ifThen(
        a.isPlain(range) && b.isPlain(range), [&] { multiplyRange(false); }, [&] { multiplyRange(true); });
    update(ctx, c, {corner.row, tile.rows}, {corner.col, tile.cols}, sum, ctx.scalar(Field::alpha), beta);
  };

  ctx.comment("A's block stays in the core's cache while each strip of B passes over it.");
  ctx.forRange("k0", 0, maxOf(sizes.k, 1), step, [&](const Expr& block) {
    const Expr one = cast(elementType(type), isComplex(type) ? Expr("1, 0") : 1);
    const Expr beta = ctx.constant(elementType(type), "scaleC", choose(equal(block, 0), ctx.scalar(Field::beta), one));
    ctx.forRange("col", cols.begin, cols.end, tile.cols, [&](const Expr& col) {
      ctx.forRange("row", rows.begin, rows.end, tile.rows, [&](const Expr& row) {
        multiplyTile({row, col}, block, beta);
      });
    });
  });
  return ctx.finish(
      "matmul", 1, "in any grid, which divides C evenly",
      [strategy, units = ctx.device().units](const Sizes& size) { return walkingGroups(size, strategy, units); });
}

}  // namespace kgen
