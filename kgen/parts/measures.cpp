#include "parts/measures.hpp"

#include "parts/memory.hpp"

namespace kgen {

Expr powerOfTwo(Type type, const Expr& exponent, int lanes) {
  return isDouble(type) ? bitsAs("double", lanes, converted("ulong", lanes, exponent + 1023) << 52)
                        : bitsAs("float", lanes, bitsAs("uint", lanes, exponent + 127) << 23);
}

Measures::Measures(KgenContext& ctx)
    : ctx_(ctx),
      base_(ctx.constant("global int*", "measures",
                         ctx.buffer(Role::measures, "global int*") + workspaceOffset(ctx, Role::measures))) {}

Expr Measures::stripe(int side, const Expr& row) const {
  if (ctx_.spec().operation == Operation::gram) side = 0;
  return base_ + (row / stripeRows + side * ceilDiv(extent(0), stripeRows)) * stripeWords;
}

Expr Measures::worse(const Expr& a, const Expr& b) const {
  const auto body = [&] {
    ctx_.line("return (float4)(fmin(a.x, b.x), fmax(a.y, b.y), fmin(a.z, b.z), fmax(a.w, b.w));");
  };
  return call(ctx_.helper("float4", "worse", "float4 a, float4 b", body), {a, b});
}

std::vector<Expr> Measures::stripesOf(int side, const Corner& corner) const {
  const Extent tile = ctx_.spec().strategy.group;
  std::vector<Expr> rows;
  for (int row = 0; row < (side == 0 ? tile.rows : tile.cols); row += stripeRows)
    rows.push_back(minOf((side == 0 ? corner.row : corner.col) + row, extent(side) - 1));
  return rows;
}

void Measures::markNeeded(const Corner& corner, const Expr& bits) const {
  for (const int side : {0, 1}) {
    for (const Expr& row : stripesOf(side, corner))
      ctx_.statement(call("atomic_or", {Expr('&' + needs(side, row).str()), bits}));
  }
}

Row Measures::readVector(int side, const Expr& first) const {
  const Expr row = ctx_.integer("measured", minOf(first, (extent(side) - 1) & -squareSide));
  const Expr words = Memory{Type::i32, "global"}.load(ctx_, stripe(side, row) + row % stripeRows, squareSide);
  return {ctx_.constant("int16", "words", words), 1, squareSide};
}

std::vector<Row> Measures::read(int side, const Axis& rows) const {
  std::vector<Row> each;
  each.reserve(rows.count);
  if (ctx_.spec().strategy.walksOnEngine()) {
    // There the rows are an aligned run in one stripe, which the compiler then reads as a vector.
    const Expr first = ctx_.integer("measured", minOf(rows.origin, (extent(side) - 1) & -rows.count));
    const Expr words = ctx_.constant("global int*", "words", stripe(side, first) + first % stripeRows);
    for (int i = 0; i < rows.count; ++i) each.push_back({ctx_.integer("word", words[i]), rows.at(i) < extent(side)});
    return each;
  }
  for (int i = 0; i < rows.count; ++i) {
    const Expr row = ctx_.constant("uint", "measured", minOf(rows.at(i), extent(side) - 1));
    each.push_back({ctx_.integer("word", word(side, row)), rows.at(i) < extent(side)});
  }
  return each;
}

}  // namespace kgen
