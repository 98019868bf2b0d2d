#include "parts/walker.hpp"

#include "model/geometry.hpp"
#include "model/text.hpp"
#include "parts/multiply.hpp"
#include "parts/pack.hpp"

namespace kgen {
namespace {

constexpr int prefetchBytes = 768;

/// The register tile, in an array of vectors.
Tile tileIn(const KgenContext& ctx, const Expr& array) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = ctx.spec().a.type;
  int count = 0;
  return {type, strategy.item, strategy.vector * partsOf(type),
          [&](int /*row*/, int /*col*/) { return array[count++]; }};
}

/// Sets `result` to the sum, over a range of K, of the products of the two tiles that `operands` gives.
void sumProducts(KgenContext& ctx, const Tile& result, const Interval& range, int unroll,
                 const std::function<std::array<Tile, 2>(const Expr&)>& operands) {
  // The products with B's imaginary parts have sums of their own until the end, so the loop needs no shuffles.
  const Extent extent{result.rows(), result.cols()};
  const int parts = partsOf(result.type());
  const int length = ctx.spec().strategy.vector;
  std::vector<Tile> sums{Tile::zeros(ctx, "sum", result.type(), extent, length * parts)};
  if (parts == 2) sums.push_back(Tile::zeros(ctx, "cross", result.type(), extent, length * parts));
  const auto multiplyAt = [&](const Expr& k) {
    const auto [a, b] = operands(k);
    for (int part = 0; part < parts; ++part)
      multiplyAdd(ctx, sums[part].interleaved(), a.interleaved(), b.realFormOfB().columnTile(part));
  };
  ctx.forRange("depth", range.begin, range.end, 1, multiplyAt, unroll);
  const Tile crossAndTimesI = sums.back().realFormOfA();
  forEachVector(extent, length, [&](int row, int col) {
    const Expr timesI = parts == 2 ? crossAndTimesI.column(2 * row, 2 * col + 1, 2 * length) : 0;
    ctx.assign(result.column(row, col, length), sums.front().column(row, col, length) + timesI);
  });
}

/// Past the edge, B in place repeats its last row, which gives sums that nobody stores.
bool repeatsLastRow(const Strip& b) { return !b.padded && b.matrix.view.isGeneral() && !b.matrix.view.isPatches(); }

/// The loop is a function that is never inlined: beside other code, compilers spill its sums and run at a quarter of
/// the speed.
void callMicroKernel(KgenContext& ctx, const Expr& results, const Strip& a, const Strip& b, const Interval& range) {
  const Strategy& strategy = ctx.spec().strategy;
  std::string name = formatted("multiply{}x{}v{}", strategy.item.rows, strategy.item.cols, strategy.vector);
  std::string parameters;
  std::vector<Expr> arguments;
  const auto pass = [&](const Strip& strip, const std::string& letter) {
    Matrix inside{strip.matrix.view.general(), strip.matrix.space, Expr(letter), strip.matrix.ld};
    name += formatted("_{}_{}", strip.padded ? inside.space.substr(inside.space.find(' ') + 1) : "strided",
                      describe(inside.view, '_'));
    parameters += formatted("{} {}, ", inside.memory().pointerType(), letter);
    arguments.push_back(strip.matrix.address(strip.rows.origin, cast("long", range.begin - strip.firstDepth)));
    if (strip.padded) return inside;
    parameters += formatted("long ld{}, ", letter);
    arguments.push_back(inside.ld);
    inside.ld = Expr("ld" + letter);
    return inside;
  };
  const Matrix insideA = pass(a, "a");
  const Matrix insideB = pass(b, "b");
  if (repeatsLastRow(b)) {
    parameters += "int last, ";
    name += "_clamped";
    arguments.push_back(b.matrix.rows - 1 - b.rows.origin);
  }
  // Without this, the first tile of each strip waits for memory.
  const int stripBytes = b.rows.count * bytesOf(insideB.view.type);
  const int shares = strategy.group.rows / strategy.item.rows;
  const int shareBytes = ceilDiv(stripBytes, shares);
  if (b.next) {
    parameters += "size_t next, ";
    name += "_fetching";
    arguments.push_back(cast("size_t", b.next->start) + cast("long", range.begin - b.firstDepth) * stripBytes +
                        cast("long", range.end - range.begin) * stripBytes * minOf(b.next->tile, shares - 1) / shares);
  }
  parameters += formatted("int count, {}* results",
                          registerType(insideA.view.type, strategy.vector * partsOf(insideA.view.type)));
  arguments.insert(arguments.end(), {range.end - range.begin, results});
  const auto body = [&] {
    std::vector<Matrix> rowsOfB(repeatsLastRow(b) ? b.rows.count : 0, insideB);
    for (int j = 0; j < std::ssize(rowsOfB); ++j) {
      rowsOfB[j].base =
          ctx.constant(insideB.memory().pointerType(), "rowOfB", insideB.address(minOf(Expr(j), Expr("last")), 0));
    }
    sumProducts(ctx, tileIn(ctx, Expr("results")), {0, Expr("count")}, 4, [&](const Expr& k) {
      const Axis depth{cast("long", k)};
      // Panels of A stream from the second-level cache. Asking early makes that a little faster, but slower on Intel's.
      const bool asks = a.padded && insideA.space != "private" && ctx.device().vendor != Vendor::intel;
      const int bytes = bytesOf(insideA.view.type);
      for (int row = 0; asks && row < a.rows.count; row += cacheLineBytes / bytes) {
        prefetch(ctx, insideA.address(row + prefetchBytes / bytes, depth.origin));
      }
      if (b.next) prefetch(ctx, Expr("next") + depth.origin * shareBytes, 2);
      const Tile tileA = read(ctx, "a", insideA, {0, a.rows.count}, depth, strategy.vector);
      if (rowsOfB.empty()) return std::array{tileA, readScalars(ctx, "b", insideB, {0, b.rows.count}, depth)};
      std::vector<Tile> elements;
      elements.reserve(rowsOfB.size());
      for (const Matrix& row : rowsOfB) elements.push_back(readScalars(ctx, "b", row, {0}, depth));
      return std::array{tileA, Tile::stacked(elements)};
    });
  };
  ctx.statement(call(ctx.helper("__attribute__((noinline)) void", name, parameters, body), arguments));
}

}  // namespace

WalkedOperand::WalkedOperand(KgenContext& ctx, Role role)
    : type_(computedAs(ctx.spec().a.type)),
      rows_(role == Role::a ? ctx.spec().strategy.item.rows : ctx.spec().strategy.item.cols) {
  const Strategy& strategy = ctx.spec().strategy;
  if (role == Role::a ? strategy.packsA() : strategy.packsB()) {
    panels_.emplace(ctx, role, "const global");
  } else {
    matrix_ = bindOperand(ctx, role);
  }
  if (strategy.caches() && isCopied(role, matrix_.view)) {
    const int outer = role == Role::a ? strategy.group.rows : strategy.group.cols;
    copy_ = ctx.array(registerType(type_, 1), "copyOf" + std::string(nameOf(role)),
                      outer * strategy.depth * partsOf(type_), 64);
  }
}

void WalkedOperand::copyBlock(KgenContext& ctx, const Interval& outer, const Interval& depth) {
  if (!copy_) return;
  copiedPanel_ = [this, outer, depth](const Expr& row) {
    return *copy_ + (row - outer.begin) * (depth.end - depth.begin) * partsOf(type_);
  };
  packBlock(ctx, matrix_, outer, depth, rows_, {realOf(type_), "private"}, copiedPanel_);
}

Strip WalkedOperand::strip(const Expr& outer, const Expr& k) const {
  if (copy_) return {{{type_}, "private", copiedPanel_(outer), rows_}, {0, rows_}, true, k};
  if (!panels_) return {matrix_, {outer, rows_}};
  return {{{type_}, "const global", panels_->block(outer, k), rows_}, {0, rows_}, true, k};
}

std::array<Tile, 2> readStrips(KgenContext& ctx, const Strip& a, const Strip& b, const Expr& k) {
  const auto at = [&](std::string_view name, const Strip& strip) {
    if (!strip.padded) return readGuarded(ctx, name, strip.matrix, strip.rows, {k});
    return read(ctx, name, strip.matrix, strip.rows, {cast("long", k - strip.firstDepth)}, ctx.spec().strategy.vector);
  };
  return {at("a", a), at("b", b)};
}

Tile multiplyStrips(KgenContext& ctx, const Strip& a, const Strip& b, const Interval& range) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = ctx.spec().a.type;
  const Expr results = ctx.array(registerType(type, strategy.vector * partsOf(type)), "product",
                                 strategy.item.rows / strategy.vector * strategy.item.cols);
  const auto isPlain = [&](const Strip& strip) {
    return strip.padded ? 1 : strip.matrix.isPlain({strip.rows.origin, strip.rows.last(), range.begin, range.end - 1});
  };
  const auto guarded = [&] {
    sumProducts(ctx, tileIn(ctx, results), range, 1, [&](const Expr& k) { return readStrips(ctx, a, b, k); });
  };
  ctx.ifThen(
      isPlain(a) && (repeatsLastRow(b) || isPlain(b)), [&] { callMicroKernel(ctx, results, a, b, range); }, guarded);
  return tileIn(ctx, results);
}

void prefetchTile(KgenContext& ctx, const Matrix& matrix, const Corner& corner, Extent tile, int cacheLevel) {
  if (matrix.view.rowMajor)
    return prefetchTile(ctx, matrix.transposed(), {corner.col, corner.row}, {tile.cols, tile.rows}, cacheLevel);
  // Past the last column there may be no page, and looking for one is slow.
  ctx.forRange(
      "ahead", corner.col, minOf(corner.col + tile.cols, matrix.cols), 1,
      [&](const Expr& col) {
        for (int row = 0; row < tile.rows; row += cacheLineBytes / bytesOf(matrix.view.type))
          prefetch(ctx, matrix.address(corner.row + row, col), cacheLevel);
        prefetch(ctx, matrix.address(corner.row + (tile.rows - 1), col), cacheLevel);
      },
      1);
}

}  // namespace kgen
