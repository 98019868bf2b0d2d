#include "kernels/generators.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/multiply.hpp"
#include "parts/ring.hpp"

namespace kgen {
namespace {

struct SlicePair {
  int ofA;
  int ofB;
};

/// The products of slices that matter to a float, smallest first. The rest are below 2^-24 of the whole.
std::vector<SlicePair> slicePairs(bool sliced) {
  std::vector<SlicePair> pairs;
  for (int order = sliced ? floatSlices - 1 : 0; order >= 0; --order) {
    for (int ofA = 0; ofA <= order; ++ofA) pairs.push_back({ofA, order - ofA});
  }
  return pairs;
}

class RingMatmul {
 public:
  explicit RingMatmul(KgenContext& context) : ctx(context) {}

  Kernel generate() {
    if (strategy.engine == Engine::wgmma) {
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

  /// Whether any sum in the group met a value that slices cannot represent.
  Expr voteUnsliceable(const Tile& sum) {
    const Expr total = ctx.variable("float", "total", 0);
    forEachVector({sum.rows(), sum.cols()}, 1,
                  [&](int row, int col) { ctx.assign(total, total + sum.scalar(row, col)); });
    Expr flagged = ctx.variable("int", "flagged", !call("isfinite", {total}));
    inlinePtx(ctx,
              formatted("{{.reg .pred p; setp.ne.s32 p, %0, 0; bar.red.or.pred p, 1, {}, p; selp.s32 %0, 1, 0, p;}}",
                        multiplyingItems),
              {{"+r", flagged}});
    return flagged;
  }

  void storeTile(const Corner& corner, const Tile& sum) {
    if (sliced) {
      const Expr flagged = voteUnsliceable(sum);
      ctx.ifThen(equal(item, 0), [&] { ctx.assign(tileFlag(ctx, corner, strategy.group), flagged); });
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
  }

  /// mma.sync: all items copy a later step while they multiply this one.
  void loadAndMultiplyTogether(const Corner& corner, const Interval& range) {
    const Tile sum = zeroSums("sum");
    const int lead = (strategy.stages - 1) * strategy.depth;
    const auto slotOf = [&](const Expr& k) { return ctx.integer("slot", k / strategy.depth % strategy.stages); };
    const auto pass = [&](const Expr& k) {
      inlinePtx(ctx, formatted("cp.async.wait_group {};", strategy.stages - 2));
      ctx.barrier();
      ctx.ifThen(k + lead < range.end, [&] { ring.copyShare(slotOf(k + lead), corner, k + lead, item, groupItems); });
      inlinePtx(ctx, "cp.async.commit_group;");
      ctx.jumpIf(k < range.begin, "continue");
      const Expr slot = slotOf(k);
      const Tile partial = sliced ? zeroSums("partial") : sum;
      for (const SlicePair pair : slicePairs(sliced)) {
        for (int depth = 0; depth < realDepth; depth += instruction.depth) {
          ctx.block("", [&] {
            const Tile a = ring.readFragments(slot, 0, pair.ofA, {teamRow, itemRows}, depth, item);
            engineMultiplyAdd(ctx, partial, a, ring.readFragments(slot, 1, pair.ofB, {teamCol, warpCols}, depth, item));
          });
        }
      }
      // The engine truncates as it adds, so only one step's terms are summed there. Long sums round to nearest, here.
      if (sliced) add(ctx, sum, partial);
    };
    ctx.forRange("k0", range.begin - lead, range.end, strategy.depth, pass, 1);
    storeTile(corner, sum);
  }

  /// wgmma: one warp only loads, and runs ahead of the teams that multiply.
  void loadAndMultiplyApart() {
    ctx.jumpIf(equal(tiles, 0), "return");
    ring.initialiseBarriers(item, multiplyingItems / instruction.warpLanes);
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
    ctx.ifThen(item >= multiplyingItems, [&] {
      if (strategy.staging == Staging::tensor) ring.prepareTensorMaps(item - multiplyingItems);
      ctx.jumpIf(item > multiplyingItems, "return");
      forEachTile([&](const Corner& corner, const Interval& range) {
        forEachStep(range, [&](const Expr& k) { ring.fill(slot, phase, corner, k); });
      });
      ctx.line("return;");
    });
    const Expr leadsWarp = equal(item % instruction.warpLanes, 0);
    const Expr previous = choose(equal(slot, 0), strategy.stages - 1, slot - 1);
    forEachTile([&](const Corner& corner, const Interval& range) {
      const Tile sum = zeroSums("sum");
      const Tile partial = sliced ? zeroSums("partial") : sum;
      const auto awaitProducts = [&](int pending) {
        hopperPtx(ctx, formatted("wgmma.wait_group.sync.aligned {};", pending),
                  pending == 0 ? sumOperands(instruction, partial) : std::vector<PtxOperand>{});
      };
      forEachStep(range, [&](const Expr& k) {
        ring.awaitFull(slot, phase);
        startProducts(slot, partial);
        // Unsliced sums stay in the engine, so it can start on this step before the last one is done.
        awaitProducts(sliced ? 0 : 1);
        ctx.ifThen(leadsWarp && (sliced || k > range.begin), [&] { ring.release(sliced ? slot : previous); });
        if (sliced) add(ctx, sum, partial);
      });
      if (!sliced) {
        awaitProducts(0);
        ctx.ifThen(leadsWarp && range.begin < range.end, [&] { ring.release(previous); });
      }
      storeTile(corner, sum);
    });
  }

  void startProducts(const Expr& slot, const Tile& target) {
    const std::vector<PtxOperand> sums = sumOperands(instruction, target);
    const std::string opcode = instruction.opcodeFor(itemRows);
    const auto transposes = [&](const View& view) {
      return strategy.staging == Staging::tensor && !view.rowMajor ? 1 : 0;
    };
    hopperPtx(ctx, "wgmma.fence.sync.aligned;", sums);
    bool adds = !sliced;
    for (const SlicePair pair : slicePairs(sliced)) {
      for (int k = 0; k < realDepth; k += instruction.depth) {
        hopperPtx(ctx,
                  formatted("{} {}, %{}, %{}, {:d}, 1, 1, {}, {};", opcode, operandList(0, sums.size()), sums.size(),
                            sums.size() + 1, adds, transposes(ctx.spec().b), transposes(ctx.spec().a)),
                  sums,
                  {{"l", ring.descriptor(slot, 1, pair.ofB, teamCol, k)},
                   {"l", ring.descriptor(slot, 0, pair.ofA, teamRow, k)}});
        adds = true;
      }
    }
    hopperPtx(ctx, "wgmma.commit_group.sync.aligned;");
  }

  // The initialisers emit the kernel's first lines, in this order. Rows and depths here are those of the real form.
  KgenContext& ctx;
  const Strategy& strategy = ctx.spec().strategy;
  const Instruction& instruction = instructionOf(ctx);
  const Type type = ctx.spec().a.type;
  const bool sliced = isSliced(type, strategy);
  const int parts = partsOf(type);
  const int itemRows = strategy.item.rows * parts;
  const int realDepth = strategy.depth * parts;
  const int warpCols = strategy.item.cols * instruction.warpLanes / instruction.lanes;
  const int multiplyingItems = strategy.subgroups() * instruction.lanes;
  const int groupItems = estimateResources(ctx.device(), type, strategy).groupItems;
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
