#include "parts/engine.hpp"

#include "model/text.hpp"

namespace kgen {
namespace {

/// What one lane holds of one instruction.
struct Fragment {
  explicit Fragment(const Instruction& instruction)
      : sums(instruction.laneSums(instruction.shape)),
        outerOfA(instruction.shape.rows / instruction.operandOuter.modulus),
        depth(instruction.laneDepth()) {}

  Extent sums;
  int outerOfA;
  int depth;
};

void appendSums(std::vector<PtxOperand>& operands, const Tile& sum, Extent fragment, int row, int col, int part) {
  forEachVector(fragment, 1, [&](int i, int j) {
    operands.push_back({isDouble(sum.type()) ? "+d" : "+f", sum.scalar(row + i, col + j, part)});
  });
}

}  // namespace

const Instruction& instructionOf(const KgenContext& ctx) {
  return ctx.device().findEngine(ctx.spec().strategy.engine, ctx.spec().a.type)->instruction;
}

Axis laneAxis(const LaneMap& map, const Expr& lane, const Expr& origin, int extent) {
  return {origin + lane / map.divisor % map.modulus * map.run, extent / map.modulus, map.run, map.period()};
}

std::vector<PtxOperand> sumOperands(const Instruction& instruction, const Tile& sum) {
  const Extent fragment = Fragment(instruction).sums;
  std::vector<PtxOperand> operands;
  for (int row = 0; row < sum.rows(); row += fragment.rows) appendSums(operands, sum, fragment, row, 0, 0);
  return operands;
}

void engineMultiplyAdd(KgenContext& ctx, const Tile& sum, const Tile& a, const Tile& b) {
  const Instruction& instruction = instructionOf(ctx);
  const Fragment fragment(instruction);
  const std::string opcode = instruction.opcodeFor(instruction.shape.rows);
  const std::string_view constraint = instruction.input == Type::f64 ? "d" : "r";
  const auto issue = [&](int row, int col, int k, int partOfA, int partOfB) {
    std::vector<PtxOperand> sums;
    appendSums(sums, sum, fragment.sums, row, col, (partOfA + partOfB) % 2);
    std::vector<PtxOperand> factors;
    forEachVector({fragment.sums.cols, fragment.depth}, 1,
                  [&](int j, int step) { factors.push_back({constraint, b.scalar(col + j, k + step, partOfB)}); });
    const std::size_t fromB = factors.size();
    forEachVector({fragment.outerOfA, fragment.depth}, 1, [&](int i, int step) {
      Lane lane = a.lane(row / fragment.sums.rows * fragment.outerOfA + i, k + step, partOfA);
      lane.negated = lane.negated != (partOfA + partOfB == 2);  // i * i = -1
      factors.push_back({constraint, join(a.type(), {&lane, 1})});
    });
    const std::string result = operandList(0, sums.size());
    inlinePtx(ctx,
              formatted("{} {}, {}, {}, {};", opcode, result, operandList(sums.size(), fromB),
                        operandList(sums.size() + fromB, factors.size() - fromB), result),
              sums, factors, true);
  };
  const int parts = partsOf(sum.type());
  for (int k = 0; k < a.cols(); k += fragment.depth) {
    // Real and imaginary sums take turns. In the order re, im, im, re, driver 580 miscompiles the smallest tile.
    for (int pair = 0; pair < parts * parts; ++pair) {
      const int partOfA = pair / parts;
      for (int col = 0; col < sum.cols(); col += fragment.sums.cols) {
        for (int row = 0; row < sum.rows(); row += fragment.sums.rows)
          issue(row, col, k, partOfA, (pair + partOfA) % parts);
      }
    }
  }
}

Axis lengthenRuns(KgenContext& ctx, const Tile& sum, const Expr& lane, int run) {
  const int sharers = instructionOf(ctx).sumRows.modulus;
  const int parts = partsOf(sum.type());
  const int firstRun = instructionOf(ctx).sumRows.run / parts;
  const Tile scalars = sum.interleaved();
  int reached = firstRun;
  for (int bit = 1; reached < run && sum.rows() % (2 * reached) == 0; bit *= 2, reached *= 2) {
    // Of two neighbouring runs, the lower lane of a pair ends with both lanes' first, the upper with their second.
    const Expr upper = ctx.integer("upper", lane & bit);
    const int length = reached * parts;
    forEachVector({scalars.rows(), scalars.cols()}, 2 * length, [&](int row, int col) {
      for (int i = row; i < row + length; ++i) {
        const Expr first = scalars.scalar(i, col);
        const Expr second = scalars.scalar(i + length, col);
        ctx.block("", [&] {
          const Expr traded = ctx.variable("float", "traded", choose(upper, first, second));
          inlinePtx(ctx, formatted("shfl.sync.bfly.b32 %0, %0, {}, 31, -1;", bit), {{"+f", traded}}, {}, true);
          ctx.assign(first, choose(upper, traded, first));
          ctx.assign(second, choose(upper, second, traded));
        });
      }
    });
  }
  const int traded = reached / firstRun;
  const Expr offset = lane % traded * (sharers * firstRun) + lane % sharers / traded * reached;
  return {ctx.integer("laneRow", offset), sum.rows(), reached, sharers * reached};
}

}  // namespace kgen
