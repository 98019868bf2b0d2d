#include "parts/pieces.hpp"

#include <numeric>

#include "parts/pack.hpp"

namespace kgen {

OperandPieces::OperandPieces(KgenContext& ctx, const Matrix& source, Extent unit, bool vectorsAlongK)
    : extent{std::gcd(unit.rows, source.view.rowMajor ? 32 : 128),
             std::gcd(unit.cols, pieceElements / (source.view.rowMajor ? 32 : 128))},
      ctx_(ctx),
      source_(source),
      vectorsAlongK_(vectorsAlongK),
      copy_(ctx.array(registerType(type_, 1), "copy", extent.rows * extent.cols * partsOf(type_), 64)) {}

void OperandPieces::forEach(const Interval& outer, const Interval& depth,
                            const std::function<void(const Expr&, const Expr&)>& body) const {
  const auto visit = [&](const Expr& row, const Expr& k) {
    const int parts = partsOf(type_);
    Interval across{row, ctx_.integer("rowEnd", minOf(row + extent.rows, source_.rows))};
    Interval along{k, ctx_.integer("kEnd", minOf(k + extent.cols, source_.cols))};
    ctx_.ifThen(source_.view.isTriangular() || across.end < row + extent.rows || along.end < k + extent.cols, [&] {
      ctx_.forRange("i", 0, extent.rows * extent.cols * parts, 1, [&](const Expr& i) { ctx_.assign(copy_[i], 0); });
    });
    if (vectorsAlongK_) std::swap(across, along);
    packBlock(ctx_, vectorsAlongK_ ? source_.transposed() : source_, across, along, squareSide,
              {realOf(type_), "private"}, [&](const Expr& first) {
                return copy_ + (first - across.begin) * ((vectorsAlongK_ ? extent.rows : extent.cols) * parts);
              });
    body(row, k);
  };
  const auto overRows = [&](const KgenContext::LoopBody& each) {
    ctx_.forRange("pieceRow", outer.begin, minOf(outer.end, source_.rows), extent.rows, each, 1);
  };
  const auto overDepth = [&](const KgenContext::LoopBody& each) {
    ctx_.forRange("pieceK", depth.begin, minOf(depth.end, source_.cols), extent.cols, each, 1);
  };
  if (source_.view.rowMajor)
    return overRows([&](const Expr& row) { overDepth([&](const Expr& k) { visit(row, k); }); });
  overDepth([&](const Expr& k) { overRows([&](const Expr& row) { visit(row, k); }); });
}

Tile OperandPieces::read(const Expr& row, const Expr& k) const {
  const Expr first = vectorsAlongK_ ? k * extent.rows + row * squareSide : row * extent.cols + k * squareSide;
  const Matrix vector{{type_}, "private", copy_ + first * partsOf(type_), squareSide};
  return kgen::read(ctx_, "x", vector, {0, squareSide}, {0}, squareSide / partsOf(type_)).transposed();
}

}  // namespace kgen
