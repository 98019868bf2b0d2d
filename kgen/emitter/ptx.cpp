#include "emitter/ptx.hpp"

#include "model/text.hpp"

namespace kgen {
namespace {

std::string constraintList(const std::vector<PtxOperand>& operands) {
  std::vector<Expr> items;
  items.reserve(operands.size());
  for (const auto& [constraint, value] : operands) items.emplace_back(formatted("\"{}\"({})", constraint, value.str()));
  return commaList(items);
}

}  // namespace

void inlinePtx(KgenContext& ctx, std::string_view text, const std::vector<PtxOperand>& outputs,
               const std::vector<PtxOperand>& inputs, bool pure) {
  ctx.line(formatted("__asm__ volatile(\"{}\" : {} : {}{});", text, constraintList(outputs), constraintList(inputs),
                     pure ? "" : " : \"memory\""));
}

void hopperPtx(KgenContext& ctx, std::string_view text, const std::vector<PtxOperand>& outputs,
               const std::vector<PtxOperand>& inputs) {
  ctx.retargetPtx("sm_90a");
  inlinePtx(ctx, formatted("{}{}", hiddenPtxMarker, text), outputs, inputs);
}

std::string operandList(std::size_t first, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += formatted("{}%{}", i == 0 ? "" : ", ", first + i);
  return '{' + text + '}';
}

}  // namespace kgen
