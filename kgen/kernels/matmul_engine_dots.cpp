// Each row's bytes pass through local memory as they are stored, and a lane decodes its own share of them. The long
// side, A, takes the place of the instruction's B, which is the wider.

#include "kernels/generators.hpp"
#include "model/local_memory.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"
#include "parts/engine.hpp"
#include "parts/epilogue.hpp"
#include "parts/gather.hpp"
#include "parts/merge.hpp"
#include "parts/multiply.hpp"
#include "parts/vector.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

class EngineDots {
 public:
  explicit EngineDots(KgenContext& context) : ctx(context) {}

  Kernel generate() {
    ctx.jumpIf(equal(c.rows, 0), "return");
    for (const int side : {0, 1}) planCopies(side);
    const Tile sum = zeroSums("sum");
    const Expr steps = ctx.integer("steps", ceilDiv(ctx.sizes().k, strategy.groupDepth()));
    const std::array<std::vector<Expr>, 2> lines{linesOf(0), linesOf(1)};
    copyAhead(
        ctx, {0, steps}, 1, [&](const Expr& slot, const Expr& step) { startCopies(slot * layout.bytes, step); },
        [&](const Expr& slot) {
          for (int block = 0; block < strategy.depth / blockElements; ++block)
            ctx.block("", [&] { multiplyBlock(sum, lines, slot * layout.bytes, block); });
        });
    ctx.barrier();
    gatherParts(ctx, sum, {item, items});
    store(sum);
    return finishByTiles(ctx, items);
  }

 private:
  using Words = std::array<Expr, 4>;

  /// 16 bytes that the item copies in each step.
  struct Copy {
    Expr from;
    Expr to;
    Expr left;  ///< The bytes of its row from there on.
    Expr active;
    int side;
  };

  [[nodiscard]] Expr rowStart(int side, const Expr& row) const {
    const Matrix& matrix = operands.at(side);
    const Expr start = matrix.address((side == 0 ? corner.row : corner.col) + row, 0);
    return matrix.view.hasBlocks() ? blockOf(encoding, matrix.blocks, start) : cast("const global char*", start);
  }

  /// How far a row starts beyond an aligned address.
  [[nodiscard]] Expr skewOf(int side, const Expr& row) const {
    return operands.at(side).view.hasBlocks() ? cast("int", cast("size_t", rowStart(side, row))) & (alignedBytes - 1)
                                              : 0;
  }

  void planCopies(int side) {
    const Matrix& matrix = operands.at(side);
    const Expr bytes = matrix.view.hasBlocks() ? matrix.cols / blockElements * blockBytes(encoding)
                                               : matrix.cols * bytesOf(matrix.view.storedType());
    const int along = layout.copiedBytes.at(side) / alignedBytes;
    const int count = along * (side == 0 ? strategy.group.rows : strategy.group.cols);
    for (int first = 0; first < count; first += items) {
      const Expr row = ctx.integer("row", cast("uint", item + first) / along);
      const Expr byte = ctx.integer("byte", (item + first - row * along) * alignedBytes);
      const Expr inRow = ctx.integer("inRow", byte - skewOf(side, row));
      const Expr exists = (side == 0 ? corner.row : corner.col) + row < matrix.rows;
      copies.push_back(
          {ctx.constant("const global char*", "from", rowStart(side, row) + inRow),
           ctx.constant("uint", "to",
                        spelling.address(pool) + (layout.start.at(side) + row * layout.pitch.at(side) + byte)),
           ctx.integer("left", bytes - inRow),
           ctx.integer("active", exists && (first + items <= count || item < count - first)), side});
    }
  }

  void startCopies(const Expr& slot, const Expr& step) {
    for (const auto& [from, to, left, active, side] : copies) {
      const Expr done = step * layout.stepBytes.at(side);
      spelling.startCopy(to + slot, from + done, alignedBytes, call("clamp", {left - done, 0, alignedBytes}), active);
    }
  }

  /// The bytes that a block's worth of a row takes.
  [[nodiscard]] int blockPitch(int side) const {
    return layout.stepBytes.at(side) / (strategy.groupDepth() / blockElements);
  }

  /// Where the lane's rows have its warp's share of a step, in the first slot. Past the edge they repeat the last,
  /// which gives sums that nobody stores.
  std::vector<Expr> linesOf(int side) {
    const Axis rows = side == 0 ? laneAxis(instruction.colsOfB, item, 0, strategy.item.rows)
                                : laneAxis(instruction.rowsOfA, item, 0, strategy.item.cols);
    std::vector<Expr> lines;
    lines.reserve(rows.count);
    for (int i = 0; i < rows.count; ++i) {
      const Expr row = minOf(rows.at(i), operands.at(side).rows - 1 - (side == 0 ? corner.row : corner.col));
      lines.push_back(ctx.constant(
          "local uchar*", "line",
          cast("local uchar*", pool) + (layout.start.at(side) + row * layout.pitch.at(side) + skewOf(side, row) +
                                        warp * (strategy.depth / blockElements * blockPitch(side)))));
    }
    return lines;
  }

  Expr readAs(std::string_view type, const Expr& address) {
    return ctx.constant(type, "bits", dereference(cast(formatted("local {}*", type), address)));
  }

  /// From an even address.
  Expr wordAt(const Expr& address) {
    const Expr low = readAs("ushort", address);
    return ctx.constant("uint", "word", bitsAs("uint", 1, call("(ushort2)", {low, readAs("ushort", address + 2)})));
  }

  /// Two 16-bit values: the low bits of each half of the word, less those of `less`. Adding a power of two makes such
  /// integers the last bits of a value.
  Expr pairOf(const Expr& word, const Expr& less) {
    const Expr power(type == Type::f16 ? "0x64006400u" : shrinks ? "0x3d003d00u" : "0x43004300u");
    return ctx.constant("uint", "pair", spelling.subtractPairs(word | power, less | power));
  }

  /// The lane's eight values of a block. From each four bytes, those of the first and third share a word.
  Words valuesOfA(const Expr& block) {
    if (encoding == Encoding::plain) return wordsOf(readAs("uint4", block + quarter * 16));
    if (encoding == Encoding::q4) {
      const Expr word = wordAt(block + 2 + quarter * 4);
      const auto nibbles = [&](int shift) {
        return pairOf((word >> shift) & Expr("0x000f000fu"), Expr("0x00080008u"));
      };
      return {nibbles(0), nibbles(8), nibbles(4), nibbles(12)};
    }
    const Expr at = block + quarter * 8;
    const Expr both = encoding == Encoding::q8 ? 0 : readAs("uint2", at);
    const std::array words =
        encoding == Encoding::q8 ? std::array{wordAt(at + 2), wordAt(at + 6)} : std::array{both.lane(0), both.lane(1)};
    const auto bytes = [&](const Expr& word) { return pairOf(word & Expr("0x007f007fu"), word & Expr("0x00800080u")); };
    return {bytes(words[0]), bytes(words[0] >> 8), bytes(words[1]), bytes(words[1] >> 8)};
  }

  /// B's values for the same K, in the same order.
  Words valuesOfB(const Expr& block) {
    const Expr all =
        encoding == Encoding::q4
            ? call("(uint4)", {readAs("uint2", block + quarter * 8), readAs("uint2", block + 32 + quarter * 8)})
            : readAs("uint4", block + quarter * 16);
    if (encoding == Encoding::plain) return wordsOf(all);
    return wordsOf(ctx.constant("uint4", "ordered", bitsAs("uint", 4, bitsAs("ushort", 8, all).member("s02134657"))));
  }

  static Words wordsOf(const Expr& all) { return {all.lane(0), all.lane(1), all.lane(2), all.lane(3)}; }

  Tile zeroSums(std::string_view name) {
    return Tile::zeros(ctx, name, Type::f32, instruction.laneSums({strategy.item.cols, strategy.item.rows}), 1);
  }

  void multiplyBlock(const Tile& sum, const std::array<std::vector<Expr>, 2>& lines, const Expr& slot, int block) {
    const auto blockAt = [&](int side, int line) { return lines.at(side)[line] + slot + block * blockPitch(side); };
    const auto fragmentsOf = [&](int side) {
      std::vector<Words> values;
      values.reserve(lines.at(side).size());
      for (int line = 0; line < std::ssize(lines.at(side)); ++line)
        values.push_back(side == 0 ? valuesOfA(blockAt(0, line)) : valuesOfB(blockAt(1, line)));
      return Tile(Type::word, {static_cast<int>(values.size()), 4}, 1,
                  [&](int line, int k) { return values[line].at(k); });
    };
    const Tile ofB = fragmentsOf(1);
    const Tile ofA = fragmentsOf(0);
    if (!operands[0].view.hasBlocks()) return spelling.multiplyAdd(sum, ofB, ofA);
    const Tile integers = zeroSums("unscaled");
    spelling.multiplyAdd(integers, ofB, ofA);
    for (int line = 0; line < sum.cols(); ++line) {
      const Expr scale = ctx.constant(
          "float", "scale", call("vload_half", {0, cast("local half*", blockAt(0, line))}) * (shrinks ? 4096 : 1));
      for (int i = 0; i < sum.rows(); ++i)
        ctx.assign(sum.scalar(i, line), multiplyAdd(ctx, integers.scalar(i, line), scale, sum.scalar(i, line)));
    }
  }

  void store(const Tile& sum) {
    const int lanes = instruction.lanes;
    const int count = sum.rows() * sum.cols();
    const Tile all(Type::f32, {count, 1}, 1,
                   [&](int i, int /*col*/) { return sum.scalar(i % sum.rows(), i / sum.rows()); });
    sumAcrossItems(ctx, cast("local float*", pool), all, {item % lanes, lanes, count}, {warp, strategy.split, 1},
                   [&](const Expr& index, const Expr& total) {
                     const Expr own = ctx.integer("own", index / lanes);
                     const Axis rows = laneAxis(instruction.sumCols, index, corner.row, strategy.item.rows);
                     const Axis cols = laneAxis(instruction.sumRows, index, corner.col, strategy.item.cols);
                     update(ctx, c, {ctx.integer("sumRow", rows.at(own / sum.rows()))},
                            {ctx.integer("sumCol", cols.at(own % sum.rows()))}, asColumn(Type::f32, total),
                            ctx.scalar(Field::alpha), ctx.scalar(Field::beta));
                   });
  }

  // The initialisers emit the kernel's first lines, in this order.
  KgenContext& ctx;
  const Strategy& strategy = ctx.spec().strategy;
  const Instruction& instruction = instructionOf(ctx);
  Spelling& spelling = ctx.spelling();
  const Type type = ctx.spec().a.type;
  const Encoding encoding = ctx.spec().a.encoding;
  /// Whether a block's integers count units of 2^-12, so that their sum of products cannot overflow before it is
  /// scaled.
  const bool shrinks = type == Type::bf16 && ctx.spec().a.hasBlocks();
  const RowSlot layout{type, strategy, encoding};
  const Resources resources = estimateResources(ctx.device(), type, strategy, encoding);
  const int items = resources.groupItems;
  const Expr pool = ctx.array("local uint", "pool", resources.localBytes / bytesOf(Type::word), 128);
  const Corner corner = groupCorner(ctx, groupId(0));
  const std::array<Matrix, 2> operands{bindOperand(ctx, Role::a), bindOperand(ctx, Role::b)};
  const Matrix c = bindOperand(ctx, Role::c);
  const Expr item = ctx.integer("item", localId());
  const Expr warp = ctx.integer("warp", item / instruction.lanes);
  /// Four lanes share each row's block.
  const Expr quarter = ctx.integer("quarter", item % instruction.operandDepth.modulus);
  std::vector<Copy> copies;
};

}  // namespace

Kernel engineDotsMatmul(KgenContext& ctx) { return EngineDots(ctx).generate(); }

}  // namespace kgen
