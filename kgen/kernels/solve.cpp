// Solves X * transpose(B) = alpha * C by substitution, in place in C, for one triangular block B.
// On a CPU the same steps, taken backwards, multiply: C = alpha * C * transpose(B).
// The right-hand sides are the rows of C, so they lie along the register vectors.

#include "kernels/generators.hpp"
#include "model/geometry.hpp"
#include "model/local_memory.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"
#include "parts/divisor.hpp"
#include "parts/epilogue.hpp"
#include "parts/multiply.hpp"
#include "parts/pack.hpp"
#include "parts/staging.hpp"
#include "parts/vector.hpp"
#include "parts/walker.hpp"

namespace kgen {
namespace {

bool multiplies(const KgenContext& ctx) { return ctx.spec().generator == Generator::unsolve; }

/// The small triangle that belongs to one register tile.
class Triangle {
 public:
  Triangle(KgenContext& ctx, const Matrix& matrix, const Expr& first, int size)
      : ctx_(ctx), lower_(matrix.view.lower), size_(size) {
    const auto element = [&](int row, int col) { return readGuarded(ctx, "t", matrix, {first + row}, {first + col}); };
    for (int step = 0; step < size; ++step) {
      const int j = unknown(step);
      for (int earlier = 0; earlier < step; ++earlier) factors_.push_back(element(j, unknown(earlier)));
      if (matrix.view.structure == Structure::unitTriangular) continue;
      if (multiplies(ctx)) {
        diagonal_.push_back(element(j, j));
      } else {
        divisors_.emplace_back(ctx, element(j, j), first + j < matrix.rows);
      }
    }
  }

  /// Replaces the tile's right-hand sides with their solutions.
  void solve(const Tile& x) const {
    const int length = std::min(ctx_.spec().strategy.vector, x.rows());
    auto factor = factors_.begin();
    for (int step = 0; step < size_; ++step) {
      const Tile column = x.columnTile(unknown(step));
      for (int earlier = 0; earlier < step; ++earlier, ++factor) {
        // Intel's compiler gets this wrong if the factor bears the sign.
        multiplyAdd(ctx_, column.interleaved(), x.columnTile(unknown(earlier)).negated().realFormOfA(),
                    factor->realFormOfB());
      }
      for (int row = 0; !divisors_.empty() && row < x.rows(); row += length)
        divisors_[step].divide(ctx_, column.column(row, 0, length), length);
    }
  }

  /// Adds the product of the tile and the triangle to `sum`. The triangle's zeros multiply nothing.
  void multiply(const Tile& sum, const Tile& x) const {
    auto factor = factors_.begin();
    for (int step = 0; step < size_; ++step) {
      const Tile column = sum.columnTile(unknown(step));
      const auto addTerm = [&](int earlier, const Tile& by) {
        multiplyAdd(ctx_, column.interleaved(), x.columnTile(unknown(earlier)).realFormOfA(), by.realFormOfB());
      };
      for (int earlier = 0; earlier < step; ++earlier) addTerm(earlier, *factor++);
      diagonal_.empty() ? add(ctx_, column, x.columnTile(unknown(step))) : addTerm(step, diagonal_[step]);
    }
  }

 private:
  [[nodiscard]] int unknown(int step) const { return lower_ ? step : size_ - 1 - step; }

  KgenContext& ctx_;
  bool lower_;
  int size_;
  std::vector<Tile> factors_;  ///< In the order of their use.
  std::vector<Divisor> divisors_;
  std::vector<Tile> diagonal_;  ///< In their place, for a product.
};

/// A multiple of a register tile, in variables.
Tile timesAlpha(KgenContext& ctx, const Tile& stored) {
  const Type type = stored.type();
  const int length = std::min(ctx.spec().strategy.vector, stored.rows());
  int count = 0;
  return {type, {stored.rows(), stored.cols()}, length * partsOf(type), [&](int row, int col) {
            return ctx.variable(registerType(type, length * partsOf(type)), formatted("x{}", count++),
                                scale(ctx, type, ctx.scalar(Field::alpha), stored.column(row, col, length), length));
          }};
}

/// The first unknown of the register tile that is solved at this step.
Expr firstUnknown(const Matrix& triangle, const Expr& step, const Expr& steps, int size) {
  return (triangle.view.lower ? step : steps - 1 - step) * size;
}

/// One item takes its own copy of some strips of right-hand sides through the whole block. They share the work of
/// reading each small triangle, and their chains of divisions overlap.
Kernel solveWalking(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const Extent tile = strategy.item;
  const Matrix c = bindOperand(ctx, Role::c);
  const Matrix triangle = bindOperand(ctx, Role::b);
  const Type type = c.view.type;
  const WalkedOperand b(ctx, Role::b);
  const Axis strip{0, tile.rows};
  const Expr solutions =
      ctx.array(registerType(type, 1), "solved", tile.rows * strategy.group.cols * partsOf(type), 64);
  const Interval rows = evenShare(ctx, "row", c.rows, tile.rows, groupId(0), groupCount(0));
  const Expr steps = ctx.integer("steps", ceilDiv(c.cols, tile.cols));
  const auto stripAt = [&](const Expr& row) {
    return solutions + (row - rows.begin) * steps * (tile.cols * partsOf(type));
  };
  const auto forEachStrip = [&](const std::function<void(const Expr&, const Matrix&)>& body) {
    ctx.forRange(
        "row", rows.begin, rows.end, tile.rows,
        [&](const Expr& row) { body(row, {{type}, "private", stripAt(row), tile.rows}); }, 1);
  };

  const auto solveTiles = [&](const Expr& step) {
    const Expr col =
        ctx.integer("col", firstUnknown(triangle, multiplies(ctx) ? steps - 1 - step : step, steps, tile.cols));
    const Interval known = triangle.view.lower ? Interval{0, col} : Interval{col + tile.cols, c.cols};
    const Triangle own(ctx, triangle, col, tile.cols);
    forEachStrip([&](const Expr& row, const Matrix& solved) {
      // Along a row, several steps share a line of the cache.
      const int run = c.view.rowMajor ? std::max(cacheLineBytes / bytesOf(type), tile.cols) : tile.cols;
      ctx.ifThen(run == tile.cols || col % run < tile.cols,
                 [&] { prefetchTile(ctx, c, {row + (rows.end - rows.begin), col}, {tile.rows, run}, 2); });
      const Tile taken = multiplyStrips(ctx, {solved, strip, true}, b.strip(col, 0), known);
      const Tile stored = read(ctx, "stored", solved, strip, {col, tile.cols}, strategy.vector);
      if (multiplies(ctx)) own.multiply(taken, stored);
      const Tile x = timesAlpha(ctx, multiplies(ctx) ? taken : stored);
      if (!multiplies(ctx)) {
        add(ctx, x, taken.negated());
        own.solve(x);
      }
      write(ctx, solved, strip, {col, tile.cols}, x, strategy.vector);
    });
  };
  packBlock(ctx, c, rows, {0, c.cols}, tile.rows, {type, "private"}, stripAt);
  forEachStrip([&](const Expr& /*row*/, const Matrix& solved) {
    ctx.forRange(
        "padding", c.cols, steps * tile.cols, 1,
        [&](const Expr& col) {
          write(ctx, solved, strip, {col},
                Tile::zeros(ctx, "zero", type, {tile.rows, 1}, strategy.vector * partsOf(type)), strategy.vector);
        },
        1);
  });
  ctx.forRange("step", 0, steps, 1, solveTiles, 1);
  forEachStrip([&](const Expr& row, const Matrix& solved) { unpackPanel(ctx, solved, tile.rows, c, row); });
  // Strips go together only while they all stay in the first-level cache.
  const int room = std::min(strategy.group.cols, ctx.device().nearCacheBytes / (tile.rows * bytesOf(computedAs(type))));
  return ctx.finish(multiplies(ctx) ? "unsolve" : "solve", 1,
                    "enough that each has room for its share of the right-hand sides",
                    [tile, room, units = ctx.device().units](const Sizes& sizes, const OwnArguments&) {
                      const std::int64_t strips = ceilDiv(sizes.m, tile.rows);
                      const std::int64_t most = std::clamp<std::int64_t>(room / roundUp(sizes.n, tile.cols), 1, 16);
                      return Range{minOf(roundUp(ceilDiv(strips, most), units), strips), 1, 1};
                    });
}

/// The triangle is a single register tile, so each strip is solved where it lies.
Kernel solveInPlace(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const int unknowns = strategy.item.cols;
  const Matrix c = bindOperand(ctx, Role::c);
  const Triangle own(ctx, bindOperand(ctx, Role::b), 0, unknowns);
  const Interval rows = evenShare(ctx, "row", c.rows, strategy.item.rows, groupId(0), groupCount(0));
  forEachRun(ctx, {rows.begin, minOf(rows.end, c.rows)}, strategy.item.rows, 1, [&](const Expr& row, int count) {
    const int length = std::min(strategy.vector, count);
    const auto zeros = [&](std::string_view name) {
      return Tile::zeros(ctx, name, c.view.type, {count, unknowns}, length * partsOf(c.view.type));
    };
    const auto forEachUnknown = [&](const auto& body) {
      for (int col = 0; col < unknowns; ++col) ctx.ifThen(col < c.cols, [&] { body(col); });
    };
    const Tile stored = zeros("stored");
    forEachUnknown([&](int col) {
      const Tile column = read(ctx, "x", c, {row, count}, {col}, length);
      for (int i = 0; i < count; i += length) ctx.assign(stored.column(i, col, length), column.column(i, 0, length));
    });
    const Tile product = multiplies(ctx) ? zeros("product") : stored;
    if (multiplies(ctx)) own.multiply(product, stored);
    const Tile x = timesAlpha(ctx, product);
    if (!multiplies(ctx)) own.solve(x);
    forEachUnknown([&](int col) { write(ctx, c, {row, count}, {col}, x.columnTile(col), length); });
  });
  return ctx.finish(multiplies(ctx) ? "unsolve" : "solve", 1, "any number, which divide the right-hand sides evenly",
                    [units = ctx.device().units](const Sizes& sizes, const OwnArguments&) {
                      return Range{minOf(ceilDiv(sizes.m, 1024), 16 * units), 1, 1};
                    });
}

/// Each item holds a register tile throughout. At each step some solve theirs, and the later ones subtract it.
Kernel solveTiled(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const Extent tile = strategy.item;
  const Type type = ctx.spec().c.type;
  const Resources resources = estimateResources(ctx.device(), type, strategy);
  const Expr pool = declarePool(ctx, resources.localBytes);
  const Matrix c = bindOperand(ctx, Role::c);
  const Matrix triangle = bindOperand(ctx, Role::b);
  const Expr item = ctx.integer("item", localId());
  const Axis rows{ctx.integer("itemRow", item % strategy.subgroupGrid().rows * tile.rows), tile.rows};
  const Axis cols{ctx.integer("itemCol", item / strategy.subgroupGrid().rows * tile.cols), tile.cols};
  const Axis rowsOfC = rows.shifted(groupId(0) * strategy.group.rows);
  // The triangle comes from memory a stretch of several steps ahead, since one step is too short to hide that.
  const StagedOperand staged(ctx, triangle, 0, 1, item, pool);
  const Expr stretches = ctx.integer("stretches", maxOf(ceilDiv(c.cols, strategy.depth), 1));
  const auto firstOf = [&](const Expr& stretch) { return firstUnknown(triangle, stretch, stretches, strategy.depth); };
  const Tile next = staged.fetch("fetched", firstOf(0)).copied(ctx, "next");

  // Neighbouring items may be a line of C apart, so they move whole vectors where C allows.
  Matrix aligned = c;
  aligned.view.aligned = true;
  const int length = widestAccess(ctx.device(), type);
  const Expr isAligned =
      ctx.integer("isAligned", equal((cast("size_t", c.base) | (c.ld * bytesOf(type))) & (alignedBytes - 1), 0) &&
                                   c.isPlain(regionOf(rowsOfC, cols)));
  const Tile stored = Tile::zeros(ctx, "stored", type, tile, partsOf(type));
  ctx.ifThen(
      isAligned, [&] { stored.assignVectors(ctx, read(ctx, "x", aligned, rowsOfC, cols, length), 1); },
      [&] { stored.assignVectors(ctx, readGuarded(ctx, "x", c, rowsOfC, cols), 1); });
  const Tile x = timesAlpha(ctx, stored);
  // An infinite alpha would turn the padding's zeros into NaNs, which spoil the unknowns that are solved after them.
  forEachVector(tile, strategy.vector, [&](int row, int col) {
    ctx.ifThen(cols.at(col) >= c.cols, [&] { ctx.assign(x.column(row, col, strategy.vector), 0); });
  });
  const Triangle own(ctx, triangle, cols.origin, tile.cols);

  const int steps = strategy.depth / tile.cols;
  const auto solveStep = [&](const Expr& stretch, const Expr& step) {
    const Axis within{ctx.integer("within", firstUnknown(triangle, step, steps, tile.cols)), tile.cols};
    const Expr col = ctx.integer("col", firstOf(stretch) + within.origin);
    // The solutions pass through the buffers of A.
    const int elements = LocalMemory(type, strategy).tileBytes(0) / bytesOf(type);
    const Matrix solved{{.type = type, .aligned = elements * bytesOf(type) % alignedBytes == 0},
                        "local",
                        pool + (stretch & 1) * elements * partsOf(type),
                        strategy.group.rows};
    ctx.ifThen(equal(cols.origin, col), [&] {
      own.solve(x);
      write(ctx, solved, rows, within, x, strategy.vector);
    });
    ctx.barrier();
    ctx.ifThen(triangle.view.lower ? cols.origin > col : cols.origin < col, [&] {
      const Tile known = read(ctx, "a", solved, rows, within, strategy.vector);
      multiplyAdd(ctx, x.interleaved(), known.negated().realFormOfA(),
                  staged.read("b", stretch & 1, cols, within).realFormOfB());
    });
  };
  const auto solveStretch = [&](const Expr& stretch) {
    staged.store(stretch & 1, next);
    next.assign(ctx, staged.fetch("fetched", firstOf(minOf(stretch + 1, stretches - 1))));
    ctx.forRange("step", 0, steps, 1, [&](const Expr& step) { solveStep(stretch, step); }, 1);
  };
  ctx.forRange("stretch", 0, stretches, 1, solveStretch, 1);
  ctx.ifThen(
      isAligned, [&] { write(ctx, aligned, rowsOfC, cols, x, length); },
      [&] { update(ctx, c, rowsOfC, cols, x, oneOf(type), 0); });
  return ctx.finish("solve", resources.groupItems, "one for each group tile of right-hand sides",
                    [group = strategy.group](const Sizes& sizes, const OwnArguments&) {
                      return Range{ceilDiv(sizes.m, group.rows), 1, 1};
                    });
}

}  // namespace

Kernel solve(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  if (solvesInPlace(strategy)) return solveInPlace(ctx);
  return strategy.walks() ? solveWalking(ctx) : solveTiled(ctx);
}

}  // namespace kgen
