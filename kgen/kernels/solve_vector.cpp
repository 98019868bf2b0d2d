// Solves T x = b in place for a triangle of any size and storage. The band excludes the diagonal.

#include <optional>

#include "kernels/generators.hpp"
#include "parts/divisor.hpp"
#include "parts/lines.hpp"

namespace kgen {
namespace {

/// The unknown that is solved at this step.
Expr unknownAt(const Lines& triangle, const Expr& step) {
  return triangle.view.lower ? step : triangle.rows - 1 - step;
}

std::optional<Divisor> divisorOf(KgenContext& ctx, const Lines& triangle, const Expr& unknown, const Expr& exists) {
  if (triangle.view.structure == Structure::unitTriangular) return std::nullopt;
  return Divisor(ctx, triangle.load(ctx, "diagonal", unknown, unknown, exists), exists);
}

/// One item follows the lines: it subtracts a row's dot product before it divides, or a column's multiple after.
void solveByLines(KgenContext& ctx, const Lines& triangle, const Vector& x, int length) {
  const Type type = triangle.view.type;
  const auto solveOne = [&](const Expr& step) {
    const Expr unknown = ctx.integer("unknown", unknownAt(triangle, step));
    const Vector line = triangle.namedLine(ctx, unknown);
    const Interval band = triangle.byColumns().rowsOf(unknown, unknown);
    const Interval others{ctx.integer("begin", band.begin), ctx.integer("end", band.end)};
    const std::optional<Divisor> divisor = divisorOf(ctx, triangle, unknown, 1);
    const Expr value = ctx.variable(elementType(type), "value", x.load(ctx, "b", unknown).column(0, 0, 1));
    if (triangle.view.rowMajor) {
      const Expr wide = ctx.variable(registerType(type, length * partsOf(type)), "wide", 0);
      forEachRun(ctx, others, length, equal(x.increment, 1), [&](const Expr& i, int elements) {
        const Expr& sum = elements == 1 ? value : wide;
        const Tile t = line.load(ctx, "t", i, elements);
        ctx.assign(sum, productAdd(ctx, t.negated(), x.load(ctx, "x", i, elements), sum));
      });
      ctx.assign(value, value + sumOfElements(ctx, type, wide, length));
    }
    if (divisor) divisor->divide(ctx, value, 1);
    x.store(ctx, unknown, 1, value);
    if (triangle.view.rowMajor) return;
    forEachRun(ctx, others, length, equal(x.increment, 1), [&](const Expr& i, int elements) {
      const Tile t = line.load(ctx, "t", i, elements);
      x.store(
          ctx, i, elements,
          productAdd(ctx, t, asColumn(type, value).negated(), x.load(ctx, "b", i, elements).column(0, 0, elements)));
    });
  };
  ctx.forRange("step", 0, triangle.rows, 1, solveOne, 1);
}

/// Each item owns one unknown of a block. Rows and columns here count in the order of solving.
///
/// One group takes the blocks in turn, unless the solve is chained. Then each block has a group, which gets earlier
/// unknowns through mailboxes in the scratch: 32 bits of a value beside a mark, so that one access brings both.
/// Groups draw their blocks as they start, so none waits for a group that is not running.
class SolveByItems {
 public:
  SolveByItems(KgenContext& context, Lines matrix, Vector vector)
      : ctx(context), triangle(std::move(matrix)), x(std::move(vector)) {}

  Kernel generate() {
    if (chained) {
      const Expr ticket = ctx.array("local int", "ticket", 1)[0];
      const Expr scratch = ctx.buffer(Role::scratch, "volatile global ulong*");
      ctx.ifThen(equal(item, 0), [&] {
        ctx.assign(ticket, choose(triangle.rows > 0, call("atomic_inc", {cast("volatile global int*", scratch)}), 0));
      });
      mailboxes = scratch + 1;
      ctx.barrier();
      solveBlock(ctx.integer("block", ticket * items));
    } else {
      ctx.forRange(
          "block", 0, triangle.rows, items,
          [&](const Expr& block) {
            solveBlock(block);
            ctx.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
          },
          1);
    }
    return ctx.finish("solve", items, chained ? "one for each block of rows" : "one",
                      [rows = chained ? items : largestSize](const Sizes& sizes, const OwnArguments&) {
                        return Range{ceilDiv(sizes.m, rows), 1, 1};
                      });
  }

 private:
  [[nodiscard]] Divisor divisorAt(const Expr& index) const { return {type, divisors[index]}; }
  [[nodiscard]] Expr onDiagonal(const Expr& down, const Expr& across) const { return diagonal[across * items + down]; }
  [[nodiscard]] Expr mailbox(const Expr& unknown, int word) const {
    return mailboxes[cast("long", unknown) * words + word];
  }
  [[nodiscard]] Expr depends(const Expr& row, const Expr& col) const {
    return row < triangle.rows && col < row && row - col <= reach;
  }

  Expr element(const Expr& row, const Expr& col) {
    return triangle.load(ctx, "t", unknownAt(triangle, row), unknownAt(triangle, col), depends(row, col))
        .column(0, 0, 1);
  }

  void subtract(const Expr& from, const Expr& factor, const Expr& known, const Expr& wanted) {
    ctx.assign(from,
               choose(wanted, productAdd(ctx, asColumn(type, known), asColumn(type, factor).negated(), from), from));
  }

  Expr receive(const Expr& unknown) {
    if (!chained) return x.load(ctx, "x", unknownAt(triangle, unknown)).column(0, 0, 1);
    std::vector<Expr> letters;
    std::vector<Expr> values;
    Expr missing = 0;
    for (int word = 0; word < words; ++word) {
      letters.push_back(ctx.variable("ulong", "letter", 0));
      values.push_back(cast("uint", letters.back()));
      missing = missing || equal(letters.back(), 0);
    }
    ctx.block("while (" + missing.str() + ')', [&] {
      for (int word = 0; word < words; ++word) ctx.assign(letters[word], mailbox(unknown, word));
    });
    return call("as_" + elementType(type), {cast(registerType(Type::word, words), Expr(commaList(values)))});
  }

  void send(const Expr& unknown, const Expr& value) {
    const Expr bits =
        ctx.constant(registerType(Type::word, words), "bits", call("as_" + registerType(Type::word, words), {value}));
    for (int word = 0; chained && word < words; ++word) {
      ctx.assign(mailbox(unknown, word),
                 call("upsample", {Expr("1u"), join(Type::word, std::array{Lane{bits, word, words}})}));
    }
    x.store(ctx, unknownAt(triangle, unknown), 1, value);
  }

  void solveBlock(const Expr& block) {
    const Expr row = ctx.integer("row", block + item);
    const Expr exists = row < triangle.rows;
    const Expr value =
        ctx.variable(elementType(type), "value", x.load(ctx, "b", unknownAt(triangle, row), 1, exists).column(0, 0, 1));
    if (const std::optional<Divisor> divisor = divisorOf(ctx, triangle, unknownAt(triangle, row), exists))
      ctx.assign(divisors[item], divisor->prepared());
    ctx.forRange("j", 0, items, 1, [&](const Expr& j) { ctx.assign(onDiagonal(item, j), element(row, block + j)); }, 8);
    ctx.forRange(
        "col", maxOf(block - reach, 0) / items * items, block, items,
        [&](const Expr& col) {
          std::vector<Expr> factors(items, 0);
          for (int j = 0; j < items; ++j) factors[j] = element(row, col + j);
          ctx.assign(earlier[item], receive(col + item));
          ctx.barrier();
          for (int j = 0; j < items; ++j) subtract(value, factors[j], earlier[j], row - col - j <= reach);
          ctx.barrier();
        },
        1);
    // Every item solves the next few unknowns for itself, which is quicker than a barrier for each.
    ctx.forRange(
        "first", 0, items, together,
        [&](const Expr& first) {
          ctx.ifThen(item >= first && item < first + together, [&] { ctx.assign(pending[item], value); });
          std::vector<Expr> ownFactors(together, 0);
          for (int j = 0; j < together; ++j)
            ownFactors[j] = ctx.constant(elementType(type), "factor", onDiagonal(item, first + j));
          ctx.barrier();
          std::vector<Expr> unknowns;
          for (int j = 0; j < together; ++j) {
            const Expr unknown = ctx.variable(elementType(type), "unknown", pending[first + j]);
            for (int i = 0; i < j; ++i)
              subtract(unknown, onDiagonal(first + j, first + i), unknowns[i], reach >= j - i);
            if (triangle.view.structure != Structure::unitTriangular) divisorAt(first + j).divide(ctx, unknown, 1);
            subtract(value, ownFactors[j], unknown, item > first + j && item - first - j <= reach);
            ctx.assign(value, choose(equal(item, first + j), unknown, value));
            unknowns.push_back(unknown);
          }
        },
        2);
    ctx.ifThen(exists, [&] { send(row, value); });
  }

  KgenContext& ctx;
  const Lines triangle;
  const Vector x;
  const Type type = triangle.view.type;
  const bool chained = ctx.spec().operation == Operation::chained;
  const int words = bytesOf(type) / bytesOf(Type::word);
  const int items =
      std::min(Streaming(ctx.device(), type).lanes, ctx.device().localBytes < 2048 * bytesOf(type) ? 16 : 32);
  const int together = std::min(items, isComplex(type) ? 2 : 4);
  const Expr diagonal = ctx.array("local " + elementType(type), "diagonalBlock", items* items, alignedBytes);
  const Expr earlier = ctx.array("local " + elementType(type), "earlier", items, alignedBytes);
  const Expr pending = ctx.array("local " + elementType(type), "pending", items, alignedBytes);
  const Expr divisors = ctx.array("local " + registerType(type, 4), "divisors", items);
  const Expr item = ctx.integer("item", localId());
  const Expr reach = ctx.integer("reach", triangle.view.lower ? -triangle.lowest : triangle.highest);
  Expr mailboxes = 0;
};

}  // namespace

Kernel solveVector(KgenContext& ctx) {
  const Lines triangle = bindLines(ctx, Role::a, ctx.spec().a, false);
  const Vector x = bindVector(ctx, Role::x, {triangle.view.type}, true);
  if (!ctx.device().cpu) return SolveByItems(ctx, triangle, x).generate();
  solveByLines(ctx, triangle, x, Streaming(ctx.device(), triangle.view.type).length);
  return ctx.finish("solve", 1, "one", [](const Sizes& /*sizes*/, const OwnArguments&) { return Range{1, 1, 1}; });
}

}  // namespace kgen
