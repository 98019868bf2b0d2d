#include "kernels/generators.hpp"
#include "parts/matvec.hpp"
#include "parts/schedule.hpp"

namespace kgen {
namespace {

constexpr int linesTogether = 4;

/// One item reads a few lines at a time from end to end. It adds their multiples to a sum for each position, or
/// takes their dot products for a sum for each line, or both.
class WalkingMatvec {
 public:
  explicit WalkingMatvec(const Matvec& product) : matvec(product) {}

  void generate() {
    const int run = matvec.streaming.cpuRun();
    const auto zero = [&](const Vector& sums, const Interval& range) {
      ctx.forRange("i", range.begin, range.end, 1,
                   [&](const Expr& i) { sums.store(ctx, i, 1, cast(elementType(type), 0)); });
    };
    // Masked vectors reach beyond the last position.
    const auto wholeVectorsEnd = [&](const Interval& range) {
      return range.begin + ((range.end - range.begin + (length - 1)) & -length);
    };
    const Interval allLines = rowMajor ? matvec.rows : matvec.allCols;
    if (dots) zero(lineSums = privateVector(ctx, "lineSums", type, Streaming::cpuLines, allLines.begin), allLines);
    if (!rowMajor) {
      positionSums = privateVector(ctx, "positionSums", type, run, positions.begin);
      zero(positionSums, {positions.begin, wholeVectorsEnd(positions)});
    }
    ctx.forRange(
        "runBegin", positions.begin, positions.end, run,
        [&](const Expr& begin) {
          part = {begin, ctx.integer("runEnd", minOf(begin + run, positions.end))};
          const Interval inBand = stored.transposed().rowsOf(part.begin, part.end - 1);
          const Interval active{ctx.integer("firstLine", maxOf(lines.begin, inBand.begin)),
                                ctx.integer("lineEnd", minOf(lines.end, inBand.end))};
          ctx.jumpIf(active.begin >= active.end, "continue");
          if (dots) {
            factors = privateVector(ctx, "factors", type, run, begin);
            ctx.forRange("i", part.begin, part.end, 1,
                         [&](const Expr& i) { factors.store(ctx, i, 1, matvec.factor(i).column(0, 0, 1)); });
            zero(factors, {part.end, wholeVectorsEnd(part)});
          }
          ctx.forRange(
              "lineIndex", active.begin, active.end, linesTogether,
              [&](const Expr& first) {
                ctx.ifThen(
                    first + linesTogether <= active.end, [&] { multiply(first, linesTogether); },
                    [&] {
                      ctx.forRange("single", first, active.end, 1, [&](const Expr& line) { multiply(line, 1); }, 1);
                    });
              },
              1);
        },
        1);
    const auto sumAt = [&](const Vector& sums, const Expr& i) { return sums.load(ctx, "sum", i).column(0, 0, 1); };
    ctx.forRange("i", matvec.rows.begin, matvec.rows.end, 1,
                 [&](const Expr& i) { matvec.storeRow(i, sumAt(rowMajor ? lineSums : positionSums, i)); });
    if (!matvec.bothWays) return;
    ctx.forRange(
        "i", allLines.begin, allLines.end, 1, [&](const Expr& i) { matvec.storeMirrored(i, sumAt(lineSums, i)); }, 1);
  }

 private:
  Interval rowsOf(const Expr& first, const Expr& last) const { return stored.rowsWithin(ctx, first, last, part); }

  /// Whole vectors that all the lines have go first. At either end, a vector is masked down to what each line has.
  void multiply(const Expr& first, int count) {
    std::vector<Vector> sources;
    std::vector<Tile> multiples;
    std::vector<Interval> own;
    for (int i = 0; i < count; ++i) {
      sources.push_back(stored.namedLine(ctx, first + i));
      own.push_back(rowsOf(first + i, first + i));
      if (!rowMajor) multiples.push_back(matvec.factor(first + i));
    }
    const Expr ahead = stored.prefetchDistance(ctx, first, own.front(), linesTogether);
    const Tile wide = Tile::zeros(ctx, "dot", type, {length, dots ? count : 0}, length * partsOf(type));
    const Tile single = Tile::zeros(ctx, "tail", type, {1, dots ? count : 0}, partsOf(type));
    const auto sweep = [&](const Interval& range, int elements, bool masked) {
      ctx.forRange(
          "i", range.begin, range.end, elements,
          [&](const Expr& index) {
            const Expr sum =
                rowMajor ? 0
                         : ctx.variable(registerType(type, elements * partsOf(type)), "sum",
                                        positionSums.load(ctx, "before", index, elements).column(0, 0, elements));
            const std::optional<Tile> x = dots ? std::optional(factors.load(ctx, "x", index, elements)) : std::nullopt;
            for (int i = 0; i < count; ++i) {
              const Expr wanted = masked ? maskOf(ctx, type, index, elements, own[i]) : 1;
              const Tile element = sources[i].load(ctx, "a", index, elements, elements == 1 ? wanted : 1);
              if (elements == length) prefetch(ctx, sources[i].address(index, length) + ahead);
              const auto add = [&](const Expr& to, const Tile& a, const Tile& b) {
                ctx.assign(to, choose(wanted, productAdd(ctx, a, b, to), to));
              };
              if (!rowMajor) add(sum, element, multiples[i]);
              if (x)
                add((elements == length ? wide : single).column(0, i, elements),
                    rowMajor ? element : matvec.mirrored(element), *x);
            }
            if (!rowMajor) positionSums.store(ctx, index, elements, sum);
          },
          1);
    };
    const auto roundedDown = [&](const Expr& index) { return part.begin + ((index - part.begin) & -length); };
    const Expr begin = ctx.integer("sharedBegin", roundedDown(own.back().begin + (length - 1)));
    const Interval shared{begin, ctx.integer("sharedEnd", maxOf(begin, roundedDown(own.front().end)))};
    sweep(shared, length, false);
    // A masked vector reaches a little way into other lines, so the outermost take their ends one element at a time.
    const int margin = length + linesTogether;
    ctx.forRange(
        "side", 0, 2, 1,
        [&](const Expr& side) {
          const Interval range{
              ctx.integer("from", choose(equal(side, 0), roundedDown(own.front().begin), shared.end)),
              ctx.integer("to", choose(equal(side, 0), minOf(shared.begin, own.back().end), own.back().end))};
          ctx.ifThen(
              length > 1 && first >= margin &&
                  first + (count + margin) <= stored.transposed().rowsOf(0, stored.rows - 1).end,
              [&] { sweep(range, length, true); }, [&] { sweep(range, 1, true); });
        },
        1);
    for (int i = 0; dots && i < count; ++i) {
      const Expr dot = sumOfElements(ctx, type, wide.column(0, i, length), length) + single.column(0, i, 1);
      lineSums.store(ctx, first + i, 1, lineSums.load(ctx, "before", first + i).column(0, 0, 1) + dot);
    }
  }

  const Matvec& matvec;
  KgenContext& ctx = matvec.ctx;
  const Type type = matvec.type;
  const int length = matvec.streaming.length;
  const bool rowMajor = matvec.a.view.rowMajor;
  const bool dots = rowMajor || matvec.bothWays;
  const Lines stored = matvec.a.byColumns();
  const Interval positions = rowMajor ? matvec.cols : matvec.rows;
  const Interval lines = rowMajor ? matvec.rows : matvec.cols;
  Interval part{0, 0};
  Vector lineSums{{}, 0};
  Vector positionSums{{}, 0};
  Vector factors{{}, 0};
};

/// Each row is a few vectors, of which the last is masked.
void multiplyShortRows(const Matvec& matvec) {
  KgenContext& ctx = matvec.ctx;
  const Type type = matvec.type;
  const int length = matvec.streaming.length;
  const Interval cols{minOf(matvec.cols.begin, matvec.cols.end), matvec.cols.end};
  const Vector factors = privateVector(ctx, "factors", type, Streaming::cpuShortRow + length, cols.begin);
  ctx.forRange(
      "i", cols.begin, cols.end + length, 1,
      [&](const Expr& i) { factors.store(ctx, i, 1, matvec.factor(i, i < cols.end).column(0, 0, 1)); }, 1);
  const auto multiplyRows = [&](const Interval& rows, int elements) {
    const Expr last = ctx.integer("last", cols.begin + (maxOf(cols.end - cols.begin - 1, 0) & -elements));
    const Expr wanted = maskOf(ctx, type, last, elements, cols);
    const std::string vector = registerType(type, elements * partsOf(type));
    ctx.forRange(
        "row", rows.begin, rows.end, 1,
        [&](const Expr& row) {
          const Vector line = matvec.a.namedLine(ctx, row);
          const auto plusProduct = [&](const Expr& i, const Expr& sum) {
            return productAdd(ctx, line.load(ctx, "a", i, elements, elements == 1 ? wanted : 1),
                              factors.load(ctx, "x", i, elements), sum);
          };
          const Expr sum = ctx.variable(vector, "sum", choose(wanted, plusProduct(last, 0), cast(vector, 0)));
          ctx.forRange(
              "i", cols.begin, last, elements, [&](const Expr& i) { ctx.assign(sum, plusProduct(i, sum)); }, 1);
          matvec.storeRow(row, sumOfElements(ctx, type, sum, elements));
        },
        1);
  };
  // A masked vector reaches into the next rows, so the last few go an element at a time.
  const Expr safeEnd = ctx.integer("safeEnd", maxOf(matvec.rows.begin, minOf(matvec.rows.end, matvec.a.rows - length)));
  multiplyRows({matvec.rows.begin, safeEnd}, length);
  multiplyRows({safeEnd, matvec.rows.end}, 1);
}

/// Columns that are shorter than a vector go an element at a time.
void multiplyShortColumns(const Matvec& matvec) {
  KgenContext& ctx = matvec.ctx;
  const auto addTerm = [&](const Expr& sum, const Expr& row, const Expr& col) {
    const Tile element = matvec.a.load(ctx, "a", row, col);
    ctx.assign(sum, productAdd(ctx, element, matvec.factor(col), sum));
  };
  const auto zero = [&] { return ctx.variable(elementType(matvec.type), "sum", 0); };
  const auto overRows = [&](const KgenContext::LoopBody& body) {
    ctx.forRange("row", matvec.rows.begin, matvec.rows.end, 1, body, 1);
  };
  // Each row passes over a block of columns while that is in the first-level cache.
  constexpr int blockCols = 128;
  const Expr totals = ctx.array(elementType(matvec.type), "totals", Streaming::cpuShortColumn);
  overRows([&](const Expr& row) { ctx.assign(totals[row], 0); });
  const auto addBlock = [&](const Expr& first, const Expr& row) {
    std::vector<Expr> sums(linesTogether, 0);
    std::ranges::generate(sums, zero);
    forEachRun(ctx, {first, ctx.integer("end", minOf(first + blockCols, matvec.cols.end))}, linesTogether, 1,
               [&](const Expr& col, int count) {
                 for (int i = 0; i < count; ++i) addTerm(sums[i], row, col + i);
               });
    ctx.assign(totals[row], totals[row] + std::ranges::fold_left(sums, Expr(0), std::plus()));
  };
  ctx.forRange(
      "first", matvec.cols.begin, matvec.cols.end, blockCols,
      [&](const Expr& first) { overRows([&](const Expr& row) { addBlock(first, row); }); }, 1);
  overRows([&](const Expr& row) { matvec.storeRow(row, totals[row]); });
}

}  // namespace

Kernel walkingMatvec(KgenContext& ctx) {
  const Expr piece = dealtPiece(ctx);
  const Expr shares = ctx.integer("sharesOrOne", maxOf(ctx.scalar(Field::shares), 1));
  ctx.jumpIf(piece / shares * ctx.scalar(Field::blockRows) >= ctx.scalar(Field::m), "return");
  const Matvec matvec(ctx, piece / shares, piece % shares);
  if (ctx.spec().operation != Operation::shortLines) {
    WalkingMatvec(matvec).generate();
  } else if (matvec.a.view.rowMajor) {
    multiplyShortRows(matvec);
  } else {
    multiplyShortColumns(matvec);
  }
  return ctx.finish("matvec", 1, "at least one for each block of rows and each share of the columns",
                    [units = ctx.device().units](const Sizes& sizes, const OwnArguments& own) {
                      return dealtGroups(ceilDiv(sizes.m, own.matvec.blockRows) * own.matvec.shares, units);
                    });
}

}  // namespace kgen
