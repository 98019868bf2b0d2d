#include "kernels/generators.hpp"
#include "model/resources.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/multiply.hpp"
#include "parts/ring.hpp"

namespace kgen {
namespace {

class RingMatmul {
 public:
  explicit RingMatmul(KgenContext& context) : ctx(context) {}

  Kernel generate() {
    if (instruction.isAsynchronous()) {
      loadAndMultiplyApart();
    } else {
      forEachTile([&](const Corner& corner, const Interval& range) { loadAndMultiplyTogether(corner, range); });
    }
    return finishByTiles(ctx, groupItems);
  }

 private:
  void forEachTile(const std::function<void(const Corner&, const Interval&)>& body) {
    const auto visit = [&](const Expr& index) {
      const Corner corner = groupCorner(ctx, index);
      ctx.jumpIf(isOutsideOutput(ctx, corner, strategy.group), "continue");
      body(corner, depthRange(ctx, corner, strategy.group, strategy.depth));
    };
    ctx.forRange("tile", groupId(0), tiles, groupCount(0), visit, 1);
  }

  Tile zeroSums(std::string_view name) {
    return Tile::zeros(ctx, name, Type::f32, instruction.laneSums({itemRows, strategy.item.cols}), 1);
  }

  void storeTile(const Corner& corner, const Tile& sum) {
    if (scheme.isGuarded()) {
      const Expr flagged = ctx.variable("int", "flagged", scheme.distrusts(ctx, sum));
      spelling.vote(flagged, multiplyingItems);
      ctx.ifThen(equal(item, 0), [&] { ctx.assign(tileFlag(ctx, corner, strategy.group), flagged); });
      spelling.converge();
      ctx.jumpIf(flagged, "continue");
    }
    const Expr warpCol = teamCol + item % instruction.lanes / instruction.warpLanes * warpCols;
    const Axis cols = laneAxis(instruction.sumCols, item, corner.col + warpCol, warpCols);
    int next = 0;
    const Tile elements(computedAs(type), {sum.rows() / parts, sum.cols()}, 1,
                        [&](int /*row*/, int col) { return sum.scalar(next++ % sum.rows(), col); });
    const View& c = ctx.spec().c;
    const int run = c.aligned && isNarrow(type) ? alignedBytes / bytesOf(c.type) : 1;
    const Axis rows = lengthenRuns(ctx, elements, item, run).shifted(corner.row + teamRow / parts);
    update(ctx, bindOperand(ctx, Role::c), rows, cols, elements, ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
    spelling.converge();
  }

  /// All items copy a later step while they multiply this one.
  void loadAndMultiplyTogether(const Corner& corner, const Interval& range) {
    const Tile sum = zeroSums("sum");
    const int lead = (strategy.stages - 1) * strategy.depth;
    const auto slotOf = [&](const Expr& k) { return ctx.integer("slot", k / strategy.depth % strategy.stages); };
    const auto pass = [&](const Expr& k) {
      spelling.awaitCopies(strategy.stages - 2);
      ctx.barrier();
      ctx.ifThen(k + lead < range.end, [&] { ring.copyShare(slotOf(k + lead), corner, k + lead, item, groupItems); });
      spelling.endCopies();
      spelling.converge();
      ctx.jumpIf(k < range.begin, "continue");

      const Expr slot = slotOf(k);
      const Tile partial = scheme.sumsOutside ? zeroSums("partial") : sum;
      forEachInstruction([&](Scheme::Pair pair, int depth) {
        ctx.block("", [&] {
          const Tile a = ring.readFragments(slot, 0, pair.ofA, {teamRow, itemRows}, depth, item);
          spelling.multiplyAdd(partial, a, ring.readFragments(slot, 1, pair.ofB, {teamCol, warpCols}, depth, item));
        });
      });
      if (scheme.sumsOutside) add(ctx, sum, partial);
    };
    ctx.forRange("k0", range.begin - lead, range.end, strategy.depth, pass, 1);
    storeTile(corner, sum);
  }

  /// One warp only loads, and runs ahead of the teams that multiply.
  void loadAndMultiplyApart() {
    ctx.jumpIf(equal(tiles, 0), "return");
    ring.initialiseSignals(item, multiplyingItems / instruction.warpLanes);
    const Expr slot = ctx.variable("int", "slot", 0);
    const Expr phase = ctx.variable("int", "phase", 0);
    const auto forEachStep = [&](const Interval& range, const KgenContext::LoopBody& body) {
      const auto step = [&](const Expr& k) {
        body(k);
        ctx.assign(slot, choose(equal(slot, strategy.stages - 1), 0, slot + 1));
        ctx.assign(phase, phase ^ equal(slot, 0));
      };
      ctx.forRange("k0", range.begin, range.end, strategy.depth, step, 1);
    };

    if (!spelling.hasSignals()) ring.prepareToFill(item);
    ctx.ifThen(spelling.hasSignals() && item >= multiplyingItems, [&] {
      ring.prepareToFill(item - multiplyingItems);
      ctx.jumpIf(item > multiplyingItems, "return");
      forEachTile([&](const Corner& corner, const Interval& range) {
        forEachStep(range, [&](const Expr& k) { ring.fill(slot, phase, corner, k); });
      });
      ctx.line("return;");
    });

    const Expr leadsWarp = equal(item % instruction.warpLanes, 0);
    const Expr previous = choose(equal(slot, 0), strategy.stages - 1, slot - 1);
    const bool outside = scheme.sumsOutside;
    forEachTile([&](const Corner& corner, const Interval& range) {
      const Tile sum = zeroSums("sum");
      const Tile partial = outside ? zeroSums("partial") : sum;
      forEachStep(range, [&](const Expr& k) {
        if (!spelling.hasSignals()) {
          ctx.barrier();
          ctx.ifThen(equal(item, 0), [&] { ring.fill(slot, phase, corner, k); });
          ctx.barrier();
        }
        ring.awaitFull(slot, phase);
        std::vector<std::array<Window, 2>> operands;
        forEachInstruction([&](Scheme::Pair pair, int depth) {
          operands.push_back(
              {ring.window(slot, 0, pair.ofA, teamRow, depth), ring.window(slot, 1, pair.ofB, teamCol, depth)});
        });
        spelling.startProducts(partial, operands, !outside);
        // If the sums stay in the engine, it can start on this step before the last one is done.
        spelling.awaitProducts(partial, outside ? 0 : 1);
        ctx.ifThen(leadsWarp && (outside || k > range.begin), [&] { ring.release(outside ? slot : previous); });
        if (outside) add(ctx, sum, partial);
      });
      if (!outside) {
        spelling.awaitProducts(partial, 0);
        ctx.ifThen(leadsWarp && range.begin < range.end, [&] { ring.release(previous); });
      }
      storeTile(corner, sum);
    });
  }

  /// Those of one step.
  void forEachInstruction(const std::function<void(Scheme::Pair, int depth)>& body) const {
    for (const Scheme::Pair pair : scheme.pairs) {
      for (int depth = 0; depth < strategy.depth * parts; depth += instruction.depth) body(pair, depth);
    }
  }

  // The initialisers emit the kernel's first lines, in this order. Rows and depths here are those of the real form.
  KgenContext& ctx;
  const Strategy& strategy = ctx.spec().strategy;
  const Instruction& instruction = instructionOf(ctx);
  const Type type = ctx.spec().a.type;
  const Scheme& scheme = schemeOf(type, strategy);
  Spelling& spelling = ctx.spelling();
  const int parts = scheme.parts;
  const int itemRows = strategy.item.rows * parts;
  const int warpCols = strategy.item.cols * instruction.warpLanes / instruction.lanes;
  const int multiplyingItems = strategy.subgroups() * instruction.lanes;
  const int groupItems =
      spelling.hasSignals() ? estimateResources(ctx.device(), type, strategy).groupItems : multiplyingItems;
  Ring ring{ctx};
  const Expr tiles = ctx.integer("tiles", tileCount(ctx.sizes(), strategy.group));
  const Expr item = ctx.integer("item", localId());
  const Expr team = ctx.integer("team", item / instruction.lanes);
  const Expr teamRow = ctx.integer("teamRow", team % strategy.subgroupGrid().rows * itemRows);
  const Expr teamCol = ctx.integer("teamCol", team / strategy.subgroupGrid().rows * strategy.item.cols);
};

}  // namespace

Kernel ringMatmul(KgenContext& ctx) { return RingMatmul(ctx).generate(); }

}  // namespace kgen
