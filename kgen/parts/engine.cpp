#include "parts/engine.hpp"

#include <fmt/format.h>

namespace kgen {
namespace {

std::string constraintList(const std::vector<PtxOperand>& operands) {
  std::vector<Expr> items;
  items.reserve(operands.size());
  for (const auto& [constraint, value] : operands)
    items.emplace_back(fmt::format("\"{}\"({})", constraint, value.str()));
  return commaList(items);
}

/// What one lane holds of one instruction.
struct Fragment {
  explicit Fragment(const Instruction& instruction)
      : sums{instruction.shape.rows / instruction.sumRows.modulus,
             instruction.shape.cols * instruction.warpLanes / instruction.lanes / instruction.sumCols.modulus},
        outerOfA(instruction.shape.rows / instruction.operandOuter.modulus),
        depth(instruction.depth / instruction.valuesPerRegister() / instruction.operandDepth.modulus) {}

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

void inlinePtx(KgenContext& ctx, std::string_view text, const std::vector<PtxOperand>& outputs,
               const std::vector<PtxOperand>& inputs, bool pure) {
  ctx.line(fmt::format("__asm__ volatile(\"{}\" : {} : {}{});", text, constraintList(outputs), constraintList(inputs),
                       pure ? "" : " : \"memory\""));
}

void hopperPtx(KgenContext& ctx, std::string_view text, const std::vector<PtxOperand>& outputs,
               const std::vector<PtxOperand>& inputs) {
  ctx.retargetPtx("sm_90a");
  inlinePtx(ctx, fmt::format("{}{}", hiddenPtxMarker, text), outputs, inputs);
}

const Instruction& instructionOf(const KgenContext& ctx) {
  return ctx.device().findEngine(ctx.spec().strategy.engine, ctx.spec().a.type)->instruction;
}

Axis laneAxis(const LaneMap& map, const Expr& lane, const Expr& origin, int extent) {
  return {origin + lane / map.divisor % map.modulus * map.run, extent / map.modulus, map.run, map.period()};
}

std::string operandList(std::size_t first, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format("{}%{}", i == 0 ? "" : ", ", first + i);
  return '{' + text + '}';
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
  const std::string opcode = fmt::format(fmt::runtime(instruction.opcode), instruction.shape.rows);
  const std::string_view constraint = instruction.input == Type::f64 ? "d" : "r";
  const auto issue = [&](int row, int col, int k, int partOfA, int partOfB) {
    std::vector<PtxOperand> sums;
    appendSums(sums, sum, fragment.sums, row, col, (partOfA + partOfB) % 2);
    std::vector<PtxOperand> factors;
    forEachVector({fragment.sums.cols, fragment.depth}, 1, [&](int j, int step) {
      factors.push_back({constraint, b.scalar(col + j, k + step, partOfB)});
    });
    const std::size_t fromB = factors.size();
    forEachVector({fragment.outerOfA, fragment.depth}, 1, [&](int i, int step) {
      Lane lane = a.lane(row / fragment.sums.rows * fragment.outerOfA + i, k + step, partOfA);
      lane.negated = lane.negated != (partOfA + partOfB == 2);  // i * i = -1
      factors.push_back({constraint, join(a.type(), {&lane, 1})});
    });
    const std::string result = operandList(0, sums.size());
    inlinePtx(ctx,
              fmt::format("{} {}, {}, {}, {};", opcode, result, operandList(sums.size(), fromB),
                          operandList(sums.size() + fromB, factors.size() - fromB), result),
              sums, factors, true);
  };
  const int parts = partsOf(sum.type());
  for (int k = 0; k < a.cols(); k += fragment.depth) {
    for (int pair = 0; pair < parts * parts; ++pair) {
      for (int col = 0; col < sum.cols(); col += fragment.sums.cols) {
        for (int row = 0; row < sum.rows(); row += fragment.sums.rows) issue(row, col, k, pair / parts, pair % parts);
      }
    }
  }
}

}  // namespace kgen
