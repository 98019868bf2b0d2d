#include <numeric>

#include "kernels/generators.hpp"
#include "model/resources.hpp"
#include "parts/columns.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/gather.hpp"
#include "parts/merge.hpp"
#include "parts/multiply.hpp"
#include "parts/schedule.hpp"
#include "parts/staging.hpp"
#include "parts/triangle.hpp"
#include "vendors/spelling.hpp"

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
  const bool membersAdjacent = strategy.feed == Feed::inPlace && ctx.spec().a.rowMajor;
  const int subgroups = strategy.subgroups();
  const Expr subgroup = ctx.integer("subgroup", membersAdjacent ? item / strategy.split : item % subgroups);
  const Expr member =
      ctx.integer("member", membersAdjacent || strategy.split == 1 ? item % strategy.split : item / subgroups);
  // Local memory serves vector reads fastest when pairs of neighbours share an address in both operands.
  const int pair = strategy.feed == Feed::local && grid.cols % 2 == 0 ? 2 : 1;
  const Expr gridRow = subgroup / pair % grid.rows;
  const Expr gridCol = subgroup / (pair * grid.rows) * pair + subgroup % pair;
  const auto axis = [&](std::string_view name, const Expr& place, int count, int places) {
    const int run = std::gcd(count, strategy.vector);
    return Axis{ctx.integer(name, place * run), count, run, places * run};
  };
  const Axis rows = axis("itemRow", gridRow, strategy.item.rows, grid.rows);
  const Axis cols = axis("itemCol", gridCol, strategy.item.cols, grid.cols);
  const int depth = strategy.feed == Feed::inPlace ? strategy.depth : 1;
  const Axis sumRows = dealsRows(ctx) ? Axis{ctx.integer("sumRow", gridRow), rows.count, 1, grid.rows} : rows;
  return {subgroup, member, sumRows, cols, rows, cols, {member * strategy.depth, depth}, depth};
}

Placement placeLane(KgenContext& ctx, const Expr& item) {
  const Strategy& strategy = ctx.spec().strategy;
  const Instruction& instruction = instructionOf(ctx);
  const auto [rows, cols] = strategy.item;
  const auto [row, col] = teamCorner(ctx, item);
  return {item / instruction.lanes,
          0,
          laneAxis(instruction.sumRows, item, row, rows),
          laneAxis(instruction.sumCols, item, col, cols),
          laneAxis(instruction.rowsOfA, item, row, rows),
          laneAxis(instruction.colsOfB, item, col, cols),
          laneAxis(instruction.operandDepth, item, 0, instruction.depth),
          instruction.depth};
}

class TiledMatmul {
 public:
  explicit TiledMatmul(KgenContext& context) : ctx(context) {}

  Kernel generate() {
    const Extent gate = ctx.spec().gate;
    if (gate.rows != 0) ctx.jumpIf(equal(c.rows, 0) || !tileFlag(ctx, Role::gate, corner, gate), "return");
    const Tile sum = Tile::zeros(ctx, "sum", type, {place.sumRows.count, place.sumCols.count},
                                 onEngine ? 1 : strategy.vector * partsOf(type));
    if (onEngine && (a.view.isMirrored() || b.view.isMirrored())) {
      multiplyEachSideOfDiagonal(sum);
    } else if (strategy.feed == Feed::local) {
      multiplyStaged(sum, a, b, range);
    } else {
      multiplyDirect(sum);
    }
    const auto merge = [&] { mergeSubgroups(ctx, sum, pool, place.subgroup, place.member); };
    merge();
    gatherParts(ctx, sum,
                {onEngine ? item : place.subgroup, resources.groupItems / strategy.split, place.member, strategy.split},
                merge);
    ctx.ifThen(equal(place.member, 0), [&] {
      const Axis rows = place.sumRows.shifted(corner.row);
      const Axis cols = place.sumCols.shifted(corner.col);
      sumAgainIfNan(ctx, sum, rows, cols, range, [&](const Expr& k) {
        return std::array{readGuarded(ctx, "a", a, rows, {k}), readGuarded(ctx, "b", b, cols, {k})};
      });
      if (strategy.storesColumns()) return updateByColumns(ctx, resources.groupItems, corner, rows, cols, sum);
      update(ctx, c, rows, cols, sum, ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
    });
    // After a barrier that an early return can skip, PoCL runs every item down the first item's branch until the next.
    if (resources.localBytes != 0 && (gate.rows != 0 || !c.view.isGeneral())) ctx.barrier();

    return finishByTiles(ctx, resources.groupItems);
  }

 private:
  Corner claimTile() {
    Corner tile = groupCorner(ctx, groupId(0));
    ctx.jumpIf(isOutsideOutput(ctx, tile, strategy.group), "return");
    return tile;
  }

  void multiply(const Tile& sum, const Tile& tileA, const Tile& tileB) {
    if (onEngine) return ctx.spelling().multiplyAdd(sum, tileA, tileB);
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

  /// An asynchronous copy cannot transpose, so the mirrored part of a symmetric operand gets a loop of its own.
  void multiplyEachSideOfDiagonal(const Tile& sum) {
    const bool isA = a.view.isMirrored();
    const Matrix& mirrored = isA ? a : b;
    const int step = strategy.groupDepth();
    const Expr diagonal = (isA ? corner.row : corner.col) + mirrored.diagonal;
    const Expr edge =
        mirrored.view.lower ? diagonal + ((isA ? strategy.group.rows : strategy.group.cols) + step - 1) : diagonal;
    const Expr cut = ctx.integer("cut", minOf(maxOf(edge, 0) / step * step, range.end));
    for (const bool before : {true, false}) {
      const Matrix side = before == mirrored.view.lower ? mirrored : mirrored.mirror();
      ctx.block("", [&] {
        multiplyStaged(sum, isA ? side : a, isA ? b : side, before ? Interval{0, cut} : Interval{cut, range.end});
      });
      if (before) ctx.barrier();
    }
  }

  void multiplyStaged(const Tile& sum, Matrix sourceA, Matrix sourceB, const Interval& span) {
    sourceA.cols = sourceB.cols = span.end;  // The copies run ahead, but read nothing beyond it.
    const StagedOperand stagedA(ctx, sourceA, corner.row, 0, item, pool, dealsRows(ctx));
    const StagedOperand stagedB(ctx, sourceB, corner.col, 1, item, pool);
    const int step = strategy.groupDepth();
    const int multiplies = strategy.depth / place.depthPerMultiply;
    const int ahead = strategy.buffers() - 1;
    const Expr reading = ctx.variable("int", "reading", 0);
    const Expr writing = ctx.variable("int", "writing", ahead);

    // An engine's copies go straight to local memory, a piece beside each multiply. Portable ones wait in registers.
    std::vector<Tile> fetched;
    const auto startCopy = [&](const Expr& buffer, const Expr& k, int piece, int pieces) {
      if (onEngine) {
        stagedA.startCopy(buffer, k, piece, pieces);
        stagedB.startCopy(buffer, k, piece, pieces);
      } else if (piece == 0) {
        fetched = {stagedA.fetch("fetchedA", k), stagedB.fetch("fetchedB", k)};
      }
    };
    const auto endCopy = [&](const Expr& buffer) {
      if (onEngine) return ctx.spelling().endCopies();
      stagedA.store(buffer, fetched[0]);
      stagedB.store(buffer, fetched[1]);
    };
    const auto awaitOldestCopy = [&] {
      if (onEngine) ctx.spelling().awaitCopies(ahead - 1);
      ctx.barrier();
    };
    const auto readOperands = [&](int index) {
      const Axis depth = place.depth.shifted(index * place.depthPerMultiply);
      const std::string suffix = std::to_string(index) + '_';
      return std::array{stagedA.read("a" + suffix, reading, place.outerA, depth),
                        stagedB.read("b" + suffix, reading, place.outerB, depth)};
    };

    ctx.forRange(
        "buffer", 0, ahead, 1,
        [&](const Expr& buffer) {
          startCopy(buffer, span.begin + buffer * step, 0, 1);
          endCopy(buffer);
        },
        1);
    awaitOldestCopy();
    const auto [firstA, firstB] = readOperands(0);
    const std::array carried{firstA.copied(ctx, "firstA"), firstB.copied(ctx, "firstB")};
    ctx.comment("Each multiply's operands are read during the one before, even across the barrier.");
    const auto pass = [&](const Expr& k) {
      std::array current = carried;
      for (int index = 0; index < multiplies; ++index) {
        startCopy(writing, k + ahead * step, index, multiplies);
        if (index == multiplies - 1) {
          endCopy(writing);
          awaitOldestCopy();
          ctx.assign(writing, reading);
          ctx.assign(reading, choose(equal(reading, ahead), 0, reading + 1));
        }
        const std::array next = readOperands((index + 1) % multiplies);
        multiply(sum, current[0], current[1]);
        current = next;
      }
      carried[0].assign(ctx, current[0]);
      carried[1].assign(ctx, current[1]);
    };
    ctx.forRange("k0", span.begin, span.end, step, pass, 1);
    if (onEngine) ctx.spelling().awaitCopies(std::nullopt);
    if (strategy.split > 1) ctx.barrier();  // The merge reuses the buffers.
  }

  // The initialisers emit the kernel's first lines, in this order.
  KgenContext& ctx;
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(ctx.spec().a.type);
  const bool onEngine = strategy.usesEngine();
  const Resources resources = estimateResources(ctx.device(), type, strategy);
  const Expr pool = declarePool(ctx, resources.localBytes);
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
