#include "parts/merge.hpp"

#include "model/resources.hpp"
#include "parts/multiply.hpp"

namespace kgen {

void mergeSubgroups(KgenContext& ctx, const Tile& sum, const Expr& scratch, const Expr& subgroup, const Expr& member) {
  const Strategy& strategy = ctx.spec().strategy;
  if (strategy.split == 1) return;
  const int perStep = estimateResources(ctx.device(), sum.type(), strategy).subgroupsPerMerge;
  const int length = strategy.vector;
  // Neighbouring items use neighbouring vectors, which keeps them on different banks.
  const int slots = perStep * strategy.split;
  const Matrix partials{{.type = sum.type(), .aligned = true}, "local", scratch, slots * sum.rows()};
  const auto rowsOf = [&](const Expr& owner) {
    return Axis{(owner * perStep + subgroup % perStep) * length, sum.rows(), length, slots * length};
  };
  const Axis cols{0, sum.cols()};

  ctx.comment("Merge the partial sums of each subgroup.");
  ctx.forRange("step", 0, ceilDiv(strategy.subgroups(), perStep), 1, [&](const Expr& step) {
    const Expr active = ctx.integer("active", equal(subgroup / perStep, step));
    ctx.ifThen(active && member > 0, [&] { write(ctx, partials, rowsOf(member), cols, sum, length); });
    ctx.barrier();
    ctx.ifThen(active && equal(member, 0), [&] {
      ctx.forRange("other", 1, strategy.split, 1, [&](const Expr& other) {
        add(ctx, sum, read(ctx, "partial", partials, rowsOf(other), cols, length));
      });
    });
    ctx.barrier();
  });
}

void sumAcrossItems(KgenContext& ctx, const Expr& scratch, const Tile& sums, const Spread& axis, const Spread& other,
                    const std::function<void(const Expr& index, const Expr& total)>& finish) {
  if (other.items == 1) {
    for (int i = 0; i < axis.count; ++i) ctx.block("", [&] { finish(axis.at(i), sums.column(i, 0, 1)); });
    return;
  }
  const int ld = other.items + 1;
  for (int i = 0; i < axis.count; ++i) ctx.assign(scratch[axis.at(i) * ld + other.place], sums.column(i, 0, 1));
  ctx.barrier();
  int left = other.items;
  for (; left > 32; left /= 4) {
    ctx.ifThen(other.place < left / 4, [&] {
      for (int i = 0; i < axis.count; ++i) {
        const auto at = [&](int quarter) { return scratch[axis.at(i) * ld + other.place + quarter * left / 4]; };
        ctx.assign(at(0), at(0) + at(1) + at(2) + at(3));
      }
    });
    ctx.barrier();
  }
  ctx.forRange(
      "output", localId(), axis.extent(), axis.items * other.items,
      [&](const Expr& index) {
        const Expr total = ctx.variable(elementType(sums.type()), "gathered", 0);
        ctx.forRange("from", 0, left, 1,
                     [&](const Expr& from) { ctx.assign(total, total + scratch[index * ld + from]); });
        finish(index, total);
      },
      1);
  ctx.barrier();
}

}  // namespace kgen
