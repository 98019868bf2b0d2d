#include "emitter/ptx.hpp"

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

std::string operandList(std::size_t first, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format("{}%{}", i == 0 ? "" : ", ", first + i);
  return '{' + text + '}';
}

}  // namespace kgen
