#include "kernels/generators.hpp"
#include "model/text.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/measures.hpp"
#include "parts/panel.hpp"
#include "parts/vector.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

class EngineWalk {
 public:
  EngineWalk(KgenContext& context, Expr ownTurn) : ctx(context), turn(std::move(ownTurn)) {}

  void generate() {
    ctx.jumpIf(startTile(ctx, corner, 0), "continue");
    spelling.startWalk();
    const Interval range = depthRange(ctx, corner, strategy.group, strategy.depth);
    ctx.forRange(
        "k0", range.begin, maxOf(range.end, range.begin + 1), strategy.depth,
        [&](const Expr& k) { multiplyBlocks(k, range); }, 1);
    spelling.endWalk();
    if (scheme.passes > 1) return storeReduced();
    finishOrTurnAway();
    const Matrix c = bindOperand(ctx, Role::c);
    forEachSums([&](const Expr& row, const Expr& col, const Expr& /*vector*/, const Tile& sum) {
      update(ctx, c, {corner.row + row, squareSide}, {corner.col + col}, sum, ctx.scalar(Field::alpha),
             ctx.scalar(Field::beta));
    });
  }

 private:
  /// Each strip of item tiles lies column after column.
  [[nodiscard]] Expr sumsAt(const Expr& row, const Expr& col) const {
    return sums + ((row / item.rows * strategy.group.cols + col) * item.rows + row % item.rows);
  }

  /// A strip of B stays in the first-level cache while A's block passes. Meanwhile the next blocks come from memory.
  void multiplyBlocks(const Expr& k, const Interval& range) {
    const Expr inPanels = ctx.integer("inPanels", k + pass * roundUp(ctx.sizes().k, strategy.depth));
    const Expr depth = ctx.integer("depth", minOf(range.end - k, strategy.depth));
    const Expr next = ctx.integer("next", inPanels + choose(k + strategy.depth < range.end, strategy.depth, 0));
    std::vector<Expr> blocks;
    std::vector<Expr> ahead;
    for (const int side : {0, 1}) {
      const Expr& first = side == 0 ? corner.row : corner.col;
      blocks.push_back(ctx.constant(pointer, "block", panels.at(side).block(first, inPanels)));
      ahead.push_back(ctx.variable(pointer, "ahead", panels.at(side).block(first, next)));
    }
    const auto multiplyTile = [&](const Expr& row, const Expr& col) {
      const Expr lineInSquare = col % squareSide;
      ctx.statement(
          call(microKernel(), {sumsAt(row, col), k > range.begin, blocks[0] + layout.square(0, row, Expr(0)),
                               blocks[1] + layout.square(0, col - lineInSquare, Expr(0)) + lineInSquare * layout.run,
                               depth, ahead[0], ahead[1]}));
      for (const int side : {0, 1}) ctx.assign(ahead[side], ahead[side] + linesAhead(side) * strategy.depth);
    };
    ctx.forRange(
        "col", 0, cols, item.cols,
        [&](const Expr& col) {
          ctx.forRange("row", 0, rows, item.rows, [&](const Expr& row) { multiplyTile(row, col); }, 1);
        },
        1);
  }

  /// Of the next block, for each square's depth of each item tile.
  [[nodiscard]] int linesAhead(int side) const {
    return ceilDiv(panels.at(side).layout.scalarsPerDepth(), strategy.subgroups());
  }

  std::string microKernel() {
    std::vector<Scheme::Pair> pairs = scheme.pairs;
    std::ranges::stable_sort(pairs, std::greater(), &Scheme::Pair::ofA);
    const auto body = [&] {
      const Expr total("sums");
      const Expr adds("adds");
      const Expr held = scheme.sumsOutside ? ctx.array(scalar, "partial", item.rows * item.cols, 64) : total;
      spelling.loadSums(held, scheme.sumsOutside ? 0 : adds);
      const auto step = [&](const Expr& k) {
        for (const int side : {0, 1}) {
          for (int line = 0; line < linesAhead(side); ++line)
            prefetch(ctx, Expr(side == 0 ? "aheadA" : "aheadB") + (k * linesAhead(side) + line * layout.run), 2);
        }
        for (const auto [ofA, ofB] : pairs) {
          std::vector<Expr> a;
          std::vector<Expr> b;
          b.reserve(item.cols);
          for (int row = 0; row < item.rows; row += squareSide)
            a.push_back(Expr("a") + layout.square(ofA, Expr(row), k));
          for (int col = 0; col < item.cols; ++col)
            b.push_back(Expr("b") + layout.square(ofB, Expr(col / squareSide * squareSide), k) +
                        col % squareSide * layout.run);
          spelling.multiplySquares(held, a, b);
        }
      };
      ctx.forRange("k0", 0, Expr("depth"), layout.run, step, 1);
      spelling.storeSums(held);
      if (!scheme.sumsOutside) return;
      ctx.comment("FMA on a CPU adds in two levels. Kahan's summation keeps these steps at least as accurate.");
      const auto addVector = [&](const Expr& i) {
        const auto at = [&](const Expr& address) { return dereference(cast(vector + '*', address)); };
        const Expr excess = at(total + i + tileSums);
        const Expr before = ctx.constant(vector, "before", choose(adds, at(total + i), 0));
        const Expr term = ctx.constant(vector, "term", at(held + i) - choose(adds, excess, 0));
        const Expr after = ctx.constant(vector, "after", before + term);
        ctx.assign(at(total + i), after);
        ctx.assign(excess, ctx.constant(vector, "added", after - before) - term);
      };
      ctx.forRange("i", 0, item.rows * item.cols, squareSide, addVector, 4);
    };
    return ctx.helper(
        "__attribute__((noinline)) void", formatted("multiply_{}", scalar),
        formatted("{0}* sums, int adds, {1} a, {1} b, int depth, {1} aheadA, {1} aheadB", scalar, pointer), body);
  }

  /// Runs `body` with each vector of sums, and its place in the group's tile.
  void forEachSums(
      const std::function<void(const Expr& row, const Expr& col, const Expr& vector, const Tile& sum)>& body) {
    const auto column = [&](const Expr& col) {
      ctx.forRange(
          "row", 0, rows, squareSide,
          [&](const Expr& row) {
            const Expr sum = ctx.variable(vector, "sum", dereference(cast(vector + '*', sumsAt(row, col))));
            body(row, col, sum, asColumn(computedAs(scheme.plane), sum, squareSide));
          },
          1);
    };
    ctx.forRange("col", 0, cols, 1, column, 1);
  }

  void storeReduced() {
    forEachSums([&](const Expr& row, const Expr& col, const Expr& /*vector*/, const Tile& sum) {
      const Expr to = reducedColumn(ctx, corner, pass, col) + row;
      prefetch(ctx, to + 4 * scheme.passes * strategy.group.rows);
      ctx.assign(dereference(cast("global uint4*", to)), scheme.reduce(ctx, sum, pass));
    });
  }

  void finishOrTurnAway() {
    const std::optional<Measures> measures = scheme.measures ? std::optional<Measures>(ctx) : std::nullopt;
    const Expr flagged = ctx.variable("int", "flagged", 0);
    forEachSums([&](const Expr& row, const Expr& col, const Expr& values, const Tile& sum) {
      const auto rowsOf = [&](int side, const Axis& axis) {
        return measures ? measures->read(side, axis) : std::vector<Row>();
      };
      const std::vector<Row> ofRows = rowsOf(0, {corner.row + row, squareSide});
      ctx.assign(flagged, flagged | scheme.finish(ctx, sum, ofRows, rowsOf(1, {corner.col + col})));
      ctx.assign(dereference(cast(vector + '*', sumsAt(row, col))), values);
    });
    ctx.ifThen(flagged, [&] {
      ctx.assign(tileFlag(ctx, Role::scratch, corner, strategy.group), 1);
      ctx.line("continue;");
    });
  }

  // The initialisers emit the kernel's first lines, in this order.
  KgenContext& ctx;
  const Expr turn;
  const Strategy& strategy = ctx.spec().strategy;
  const Extent item = strategy.item;
  const Scheme& scheme = schemeOf(ctx.spec().a.type, strategy);
  Spelling& spelling = ctx.spelling();
  const std::string scalar = registerType(scheme.plane, 1);
  const std::string vector = registerType(scheme.plane, squareSide);
  const std::array<Panels, 2> panels{Panels(ctx, Role::a, "const global"), Panels(ctx, Role::b, "const global")};
  const PanelLayout& layout = panels[0].layout;
  const std::string pointer = panels[0].memory.pointerType();
  const int tileSums = strategy.group.rows * strategy.group.cols;
  /// Sums that are formed outside the engine are followed by their rounding errors.
  const Expr sums = ctx.array(scalar, "sums", tileSums*(scheme.sumsOutside ? 2 : 1), 64);
  const Expr tiles = ctx.integer("tiles", tileCount(ctx.sizes(), strategy.group));
  const Expr pass = scheme.passes == 1 ? 0 : ctx.integer("pass", turn / tiles);
  const Corner corner = groupCorner(ctx, turn - pass * tiles);
  const Expr rows = ctx.integer("rows", minOf(ctx.sizes().m - corner.row, strategy.group.rows));
  const Expr cols = ctx.integer("cols", minOf(ctx.sizes().n - corner.col, strategy.group.cols));
};

}  // namespace

Kernel engineWalkMatmul(KgenContext& ctx) {
  forEachTurn(ctx, [&](const Expr& turn) { EngineWalk(ctx, turn).generate(); });
  return finishByTiles(ctx, 1);
}

}  // namespace kgen
