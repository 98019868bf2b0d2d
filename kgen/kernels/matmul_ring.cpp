// The ways to fill a ring while an engine drains it.

#include "kernels/generators.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"
#include "parts/cutting.hpp"
#include "parts/engine.hpp"
#include "parts/ring_sums.hpp"

namespace kgen {
namespace {

class RingMatmul {
 public:
  explicit RingMatmul(KgenContext& context) : ctx(context) {}

  Kernel generate() {
    if (hasLoader(strategy)) {
      loadAndMultiplyApart();
    } else {
      forEachTile([&](const Corner& corner, const Interval& range) {
        if (strategy.cuts()) return cutAndMultiply(corner);
        instruction.copiesAsynchronously ? loadAndMultiplyTogether(corner, range) : loadThroughRegisters(corner, range);
      });
    }
    return finishByTiles(ctx, groupItems);
  }

 private:
  /// With several passes, a tile is visited once in each.
  void forEachTile(const std::function<void(const Corner&, const Interval&)>& body) {
    const auto visit = [&](const Expr& index) {
      pass = scheme.passes == 1 ? 0 : ctx.integer("pass", index / tiles);
      const Corner corner = groupCorner(ctx, index - pass * tiles);
      const Expr skips = startTile(ctx, corner, item);
      spelling.converge();
      ctx.jumpIf(skips, "continue");
      body(corner, depthRange(ctx, corner, strategy.group, strategy.depth));
    };
    if (hasLoader(strategy)) return ctx.forRange("tile", groupId(0), tiles * scheme.passes, groupCount(0), visit, 1);
    // A loop that plainly runs once keeps compilers from holding the stores' addresses in registers throughout.
    ctx.block(formatted("for (bool once = {}; once; once = false)", (groupId(0) < tiles * scheme.passes).str()),
              [&] { visit(groupId(0)); });
  }

  /// Where the panels have this K of the current pass.
  [[nodiscard]] Expr inPanels(const Expr& k) const { return k + pass * roundUp(ctx.sizes().k, strategy.depth); }

  RingSums zeroSums() { return {ctx, ring, item, team}; }

  /// All items load the next step before they multiply this one, and store it in the other slot afterwards.
  void loadThroughRegisters(const Corner& corner, const Interval& range) {
    const RingSums sums = zeroSums();
    const auto slotOf = [&](const Expr& k) { return ctx.integer("slot", k / strategy.depth % 2); };
    const auto fetch = [&](const Expr& k) { return ring.fetchShare(corner, inPanels(k), item, groupItems); };
    ctx.ifThen(range.begin < range.end,
               [&] { ring.storeShare(slotOf(range.begin), fetch(range.begin), item, groupItems); });
    const auto step = [&](const Expr& k) {
      ctx.barrier();
      const std::vector<Expr> share =
          fetch(ctx.integer("next", choose(k + strategy.depth < range.end, k + strategy.depth, k)));
      const Expr slot = slotOf(k);
      sums.multiply(slot);
      ring.storeShare(slot ^ 1, share, item, groupItems);
    };
    ctx.forRange("k0", range.begin, range.end, strategy.depth, step, 1);
    ctx.barrier();
    sums.store(corner, pass);
  }

  /// All items cut the next step, and load the one after it, while this one is multiplied. The last step of K goes
  /// first, so that the loop meets only whole ones.
  void cutAndMultiply(const Corner& corner) {
    const std::array operands{CutOperand(ctx, ring, 0, corner.row, item, groupItems),
                              CutOperand(ctx, ring, 1, corner.col, item, groupItems)};
    const Expr last = ctx.integer("lastStep", (ctx.sizes().k - 1) / strategy.depth * strategy.depth);
    const auto fetch = [&](const Expr& k) {
      for (const CutOperand& operand : operands) operand.fetch(k);
    };
    ctx.block("", [&] {
      const std::array shares{operands[0].fetchLast(last), operands[1].fetchLast(last)};
      ctx.ifThen(last > 0, [&] { fetch(0); });
      for (const int side : {0, 1}) operands.at(side).store(0, shares.at(side));
      spelling.publishStores();
    });
    const RingSums sums = zeroSums();
    const auto step = [&](const Expr& k) {
      const Expr slot = ctx.integer("slot", k / strategy.depth & 1);
      ctx.barrier();
      sums.start(slot);
      ctx.ifThen(k < last, [&] {
        for (const CutOperand& operand : operands) operand.store(slot ^ 1);
        spelling.publishStores();  // It would wait for loads too.
        ctx.ifThen(k + strategy.depth < last, [&] { fetch(ctx.integer("next", k + strategy.depth)); });
      });
      sums.finish(slot);
    };
    ctx.forRange("k0", 0, ctx.sizes().k, strategy.depth, step, 1);
    sums.store(corner, pass);
  }

  /// All items copy a later step while they multiply this one.
  void loadAndMultiplyTogether(const Corner& corner, const Interval& range) {
    const RingSums sums = zeroSums();
    copyAhead(
        ctx, range, strategy.depth,
        [&](const Expr& slot, const Expr& k) { ring.copyShare(slot, corner, inPanels(k), item, groupItems); },
        [&](const Expr& slot) { sums.multiply(slot); });
    sums.store(corner, pass);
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
        forEachStep(range, [&](const Expr& k) { ring.fill(slot, phase, corner, inPanels(k)); });
      });
      ctx.line("return;");
    });

    const Expr leadsWarp = equal(item % instruction.warpLanes, 0);
    const Expr previous = choose(equal(slot, 0), strategy.stages - 1, slot - 1);
    const auto releaseIf = [&](const Expr& wanted, const Expr& which) {
      ctx.ifThen(leadsWarp && wanted, [&] { ring.release(which); });
    };
    forEachTile([&](const Corner& corner, const Interval& range) {
      const RingSums sums = zeroSums();
      forEachStep(range, [&](const Expr& k) {
        if (!spelling.hasSignals()) {
          ctx.barrier();
          ctx.ifThen(equal(item, 0), [&] { ring.fill(slot, phase, corner, inPanels(k)); });
          ctx.barrier();
        }
        ring.awaitFull(slot, phase);
        sums.start(slot);
        if (scheme.sumsOutside) return sums.finish(slot, [&] { releaseIf(1, slot); });
        // The engine can start on this step before the last one is done.
        sums.await(1);
        releaseIf(k > range.begin, previous);
      });
      if (!scheme.sumsOutside) {
        sums.await(0);
        releaseIf(range.begin < range.end, previous);
      }
      sums.store(corner, pass);
    });
  }

  // The initialisers emit the kernel's first lines, in this order.
  KgenContext& ctx;
  const Strategy& strategy = ctx.spec().strategy;
  const Instruction& instruction = instructionOf(ctx);
  const Type type = ctx.spec().a.type;
  const Scheme& scheme = schemeOf(type, strategy);
  Spelling& spelling = ctx.spelling();
  const int multiplyingItems = strategy.subgroups() * instruction.lanes;
  const int groupItems =
      spelling.hasSignals() ? estimateResources(ctx.device(), type, strategy).groupItems : multiplyingItems;
  Ring ring{ctx};
  const Expr tiles = ctx.integer("tiles", tileCount(ctx.sizes(), strategy.group));
  const Expr item = ctx.integer("item", localId());
  const Corner team = teamCorner(ctx, item);
  Expr pass = 0;
};

}  // namespace

Kernel ringMatmul(KgenContext& ctx) { return RingMatmul(ctx).generate(); }

}  // namespace kgen
