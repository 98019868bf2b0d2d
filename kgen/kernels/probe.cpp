// Kernels that do one thing as fast as the device can, to find its limits.

#include "kernels/generators.hpp"
#include "model/panels.hpp"
#include "model/scheme.hpp"
#include "model/text.hpp"
#include "parts/engine.hpp"
#include "parts/multiply.hpp"
#include "parts/vector.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

/// Each item moves vectors of floats: it reads them (asum), copies them, or scales them in place.
Kernel moveMemory(KgenContext& ctx, int items) {
  const Operation operation = ctx.spec().operation;
  const int length = ctx.spec().accessBytes / bytesOf(Type::f32);
  const int perItem = ctx.spec().accesses;
  const int unroll = std::min(perItem, 4);
  const std::int64_t perGroup = std::int64_t{items} * perItem * length;
  Vector x = bindVector(ctx, Role::x, {}, true);
  Vector y = bindVector(ctx, Role::y, {}, true);
  x.memory.aligned = y.memory.aligned = true;
  x.increment = y.increment = 1;
  ctx.jumpIf(equal(ctx.scalar(Field::count), 0), "return");
  const Expr first = ctx.constant("long", "first", cast("long", groupId(0)) * perGroup + localId() * length);
  const Expr sum = ctx.variable(registerType(Type::f32, length), "sum", 0);
  ctx.forRange(
      "step", 0, perItem, unroll,
      [&](const Expr& step) {
        const auto index = [&](int i) { return first + (step + i) * (items * length); };
        std::vector<Expr> values;
        values.reserve(unroll);
        for (int i = 0; i < unroll; ++i) values.push_back(x.load(ctx, "x", index(i), length).column(0, 0, length));
        Expr total = 0;
        for (int i = 0; i < unroll; ++i) {
          total = total + values[i];
          if (operation != Operation::asum)
            (operation == Operation::copy ? y : x).store(ctx, index(i), length, -values[i]);
        }
        if (operation == Operation::asum) ctx.assign(sum, sum + total);
      },
      1);
  ctx.ifThen(equal(sumOfElements(ctx, Type::f32, sum, length), 12345), [&] { y.store(ctx, 0, 1, 0); });
  return ctx.finish("probe", items, "enough for the elements",
                    [perGroup](const Sizes& /*sizes*/, const OwnArguments& own) {
                      return Range{own.vectors.count / perGroup, 1, 1};
                    });
}

Range asManyAsAsked(const Sizes& /*sizes*/, const OwnArguments& own) { return {own.vectors.groups, 1, 1}; }

/// Each item, or team, multiplies into its item tile k times over, with operands that stay where they are.
Kernel multiplyInRegisters(KgenContext& ctx, int items) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(schemeOf(ctx.spec().a.type, strategy).plane);
  const Expr seed =
      ctx.constant(elementType(type), "seed", ctx.scalar(Field::alpha) * cast(elementType(type), localId() + 1));
  const bool onEngine = strategy.usesEngine();
  const Extent sums = onEngine ? instructionOf(ctx).laneSums(strategy.item) : strategy.item;
  const Tile sum = Tile::zeros(ctx, "sum", type, sums, strategy.vector);
  const std::string vector = registerType(type, strategy.vector);
  int distinct = 0;
  forEachVector(sums, strategy.vector, [&](int row, int col) {
    ctx.assign(sum.column(row, col, strategy.vector), cast(vector, seed + ++distinct));
  });
  const Expr factor = ctx.constant(vector, "factor", cast(vector, seed));
  KgenContext::Body multiply = [&] {
    forEachVector(sums, strategy.vector, [&](int row, int col) {
      const Expr target = sum.column(row, col, strategy.vector);
      ctx.assign(target, multiplyAdd(ctx, target, factor, factor));
    });
  };
  if (onEngine && !isAsynchronous(strategy.engine)) {
    const auto operand = [&](int side, int count) {
      return Tile(isDouble(type) ? type : Type::word, ctx.spelling().fragmentsOf(side, count), 1,
                  [&](int /*row*/, int /*col*/) { return isDouble(type) ? Expr(seed) : call("as_uint", {seed}); });
    };
    multiply = [&, a = operand(0, strategy.item.rows), b = operand(1, strategy.item.cols)] {
      ctx.spelling().multiplyAdd(sum, a, b);
    };
  } else if (onEngine) {
    // Both operands are one stretch of local memory, whatever it holds.
    const Expr pool = ctx.array("local uint", "pool", 4096, 1024);
    const Window window{ctx.constant("uint", "address", ctx.spelling().address(pool)), 128, 256};
    multiply = [&, window] {
      ctx.spelling().startProducts(sum, std::vector(1, std::array{window, window}), true);
      ctx.spelling().awaitProducts(sum, 0);
    };
  }
  ctx.forRange("i", 0, ctx.scalar(Field::k), 1, [&](const Expr& /*i*/) { multiply(); }, 4);
  const Expr total = ctx.variable(vector, "total", 0);
  forEachVector(sums, strategy.vector,
                [&](int row, int col) { ctx.assign(total, total + sum.column(row, col, strategy.vector)); });
  const Vector result = bindVector(ctx, Role::y, {type}, true);
  ctx.ifThen(equal(sumOfElements(ctx, type, total, strategy.vector), -1), [&] { result.store(ctx, 0, 1, 0); });
  return ctx.finish("probe", items, "in any number", asManyAsAsked);
}

/// The same on a CPU's engine, whose operands are one square of X.
Kernel multiplyOneSquare(KgenContext& ctx) {
  const Strategy& strategy = ctx.spec().strategy;
  const Type type = computedAs(schemeOf(ctx.spec().a.type, strategy).plane);
  Spelling& spelling = ctx.spelling();
  const Expr sums = ctx.array(elementType(type), "sums", strategy.item.rows * strategy.item.cols, 64);
  const Expr square = bindVector(ctx, Role::x, {}, false).base;
  std::vector<Expr> lines(strategy.item.cols, 0);
  for (int col = 0; col < strategy.item.cols; ++col) lines[col] = square + col % squareSide * squareSide;
  spelling.startWalk();
  spelling.loadSums(sums, 0);
  ctx.forRange(
      "i", 0, ctx.scalar(Field::k), 1,
      [&](const Expr& /*i*/) {
        spelling.multiplySquares(sums, std::vector(strategy.item.rows / squareSide, square), lines);
      },
      1);
  spelling.storeSums(sums);
  spelling.endWalk();
  const Vector result = bindVector(ctx, Role::y, {type}, true);
  ctx.ifThen(equal(sums[ctx.scalar(Field::n)], -1), [&] { result.store(ctx, 0, 1, 0); });
  return ctx.finish("probe", 1, "in any number", asManyAsAsked);
}

}  // namespace

Kernel probe(KgenContext& ctx) {
  if (ctx.spec().strategy.usesEngine() && instructionOf(ctx).isForCpus()) return multiplyOneSquare(ctx);
  const int items = Streaming(ctx.device(), Type::f32).items;
  return ctx.spec().operation == Operation::none ? multiplyInRegisters(ctx, items) : moveMemory(ctx, items);
}

}  // namespace kgen
