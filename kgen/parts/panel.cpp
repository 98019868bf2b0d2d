#include "parts/panel.hpp"

#include "parts/schedule.hpp"

namespace kgen {
namespace {

Expr baseOf(KgenContext& ctx, Role operand, const Memory& memory) {
  const Role role = operand == Role::a || ctx.spec().operation == Operation::gram ? Role::panelA : Role::panelB;
  const Expr start = ctx.buffer(role, memory.pointerType());
  return ctx.constant(memory.pointerType(), operand == Role::a ? "panelsA" : "panelsB",
                      start + workspaceOffset(ctx, role));
}

}  // namespace

Panels::Panels(KgenContext& ctx, Role operand, std::string_view space)
    : layout(ctx.spec(), operand),
      memory{layout.scalar, space, layout.hasPlanes},
      blockDepth(ctx.integer("blockDepth", layout.blockDepth(ctx.sizes().k))),
      count_(ctx.constant("long", "panels", layout.count(operand == Role::a ? ctx.sizes().m : ctx.sizes().n))),
      base_(baseOf(ctx, operand, memory)) {}

Expr Panels::block(const Expr& outer, const Expr& k) const {
  return base_ + (k * count_ + cast("long", outer / layout.outer) * blockDepth) * layout.scalarsPerDepth();
}

}  // namespace kgen
