#include <numeric>

#include "kernels/generators.hpp"
#include "model/resources.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/merge.hpp"
#include "parts/multiply.hpp"
#include "parts/schedule.hpp"
#include "parts/staging.hpp"

namespace kgen {
namespace {

/// An item's place in its group's tile.
struct Placement {
  Expr subgroup;
  Expr member;
  Axis sumRows;
  Axis sumCols;
  Axis outerA;
  Axis outerB;
  Axis depth;  ///< What it reads of K for one multiply.
  int depthPerMultiply;
};

Placement placeItem(KgenContext& ctx, const Expr& item) {
  const Strategy& strategy = ctx.spec().strategy;
  const Extent grid = strategy.subgroupGrid();
  // Neighbouring items should read neighbouring addresses, which lie along K if a row-major A is read in place.
  const bool membersAdjacent = strategy.staging == Staging::direct && ctx.spec().a.rowMajor;
  const int subgroups = strategy.subgroups();
  const Expr subgroup = ctx.integer("subgroup", membersAdjacent ? item / strategy.split : item % subgroups);
  const Expr member =
      ctx.integer("member", membersAdjacent || strategy.split == 1 ? item % strategy.split : item / subgroups);
  // Local memory serves vector reads fastest when pairs of neighbours share an address in both operands.
  const int pair = strategy.staging == Staging::local && grid.cols % 2 == 0 ? 2 : 1;
  const Expr gridRow = subgroup / pair % grid.rows;
  const Expr gridCol = subgroup / (pair * grid.rows) * pair + subgroup % pair;
  const auto axis = [&](std::string_view name, const Expr& place, int count, int places) {
    const int run = std::gcd(count, strategy.vector);
    return Axis{ctx.integer(name, place * run), count, run, places * run};
  };
  const Axis rows = axis("itemRow", gridRow, strategy.item.rows, grid.rows);
  const Axis cols = axis("itemCol", gridCol, strategy.item.cols, grid.cols);
  const int depth = strategy.staging == Staging::direct ? strategy.depth : 1;
  return {subgroup, member, rows, cols, rows, cols, {member * strategy.depth, depth}, depth};
}

Placement placeLane(KgenContext& ctx, const Expr& item) {
  const Strategy& strategy = ctx.spec().strategy;
  const Instruction& instruction = instructionOf(ctx);
  const auto [rows, cols] = strategy.item;
  const Expr team = ctx.integer("team", item / instruction.lanes);
  const Expr row = ctx.integer("teamRow", team % strategy.subgroupGrid().rows * rows);
  const Expr col = ctx.integer("teamCol", team / strategy.subgroupGrid().rows * cols);
  return {team,
          0,
          laneAxis(instruction.sumRows, item, row, rows),
          laneAxis(instruction.sumCols, item, col, cols),
          laneAxis(instruction.operandOuter, item, row, rows),
          laneAxis(instruction.operandOuter, item, col, cols),
          laneAxis(instruction.operandDepth, item, 0, instruction.depth),
          instruction.depth};
}

class TiledMatmul {
 public:
  explicit TiledMatmul(KgenContext& context) : ctx(context) {}

  Kernel generate() {
    const Extent gate = ctx.spec().gate;
    if (gate.rows != 0) ctx.jumpIf(equal(c.rows, 0) || !tileFlag(ctx, corner, gate), "return");
    const Tile sum = Tile::zeros(ctx, "sum", type, {place.sumRows.count, place.sumCols.count},
                                 onEngine ? 1 : strategy.vector * partsOf(type));
    if (strategy.staging == Staging::local) {
      multiplyStaged(sum);
    } else {
      multiplyDirect(sum);
    }
    mergeSubgroups(ctx, sum, pool, place.subgroup, place.member, [&] {
      update(ctx, c, place.sumRows.shifted(corner.row), place.sumCols.shifted(corner.col), sum,
             ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
    });
    return ctx.finish("matmul", resources.groupItems, [tile = strategy.group](const auto& sizes) {
      return std::array{tileCount(sizes, tile), decltype(sizes.m){1}, sizes.batch};
    });
  }

 private:
  Expr declarePool() {
    if (resources.localBytes == 0) return 0;
    const std::string scalar = "local " + registerType(type, 1);
    return ctx.array(scalar, "pool", resources.localBytes / bytesOf(realOf(type)), alignedBytes);
  }

  Corner claimTile() {
    Corner tile = groupCorner(ctx, groupId(0));
    ctx.jumpIf(isOutsideOutput(ctx, tile, strategy.group), "return");
    return tile;
  }

  void multiply(const Tile& sum, const Tile& tileA, const Tile& tileB) {
    if (onEngine) return engineMultiplyAdd(ctx, sum, tileA, tileB);
    multiplyAdd(ctx, sum.interleaved(), tileA.realFormOfA(), tileB.realFormOfB());
  }

  void multiplyDirect(const Tile& sum) {
    const int length = widestAccess(ctx.device(), type);
    ctx.forRange("k0", range.begin, range.end, strategy.groupDepth(), [&](const Expr& k) {
      const Tile tileA = load(ctx, "a", a, place.outerA.shifted(corner.row), place.depth.shifted(k), length);
      const Tile tileB = load(ctx, "b", b, place.outerB.shifted(corner.col), place.depth.shifted(k), length);
      multiply(sum, tileA, tileB);
    });
  }

  void multiplyStaged(const Tile& sum) {
    const StagedOperand stagedA(ctx, a, corner.row, strategy.group.rows, item, pool, 0);
    const StagedOperand stagedB(ctx, b, corner.col, strategy.group.cols, item, pool, stagedA.poolEnd());
    const int step = strategy.groupDepth();
    const Expr buffer = ctx.variable("int", "buffer", 0);
    ctx.comment("Each pass fetches the next tiles while it multiplies those in local memory.");
    const auto pass = [&](const Expr& k) {
      const Expr more = ctx.integer("more", k + step < range.end);
      const Tile nextA = stagedA.fetch("nextA", k + step, more);
      const Tile nextB = stagedB.fetch("nextB", k + step, more);
      ctx.ifThen(k >= range.begin, [&] {
        const auto multiplyAt = [&](const Expr& depth) {
          const Tile tileA = stagedA.read("a", buffer, place.outerA, place.depth.shifted(depth));
          multiply(sum, tileA, stagedB.read("b", buffer, place.outerB, place.depth.shifted(depth)));
        };
        ctx.forRange("depth", 0, strategy.depth, place.depthPerMultiply, multiplyAt,
                     ctx.device().cpu ? 1 : KgenContext::unrollFully);
      });
      ctx.assign(buffer, 1 - buffer);
      stagedA.store(buffer, nextA);
      stagedB.store(buffer, nextB);
      ctx.barrier();
    };
    ctx.forRange("k0", range.begin - step, range.end, step, pass, 1);
  }

  // The initialisers emit the kernel's first lines, in this order.
  KgenContext& ctx;
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(ctx.spec().a.type);
  const bool onEngine = strategy.engine != Engine::fma;
  const Resources resources = estimateResources(ctx.device(), type, strategy);
  const Expr pool = declarePool();
  const Corner corner = claimTile();
  const Matrix a = bindOperand(ctx, Role::a);
  const Matrix b = bindOperand(ctx, Role::b);
  const Matrix c = bindOperand(ctx, Role::c);
  const Interval range = depthRange(ctx, corner, strategy.group, strategy.groupDepth());
  const Expr item = ctx.integer("item", localId());
  const Placement place = onEngine ? placeLane(ctx, item) : placeItem(ctx, item);
};

}  // namespace

Kernel tiledMatmul(KgenContext& ctx) { return TiledMatmul(ctx).generate(); }

}  // namespace kgen
