#include <numeric>

#include "kernels/generators.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"
#include "parts/cutting.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/measures.hpp"
#include "parts/multiply.hpp"
#include "parts/ring.hpp"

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
      if (leastSumLog != 0) ctx.assign(running, 0);
      body(corner, depthRange(ctx, corner, strategy.group, strategy.depth));
    };
    if (hasLoader(strategy)) return ctx.forRange("tile", groupId(0), tiles * scheme.passes, groupCount(0), visit, 1);
    // A loop that plainly runs once keeps compilers from holding the stores' addresses in registers throughout.
    ctx.block(formatted("for (bool once = {}; once; once = false)", (groupId(0) < tiles * scheme.passes).str()),
              [&] { visit(groupId(0)); });
  }

  Expr flagOf(const Corner& corner) { return tileFlag(ctx, Role::scratch, corner, strategy.group); }

  /// Where the panels have this K of the current pass.
  [[nodiscard]] Expr inPanels(const Expr& k) const { return k + pass * roundUp(ctx.sizes().k, strategy.depth); }

  Tile zeroSums(std::string_view name) {
    return Tile::zeros(ctx, name, computedAs(scheme.plane), instruction.laneSums({itemRows, strategy.item.cols}), 1);
  }

  void storeReduced(const Corner& corner, const Tile& sum) {
    int run = 0;
    forEachVector({sum.rows(), sum.cols()}, reducedRun, [&](int first, int col) {
      const Tile some(sum.type(), {reducedRun, 1}, 1,
                      [&](int row, int /*col*/) { return sum.scalar(first + row, col); });
      ctx.assign(reducedSums(ctx, corner, pass, run++, item), scheme.reduce(ctx, some, pass));
    });
  }

  /// The engine truncates as it adds, so only one step's terms are summed there. Long sums round to nearest, here.
  void addStep(const Tile& sum, const Tile& partial) {
    add(ctx, sum, partial);
    if (leastSumLog != 0)
      ctx.assign(running, running + call("fabs", {sum.scalar(0, 0)}) +
                              call("fabs", {sum.scalar(sum.rows() - 1, sum.cols() - 1)}));
  }

  void finishOrTurnAway(const Corner& corner, const Tile& elements, const Axis& rows, const Axis& cols) {
    const std::optional<Measures> measures = scheme.measures ? std::optional<Measures>(ctx) : std::nullopt;
    const std::vector<Row> ofRows = measures ? measures->read(0, rows) : std::vector<Row>();
    const Expr distrusted = scheme.finish(ctx, elements, ofRows, measures ? measures->read(1, cols) : ofRows);
    const Expr flagged = ctx.variable("int", "flagged", distrusted);
    if (leastSumLog != 0) {
      // Where neighbouring terms cancel, FMA's sums stay small and so does its error.
      const Expr logOfTerm =
          measures->summary(0, corner.row).member("z") + measures->summary(1, corner.col).member("z");
      const Expr exponent = ctx.integer(
          "exponent", cast("int", logOfTerm) + (2 * static_cast<int>(scheme.admission->bits) + leastSumLog));
      const Expr samples = 2 * ceilDiv(ctx.sizes().k, strategy.depth);
      // A stripe of zeros has a huge logarithm.
      ctx.assign(flagged, exponent > 100 || running >= samples * powerOfTwo(Type::f32, exponent));
    }
    spelling.vote(flagged, multiplyingItems);
    if (leastSumLog != 0) ctx.assign(flagged, !flagged);
    ctx.ifThen(equal(item, 0) && flagged, [&] {
      ctx.assign(flagOf(corner), 1);
      if (scheme.admission) measures->markNeeded(corner, Measures::neededByFallback);
    });
    spelling.converge();
    ctx.jumpIf(flagged, "continue");
  }

  void storeTile(const Corner& corner, const Tile& sum) {
    if (scheme.passes > 1) return storeReduced(corner, sum);
    const Axis cols = sumColumns(ctx, item, corner.col + team.col);
    int next = 0;
    const Tile elements(computedAs(type), {sum.rows() / parts, sum.cols()}, 1,
                        [&](int /*row*/, int col) { return sum.scalar(next++ % sum.rows(), col); });
    const View& c = ctx.spec().c;
    const int run = c.aligned && isNarrow(type) && !strategy.cuts() ? alignedBytes / bytesOf(c.type) : 1;
    const Axis rows = lengthenRuns(ctx, elements, item, run).shifted(corner.row + team.row / parts);
    if (scheme.isGuarded()) finishOrTurnAway(corner, elements, rows, cols);
    strategy.cuts() ? storeByColumns(corner, rows, cols, elements) : store(rows, cols, elements);
    spelling.converge();
  }

  void store(const Axis& rows, const Axis& cols, const Tile& elements) {
    update(ctx, bindOperand(ctx, Role::c), rows, cols, elements, ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
  }

  /// The sums pass through local memory, so that neighbouring items store neighbouring elements of C.
  void storeByColumns(const Corner& corner, const Axis& rows, const Axis& cols, const Tile& elements) {
    const Matrix sums{{.aligned = true},
                      "local",
                      cast("local float*", Expr("pool")),
                      LocalMemory(type, strategy).sumsLeadingDimension()};
    ctx.barrier();
    write(ctx, sums, rows.shifted(-corner.row), cols.shifted(-corner.col), elements, 4);
    ctx.barrier();
    const Extent tile = strategy.group;
    const int share = tile.rows * tile.cols / groupItems;
    const int run = std::gcd(share, ctx.spec().c.aligned ? ctx.spec().c.alignedElements() : 1);
    const int along = std::gcd(tile.rows / run, groupItems);
    const int columns = tile.cols * along / groupItems;
    const Axis ownRows{ctx.integer("ownRow", item % along * run), tile.rows / along, run, along * run};
    const int together = std::gcd(columns, 8 / std::min(8, run * run));
    const auto storeSome = [&](const Expr& col) {
      const Axis ownCols{ctx.integer("ownCol", item / along * columns + col), together};
      store(ownRows.shifted(corner.row), ownCols.shifted(corner.col), read(ctx, "own", sums, ownRows, ownCols, 4));
    };
    ctx.forRange("col", 0, columns, together, storeSome, 1);
  }

  void multiplySlot(const Tile& sum, const Expr& slot) {
    const Tile partial = scheme.sumsOutside ? zeroSums("partial") : sum;
    forEachInstruction([&](Scheme::Pair pair, int depth) {
      ctx.block("", [&] {
        const Tile a = ring.readFragments(slot, 0, pair.ofA, {team.row, itemRows}, depth, item);
        spelling.multiplyAdd(partial, a, ring.readFragments(slot, 1, pair.ofB, {team.col, warpCols}, depth, item));
      });
    });
    if (scheme.sumsOutside) addStep(sum, partial);
  }

  /// As `multiplySlot`, on an asynchronous engine. The sums replace those in `partial` if they are added outside it.
  void startSlot(const Tile& partial, const Expr& slot) {
    std::vector<std::array<Window, 2>> operands;
    forEachInstruction([&](Scheme::Pair pair, int depth) {
      operands.push_back(
          {ring.window(slot, 0, pair.ofA, team.row, depth), ring.window(slot, 1, pair.ofB, team.col, depth)});
    });
    spelling.startProducts(partial, operands, !scheme.sumsOutside);
  }

  /// All items load the next step before they multiply this one, and store it in the other slot afterwards.
  void loadThroughRegisters(const Corner& corner, const Interval& range) {
    const Tile sum = zeroSums("sum");
    const auto slotOf = [&](const Expr& k) { return ctx.integer("slot", k / strategy.depth % 2); };
    const auto fetch = [&](const Expr& k) { return ring.fetchShare(corner, inPanels(k), item, groupItems); };
    ctx.ifThen(range.begin < range.end,
               [&] { ring.storeShare(slotOf(range.begin), fetch(range.begin), item, groupItems); });
    const auto step = [&](const Expr& k) {
      ctx.barrier();
      const std::vector<Expr> share =
          fetch(ctx.integer("next", choose(k + strategy.depth < range.end, k + strategy.depth, k)));
      const Expr slot = slotOf(k);
      multiplySlot(sum, slot);
      ring.storeShare(slot ^ 1, share, item, groupItems);
    };
    ctx.forRange("k0", range.begin, range.end, strategy.depth, step, 1);
    ctx.barrier();
    storeTile(corner, sum);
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
    const Tile sum = zeroSums("sum");
    const Tile partial = scheme.sumsOutside && instruction.isAsynchronous() ? zeroSums("partial") : sum;
    const auto step = [&](const Expr& k) {
      const Expr slot = ctx.integer("slot", k / strategy.depth & 1);
      ctx.barrier();
      if (instruction.isAsynchronous()) startSlot(partial, slot);
      ctx.ifThen(k < last, [&] {
        for (const CutOperand& operand : operands) operand.store(slot ^ 1);
        spelling.publishStores();  // It would wait for loads too.
        ctx.ifThen(k + strategy.depth < last, [&] { fetch(ctx.integer("next", k + strategy.depth)); });
      });
      if (!instruction.isAsynchronous()) return multiplySlot(sum, slot);
      spelling.awaitProducts(partial, 0);
      if (scheme.sumsOutside) addStep(sum, partial);
    };
    ctx.forRange("k0", 0, ctx.sizes().k, strategy.depth, step, 1);
    storeTile(corner, sum);
  }

  /// All items copy a later step while they multiply this one.
  void loadAndMultiplyTogether(const Corner& corner, const Interval& range) {
    const Tile sum = zeroSums("sum");
    const int lead = (strategy.stages - 1) * strategy.depth;
    const auto slotOf = [&](const Expr& k) { return ctx.integer("slot", k / strategy.depth % strategy.stages); };
    const auto step = [&](const Expr& k) {
      spelling.awaitCopies(strategy.stages - 2);
      ctx.barrier();
      ctx.ifThen(k + lead < range.end,
                 [&] { ring.copyShare(slotOf(k + lead), corner, inPanels(k + lead), item, groupItems); });
      spelling.endCopies();
      spelling.converge();
      ctx.jumpIf(k < range.begin, "continue");

      multiplySlot(sum, slotOf(k));
    };
    ctx.forRange("k0", range.begin - lead, range.end, strategy.depth, step, 1);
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
        forEachStep(range, [&](const Expr& k) { ring.fill(slot, phase, corner, inPanels(k)); });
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
          ctx.ifThen(equal(item, 0), [&] { ring.fill(slot, phase, corner, inPanels(k)); });
          ctx.barrier();
        }
        ring.awaitFull(slot, phase);
        startSlot(partial, slot);
        // If the sums stay in the engine, it can start on this step before the last one is done.
        spelling.awaitProducts(partial, outside ? 0 : 1);
        ctx.ifThen(leadsWarp && (outside || k > range.begin), [&] { ring.release(outside ? slot : previous); });
        if (outside) addStep(sum, partial);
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
  const int leastSumLog = scheme.admission ? scheme.admission->leastSumLog : 0;
  const int parts = scheme.parts;
  const int itemRows = strategy.item.rows * parts;
  const int warpCols = strategy.item.cols * instruction.warpLanes / instruction.lanes;
  const int multiplyingItems = strategy.subgroups() * instruction.lanes;
  const int groupItems =
      spelling.hasSignals() ? estimateResources(ctx.device(), type, strategy).groupItems : multiplyingItems;
  Ring ring{ctx};
  const Expr tiles = ctx.integer("tiles", tileCount(ctx.sizes(), strategy.group));
  const Expr item = ctx.integer("item", localId());
  const Corner team = teamCorner(ctx, item);
  /// The magnitudes of two of an item's sums, added up over the steps.
  const Expr running = leastSumLog != 0 ? ctx.variable("float", "running", 0) : 0;
  Expr pass = 0;
};

}  // namespace

Kernel ringMatmul(KgenContext& ctx) { return RingMatmul(ctx).generate(); }

}  // namespace kgen
