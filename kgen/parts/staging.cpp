#include "parts/staging.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "model/local_memory.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

int largestDivisor(int value, int limit) {
  int divisor = std::min(value, limit);
  while (value % divisor != 0) --divisor;
  return divisor;
}

}  // namespace

bool dealsRows(const KgenContext& ctx) {
  const KernelSpec& spec = ctx.spec();
  const Strategy& strategy = spec.strategy;
  const auto isPower = [](int value) { return std::has_single_bit(static_cast<unsigned>(value)); };
  const int items = strategy.subgroups() * strategy.split;
  return strategy.feed == Feed::local && !strategy.usesEngine() && !spec.c.aligned && strategy.vector > 1 &&
         spec.a.isGeneral() && isPower(strategy.group.rows) && isPower(strategy.groupDepth()) && isPower(items) &&
         strategy.group.rows <= items && strategy.groupDepth() <= items &&
         (!spec.a.rowMajor || strategy.group.rows * strategy.groupDepth() <= strategy.item.rows * items);
}

Expr declarePool(KgenContext& ctx, int bytes) {
  if (bytes == 0) return 0;
  const Type scalar = realOf(computedAs(ctx.spec().a.type));
  // An asynchronous copy takes twice as long if its target straddles 32-byte sectors.
  return ctx.array("local " + elementType(scalar), "pool", bytes / bytesOf(scalar), 128);
}

StagedOperand::StagedOperand(KgenContext& ctx, Matrix source, Expr origin, int side, const Expr& item, const Expr& pool,
                             bool dealt)
    : ctx_(ctx),
      source_(std::move(source)),
      origin_(std::move(origin)),
      widest_(widestAccess(ctx.device(), source_.view.type)),
      conjugate_(std::exchange(source_.view.conjugate, false)) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(source_.view.type);
  const int depth = strategy.groupDepth();
  const bool alongDepth = source_.view.rowMajor;

  // FMAs read vectors across K. An engine reads scalars, so its tile can stay as it lies in the operand.
  const bool rowMajor = alongDepth && strategy.usesEngine();
  const int outer = side == 0 ? strategy.group.rows : strategy.group.cols;
  const LocalMemory layout(type, strategy);
  const int ld = layout.leadingDimension(side, rowMajor);
  const int poolBegin = layout.start(side) / bytesOf(type);
  const bool aligned = std::gcd(ld, poolBegin) * bytesOf(type) % alignedBytes == 0;
  first_ = {{.type = type, .rowMajor = rowMajor, .aligned = aligned}, "local", pool + poolBegin * partsOf(type), ld};
  bufferElements_ = layout.tileBytes(side) / bytesOf(type);

  const int items = estimateResources(ctx.device(), type, strategy).groupItems;
  const int contiguous = alongDepth ? depth : outer;
  const int strided = alongDepth ? outer : depth;
  int run = source_.view.aligned ? std::gcd(contiguous, widest_) : 1;
  if (dealt && !alongDepth) run = strategy.vector;
  while (run > 1 && outer * depth < run * items) run /= 2;
  const int along = largestDivisor(contiguous / run, items);
  const int across = largestDivisor(strided, items / along);
  if (along * across < items) copies_ = item < along * across;
  const Axis fast{ctx.integer("copyAlong", item % along * run), contiguous / along, run, along * run};
  const Axis slow{ctx.integer("copyAcross", item / along * (strided / across)), strided / across};
  outer_ = alongDepth ? slow : fast;
  depth_ = alongDepth ? fast : slow;
  stagedOuter_ = outer_;
  if (!dealt) return;
  const int places = strategy.subgroupGrid().rows;
  const int vector = strategy.vector;
  const int count = outer_.count;
  const Expr index = alongDepth ? item / along : item % along;
  const Expr round = ctx.integer("round", index / places * count);
  outer_ = {ctx.integer("dealtRow", round * places + index % places), count, 1, places};
  stagedOuter_ = {ctx.integer("stagedRow", (round / vector * places + index % places) * vector + round % vector), count,
                  std::min(count, vector), places * vector};
}

Matrix StagedOperand::staged(const Expr& buffer) const {
  Matrix matrix = first_;
  matrix.base = first_.base + buffer * (bufferElements_ * partsOf(first_.view.type));
  return matrix;
}

Tile StagedOperand::fetch(std::string_view name, const Expr& k) const {
  return load(ctx_, name, source_, outer_.shifted(origin_), depth_.shifted(k), widest_, copies_);
}

void StagedOperand::startCopy(const Expr& buffer, const Expr& k, int piece, int pieces) const {
  // From here on, rows are the contiguous axis of both the operand and the buffer.
  const bool flip = source_.view.rowMajor;
  const Matrix from = flip ? source_.transposed() : source_;
  const Matrix to = flip ? staged(buffer).transposed() : staged(buffer);
  const Axis& rows = flip ? depth_ : outer_;
  const Axis& cols = flip ? outer_ : depth_;
  const Axis fromRows = rows.shifted(flip ? k : origin_);
  const Axis fromCols = cols.shifted(flip ? origin_ : k);
  // Near a diagonal, or in patches, values are not just what is stored. Such a share goes through registers, all at
  // once.
  const Expr stored = from.view.isGeneral() ? !from.view.isPatches() : from.isPlain(regionOf(fromRows, fromCols));
  ctx_.ifThen(piece == 0 && copies_ && !stored,
              [&] { write(ctx_, to, rows, cols, readGuarded(ctx_, "x", from, fromRows, fromCols), widest_); });

  const int firstCol = cols.count * piece / pieces;
  const Extent part{rows.count, cols.count * (piece + 1) / pieces - firstCol};
  if (part.cols == 0 || stored.is(0)) return;
  const int elementBytes = bytesOf(from.view.type);
  const int runBytes = rows.run * elementBytes;
  const int copyBytes = from.view.aligned ? runBytes : bytesOf(Type::f64);
  const Expr active = ctx_.integer("active", copies_ && stored);
  const Expr source =
      ctx_.constant("const global double*", "from", from.address(fromRows.origin, fromCols.at(firstCol)));
  const Expr target = ctx_.constant("uint", "to", ctx_.spelling().address(to.address(rows.origin, cols.at(firstCol))));
  forEachVector(part, rows.run, [&](int row, int col) {
    // The copy reads only the bytes that are in bounds, and fills the rest with zeros.
    const Expr left = maxOf(minOf(from.rows - fromRows.at(row), rows.run), 0);
    const Expr valid = choose(fromCols.at(firstCol + col) < from.cols, left * (elementBytes * copyBytes / runBytes), 0);
    for (int byte = 0; byte < runBytes; byte += copyBytes) {
      ctx_.spelling().startCopy(
          target + (to.ld * col + rows.offset(row)) * elementBytes + byte,
          source + (from.ld * col + rows.offset(row)) * partsOf(from.view.type) + byte / bytesOf(Type::f64), copyBytes,
          valid, active);
    }
  });
}

void StagedOperand::store(const Expr& buffer, const Tile& share) const {
  ctx_.ifThen(copies_, [&] { write(ctx_, staged(buffer), stagedOuter_, depth_, share, widest_); });
}

Tile StagedOperand::read(std::string_view name, const Expr& buffer, const Axis& outer, const Axis& depth) const {
  const Tile tile = kgen::read(ctx_, name, staged(buffer), outer, depth, widest_);
  return conjugate_ ? tile.conjugated() : tile;
}

}  // namespace kgen
