// Solves T x = b in place, in one group, for a triangle of any size and storage. The band excludes the diagonal.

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

/// Each item owns one unknown of a block. The triangle passes through local memory in panels of a few columns.
/// Rows and columns here count in the order of solving.
void solveByItems(KgenContext& ctx, const Lines& triangle, const Vector& x, int items) {
  const Type type = triangle.view.type;
  const int panelCols = std::min(items, std::clamp(ctx.device().localBytes / 2 / items / bytesOf(type), 1, 16));
  const int cols = static_cast<int>(std::bit_floor(static_cast<unsigned>(panelCols)));
  const Expr panel = ctx.array("local " + elementType(type), "panel", cols * (items + 1));
  const Expr solved = ctx.array("local " + elementType(type), "solved", cols);
  const Expr item = ctx.integer("item", localId());
  const Expr reach = ctx.integer("reach", triangle.view.lower ? -triangle.lowest : triangle.highest);
  const auto depends = [&](const Expr& row, const Expr& col) {
    return row < triangle.rows && col < row && row - col <= reach;
  };
  // Neighbouring items fetch neighbouring addresses.
  const auto place = [&](int i) {
    return triangle.view.rowMajor ? std::array{item / cols + i * items / cols, item % cols} : std::array{item, Expr(i)};
  };

  const auto solveBlock = [&](const Expr& block) {
    const Expr row = ctx.integer("row", block + item);
    const Expr exists = row < triangle.rows;
    const Expr firstCol = ctx.integer("firstCol", maxOf(block - reach, 0) / cols * cols);
    const Tile next = Tile::zeros(ctx, "next", type, {cols, 1}, partsOf(type));
    Lines stored = triangle;
    stored.view.conjugate = false;
    const auto fetch = [&](const Expr& col) {
      for (int i = 0; i < cols; ++i) {
        const auto [down, across] = place(i);
        const Tile element = stored.load(ctx, "t", unknownAt(triangle, block + down), unknownAt(triangle, col + across),
                                         depends(block + down, col + across));
        ctx.assign(next.column(i, 0, 1), element.column(0, 0, 1));
      }
    };
    fetch(firstCol);
    const Expr value =
        ctx.variable(elementType(type), "value", x.load(ctx, "b", unknownAt(triangle, row), 1, exists).column(0, 0, 1));
    const std::optional<Divisor> divisor = divisorOf(ctx, triangle, unknownAt(triangle, row), exists);
    const auto solvePanel = [&](const Expr& col) {
      for (int i = 0; i < cols; ++i) ctx.assign(panel[place(i)[1] * (items + 1) + place(i)[0]], next.column(i, 0, 1));
      ctx.ifThen(item < cols && col < block,
                 [&] { ctx.assign(solved[item], x.load(ctx, "x", unknownAt(triangle, col + item)).column(0, 0, 1)); });
      fetch(col + cols);
      ctx.barrier();
      const auto solveColumn = [&](const Expr& i) {
        const Tile t = asColumn(type, ctx.constant(elementType(type), "factor", panel[i * (items + 1) + item]));
        ctx.ifThen(equal(row, col + i), [&] {
          if (divisor) divisor->divide(ctx, value, 1);
          ctx.assign(solved[i], value);
        });
        ctx.barrier();
        ctx.ifThen(depends(row, col + i), [&] {
          const Tile known = asColumn(type, ctx.constant(elementType(type), "known", solved[i]));
          ctx.assign(value, productAdd(ctx, known, (triangle.view.conjugate ? t.conjugated() : t).negated(), value));
        });
      };
      ctx.forRange("i", 0, cols, 1, solveColumn, KgenContext::unrollFully);
      ctx.barrier();
    };
    ctx.forRange("col", firstCol, minOf(block + items, triangle.rows), cols, solvePanel, 1);
    ctx.ifThen(exists, [&] { x.store(ctx, unknownAt(triangle, row), 1, value); });
    ctx.line("barrier(CLK_GLOBAL_MEM_FENCE);");
  };
  ctx.forRange("block", 0, triangle.rows, items, solveBlock, 1);
}

}  // namespace

Kernel solveVector(KgenContext& ctx) {
  const Streaming streaming(ctx.device(), ctx.spec().a.type);
  const Lines triangle = bindLines(ctx, Role::a, ctx.spec().a, false);
  const Vector x = bindVector(ctx, Role::x, {triangle.view.type}, true);
  if (streaming.cpu) {
    solveByLines(ctx, triangle, x, streaming.length);
  } else {
    solveByItems(ctx, triangle, x, streaming.items);
  }
  return ctx.finish("solve", streaming.items, "one", [](const Sizes& /*sizes*/) { return Range{1, 1, 1}; });
}

}  // namespace kgen
