#include "parts/staging.hpp"

#include <numeric>

#include "model/resources.hpp"

namespace kgen {
namespace {

int largestDivisor(int value, int limit) {
  int divisor = std::min(value, limit);
  while (value % divisor != 0) --divisor;
  return divisor;
}

}  // namespace

StagedOperand::StagedOperand(KgenContext& ctx, Matrix source, Expr origin, int outer, const Expr& item,
                             const Expr& pool, int poolBegin)
    : ctx_(ctx),
      source_(std::move(source)),
      origin_(std::move(origin)),
      widest_(widestAccess(ctx.device(), source_.view.type)) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(source_.view.type);
  const int depth = strategy.groupDepth();
  const bool alongDepth = source_.view.rowMajor;

  // FMAs read vectors across K. An engine reads scalars, so its tile can stay as it lies in the operand.
  const bool rowMajor = alongDepth && strategy.engine != Engine::fma;
  const int ld = stagedLeadingDimension(type, strategy, outer, rowMajor);
  const bool aligned = std::gcd(ld, poolBegin) * bytesOf(type) % alignedBytes == 0;
  first_ = {{.type = type, .rowMajor = rowMajor, .aligned = aligned}, "local", pool + poolBegin * partsOf(type), ld};
  bufferElements_ = ld * (rowMajor ? outer : depth);
  poolEnd_ = poolBegin + 2 * bufferElements_;

  const int items = estimateResources(ctx.device(), type, strategy).groupItems;
  const int contiguous = alongDepth ? depth : outer;
  const int strided = alongDepth ? outer : depth;
  int run = source_.view.aligned ? std::gcd(contiguous, widest_) : 1;
  while (run > 1 && outer * depth < run * items) run /= 2;
  const int along = largestDivisor(contiguous / run, items);
  const int across = largestDivisor(strided, items / along);
  if (along * across < items) copies_ = item < along * across;
  const Axis fast{ctx.integer("copyAlong", item % along * run), contiguous / along, run, along * run};
  const Axis slow{ctx.integer("copyAcross", item / along * (strided / across)), strided / across};
  outer_ = alongDepth ? slow : fast;
  depth_ = alongDepth ? fast : slow;
}

Matrix StagedOperand::staged(const Expr& buffer) const {
  Matrix matrix = first_;
  matrix.base = first_.base + buffer * (bufferElements_ * partsOf(first_.view.type));
  return matrix;
}

Tile StagedOperand::fetch(std::string_view name, const Expr& k, const Expr& wanted) const {
  return load(ctx_, name, source_, outer_.shifted(origin_), depth_.shifted(k), widest_, wanted && copies_);
}

void StagedOperand::store(const Expr& buffer, const Tile& share) const {
  ctx_.ifThen(copies_, [&] { write(ctx_, staged(buffer), outer_, depth_, share, widest_); });
}

Tile StagedOperand::read(std::string_view name, const Expr& buffer, const Axis& outer, const Axis& depth) const {
  return kgen::read(ctx_, name, staged(buffer), outer, depth, widest_);
}

}  // namespace kgen
