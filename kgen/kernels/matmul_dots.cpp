#include <numeric>

#include "kernels/generators.hpp"
#include "parts/epilogue.hpp"
#include "parts/merge.hpp"
#include "parts/multiply.hpp"
#include "parts/schedule.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

class Dots {
 public:
  explicit Dots(KgenContext& context) : ctx(context) {}

  /// Each item sums a share of K for the whole tile.
  void divideAmongItems() {
    const int count = item.rows * item.cols;
    const Expr scratch = ctx.array("local " + elementType(type), "scratch", count * (strategy.split + 1));
    const Tile sums = multiply(corner.row, corner.col);
    const Tile column(type, {count, 1}, 1, [&](int index, int /*col*/) { return sums.scalar(0, index); });
    sumAcrossItems(ctx, scratch, column, {0, 1, count}, {member, strategy.split, 1},
                   [&](const Expr& index, const Expr& total) {
                     store({corner.row + index % item.rows}, corner.col + index / item.rows, asColumn(type, total));
                   });
  }

  /// One item walks the tile. It keeps the sums until it can store them as vectors.
  void walk() {
    const Extent group = strategy.group;
    const Vector kept = privateVector(ctx, "kept", type, group.rows * group.cols, 0);
    const Expr rows = ctx.integer("rows", minOf(c.rows - corner.row, group.rows));
    const Expr cols = ctx.integer("cols", minOf(c.cols - corner.col, group.cols));
    const int length = std::gcd(group.rows, lanes);
    const auto multiplyTile = [&](const Expr& row, const Expr& col) {
      const Tile sums = multiply(corner.row + row, corner.col + col);
      forEachVector(item, 1, [&](int i, int j) {
        kept.store(ctx, (col + j) * group.rows + row + i, 1,
                   sumOfElements(ctx, type, sums.column(0, j * item.rows + i, lanes), lanes));
      });
    };
    // The last vector may reach past the rows that have sums. Those lanes are not stored.
    const Expr end = ctx.integer("end", roundUp(rows, length));
    ctx.forRange(
        "row", 0, rows, item.rows,
        [&](const Expr& row) {
          ctx.forRange("col", 0, cols, item.cols, [&](const Expr& col) { multiplyTile(row, col); }, 1);
        },
        1);
    ctx.forRange(
        "col", 0, cols, 1,
        [&](const Expr& col) {
          ctx.forRange(
              "row", 0, end, length,
              [&](const Expr& row) {
                store({corner.row + row, length}, corner.col + col,
                      kept.load(ctx, "sum", col * group.rows + row, length));
              },
              1);
        },
        1);
  }

 private:
  void store(const Axis& rows, const Expr& col, const Tile& sum) {
    update(ctx, c, rows, {col}, sum, ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
  }

  /// Each is a matrix of one row. Past the edge they repeat the last, which gives sums that nobody stores.
  std::vector<Matrix> rowsOf(const Matrix& matrix, const Expr& first, int count) {
    std::vector<Matrix> rows(count, matrix);
    for (int i = 0; i < count; ++i) {
      const Expr start = matrix.address(minOf(first + i, matrix.rows - 1), 0);
      rows[i].base = ctx.constant(matrix.memory().pointerType(), "line", start);
      if (matrix.view.hasBlocks())
        rows[i].blocks = ctx.constant("const global char*", "lineBlocks",
                                      blockOf(matrix.view.encoding, matrix.blocks, rows[i].base));
    }
    return rows;
  }

  /// `count` values of a row, from `offset` after the start of the block that has this K.
  Tile valuesOf(const Matrix& row, const Expr& block, const Expr& offset, int count) {
    if (!row.view.hasBlocks())
      return read(ctx, "x", row, {0}, {block + offset, count}, std::max(lanes, row.view.alignedElements()))
          .transposed();
    const Expr values =
        decodeBlock(ctx, row.view.encoding, blockOf(row.view.encoding, row.blocks, block), offset, count);
    return asColumn(type, ctx.constant(registerType(type, count), "x", values), count);
  }

  /// The sums of an item tile, column after column, each as a column of partial sums.
  Tile multiply(const Expr& row, const Expr& col) {
    const std::vector<Matrix> ofA = rowsOf(a, row, item.rows);
    const std::vector<Matrix> ofB = rowsOf(b, col, item.cols);
    Tile sums = Tile::zeros(ctx, "sum", type, {lanes, item.rows * item.cols}, lanes);
    const auto addProducts = [&](int count, const std::function<Tile(const Matrix&)>& valuesAt) {
      const int width = std::min(lanes, count);
      std::vector<Tile> fromA;
      std::ranges::transform(ofA, std::back_inserter(fromA), valuesAt);
      for (int j = 0; j < item.cols; ++j) {
        const Tile fromB = valuesAt(ofB[j]);
        forEachVector({count, item.rows}, width, [&](int k, int i) {
          const Expr sum = sums.column(0, j * item.rows + i, width);
          ctx.assign(sum, multiplyAdd(ctx, fromA[i].column(k, 0, width), fromB.column(k, 0, width), sum));
        });
      }
    };
    // The two halves of a byte are 16 apart along K, and the same item takes both.
    const int halves = a.view.encoding == Encoding::q4 ? 2 : 1;
    const int run = strategy.depth / halves;
    const int count = std::min(run, lanes > 1 ? lanes : 16);
    // A CPU asks for the same stretch of the rows that it takes next. Past the last row there may be no page, and
    // looking for one is slow, so there it asks for a later stretch.
    const Expr ahead =
        lanes > 1
            ? ctx.constant("long", "ahead", choose(row + 2 * item.rows <= a.rows, a.ld * item.rows, 8 * blockElements))
            : 0;
    const auto step = [&](const Expr& k) {
      const Expr block = a.view.hasBlocks() ? ctx.integer("block", k & -blockElements) : k;
      const Expr first =
          a.view.hasBlocks() && strategy.depth < blockElements ? ctx.integer("first", (k - block) / halves) : 0;
      for (int i = 0; lanes > 1 && i < item.rows; ++i) {
        const Matrix& line = ofA[i];
        for (int at = 0; at < strategy.depth; at += cacheLineBytes / bytesOf(line.view.storedType())) {
          prefetch(ctx, line.view.hasBlocks()
                            ? blockOf(line.view.encoding, line.blocks, block) + blockOf(line.view.encoding, 0, ahead)
                            : line.address(0, k + at) + ahead);
        }
      }
      forEachVector({run, halves}, count, [&](int offset, int half) {
        const Expr place = halves == 2 ? (first & 15) + (offset + 16 * half) : first + offset;
        ctx.block("",
                  [&] { addProducts(count, [&](const Matrix& line) { return valuesOf(line, block, place, count); }); });
      });
    };
    const Expr whole = ctx.integer("whole", a.cols & -strategy.depth);
    ctx.forRange("k0", member * strategy.depth, whole, strategy.groupDepth(), step, lanes > 1 ? 1 : 2);
    if (a.view.hasBlocks()) return sums;
    ctx.forRange(
        "k0", whole + member, a.cols, strategy.split,
        [&](const Expr& k) { addProducts(1, [&](const Matrix& line) { return valuesOf(line, k, 0, 1); }); }, 1);
    return sums;
  }

  // The initialisers emit the kernel's first lines, in this order.
  KgenContext& ctx;
  const Strategy& strategy = ctx.spec().strategy;
  const Extent item = strategy.item;
  const Type type = computedAs(ctx.spec().a.type);
  const int lanes = strategy.split == 1 ? std::min(widestAccess(ctx.device(), type), strategy.depth / 2) : 1;
  const Corner corner = groupCorner(ctx, groupId(0));
  const Matrix a = bindOperand(ctx, Role::a);
  const Matrix b = bindOperand(ctx, Role::b);
  const Matrix c = bindOperand(ctx, Role::c);
  const Expr member = strategy.split == 1 ? 0 : ctx.integer("member", localId());
};

}  // namespace

Kernel dotsMatmul(KgenContext& ctx) {
  const int items = ctx.spec().strategy.split;
  Dots dots(ctx);
  items == 1 ? dots.walk() : dots.divideAmongItems();
  return finishByTiles(ctx, items);
}

}  // namespace kgen
