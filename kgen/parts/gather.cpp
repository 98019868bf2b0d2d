#include "parts/gather.hpp"

#include <numeric>

#include "model/geometry.hpp"

namespace kgen {

namespace {

void returnUnlessLast(KgenContext& ctx, const Expr& parts) {
  const Expr earlier = dereference(cast("local int*", Expr("pool")));
  const auto meet = [&] { ctx.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"); };
  meet();
  ctx.ifThen(equal(localId(), 0), [&] {
    ctx.assign(earlier, ctx.device().countArrival(ctx, ctx.buffer(Role::arrivals, "global uint*") + groupId(0), parts));
  });
  meet();
  const Expr isLast = ctx.integer("isLast", equal(earlier + 1, parts));
  ctx.barrier();
  ctx.jumpIf(!isLast, "return");
}

}  // namespace

void gatherParts(KgenContext& ctx, const Tile& sum, const Holder& holder, const KgenContext::Body& merge) {
  if (!canGather(ctx.device(), ctx.spec())) return;
  const Tile scalars = sum.interleaved();
  const Type type = scalars.type();
  const int count = scalars.rows() * scalars.cols();
  const int length = std::gcd(count, alignedBytes / bytesOf(type));
  const int vectors = count / length;
  const auto scalarAt = [&](int i) { return scalars.scalar(i % scalars.rows(), i / scalars.rows()); };
  const std::string vector = registerType(type, length);
  const Expr parts = ctx.scalar(Field::parts);

  ctx.ifThen(parts > 1, [&] {
    const Expr words = ctx.buffer(Role::sums, "global char*") + ctx.field(Role::sums, Field::offset);
    const Expr own = ctx.constant(
        "global " + vector + '*', "own",
        cast("global " + vector + '*', words) + (groupId(0) * parts * (vectors * holder.places) + holder.place));
    const auto vectorOf = [&](const Expr& part, int index) { return own[(part * vectors + index) * holder.places]; };
    ctx.ifThen(equal(holder.member, 0), [&] {
      for (int index = 0; index < vectors; ++index) {
        std::vector<Expr> lanes;
        lanes.reserve(length);
        for (int lane = 0; lane < length; ++lane) lanes.push_back(scalarAt(index * length + lane));
        ctx.assign(vectorOf(groupId(batchDimension), index), call('(' + vector + ')', lanes));
      }
    });
    returnUnlessLast(ctx, parts);

    for (int i = 0; i < count; ++i) ctx.assign(scalarAt(i), 0);
    // The loads of several parts are in flight together.
    const int heldBytes = count * bytesOf(type);
    const int together = heldBytes > 128 ? 1 : std::clamp(128 / heldBytes, 2, 16);
    const auto addSome = [&](const Expr& first) {
      std::vector<Expr> loaded;
      forEachVector({vectors, together}, 1, [&](int index, int turn) {
        const Expr part = first + turn * holder.members;
        loaded.push_back(
            ctx.constant(vector, "loaded", choose(turn == 0 || part < parts, vectorOf(part, index), cast(vector, 0))));
      });
      forEachVector({count, together}, 1, [&](int i, int turn) {
        const Expr& from = loaded[turn * vectors + i / length];
        ctx.assign(scalarAt(i), scalarAt(i) + (length == 1 ? from : from.lane(i % length)));
      });
    };
    ctx.forRange("part", holder.member, parts, together * holder.members, addSome, 1);
    merge();
  });
}

}  // namespace kgen
