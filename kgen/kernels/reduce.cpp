#include "kernels/generators.hpp"
#include "model/text.hpp"
#include "parts/multiply.hpp"
#include "parts/vector.hpp"

namespace kgen {
namespace {

/// A partial result: a few real variables, each a vector with a lane for each element that is taken at once.
using State = std::vector<Expr>;

/// DOT and SUM keep real and imaginary parts, and ASUM its sum. A search keeps the greatest score and its index's bits.
/// NRM2 keeps the squares of small, middling and large parts apart, each scaled so that it can neither overflow nor
/// underflow (Blue's algorithm).
class Reduction {
 public:
  explicit Reduction(KgenContext& context) : ctx(context) {}

  Kernel generate() {
    const State total = declare("total", 1);
    if (ctx.spec().generator == Generator::reduce) {
      reduceElements(total);
    } else {
      combinePartials(total);
    }
    combineItems(total);
    // An idle launch has no groups to count.
    ctx.ifThen(equal(localId(), 0) && ctx.scalar(Field::groups) > 0, [&] {
      const Expr isPartial = ctx.spec().generator == Generator::reduce && groupCount(0) > 1;
      ctx.ifThen(
          isPartial, [&] { copy(stateAt(bindVector(ctx, Role::scratch, {real}, true).base, groupId(0)), total); },
          [&] { storeResult(total); });
    });
    const bool first = ctx.spec().generator == Generator::reduce;
    return ctx.finish(first ? "reduce" : "combine", streaming.items,
                      first ? "as many as `groups`, which share the elements evenly" : "one",
                      [first](const Sizes& /*sizes*/, const OwnArguments& own) {
                        return Range{first ? own.vectors.groups : 1, 1, 1};
                      });
  }

 private:
  [[nodiscard]] std::string indexType(int lanes) const {
    return formatted("{}{}", isDouble(type) ? "ulong" : "uint", lanes == 1 ? "" : std::to_string(lanes));
  }
  [[nodiscard]] Expr power(int ofFloat, int ofDouble) const {
    return Expr(isDouble(type) ? formatted("0x1p{}", ofDouble) : formatted("0x1p{}f", ofFloat));
  }

  State declare(std::string_view name, int lanes) {
    State state;
    for (int i = 0; i < states; ++i) {
      state.push_back(ctx.variable(registerType(type, lanes), formatted("{}{}", name, i),
                                   searches && i == 0 ? Expr("-INFINITY") : 0));
    }
    return state;
  }

  [[nodiscard]] State stateAt(const Expr& array, const Expr& index) const {
    State state;
    for (int i = 0; i < states; ++i) state.push_back(array[index * states + i]);
    return state;
  }

  void copy(const State& to, const State& from) {
    for (int i = 0; i < states; ++i) ctx.assign(to[i], from[i]);
  }

  void combine(const State& into, const State& other) {
    if (searches) {
      const auto index = [&](const State& state) { return call("as_" + indexType(1), {state[1]}); };
      return ctx.ifThen(other[0] > into[0] || (equal(other[0], into[0]) && index(other) < index(into)),
                        [&] { copy(into, other); });
    }
    for (int i = 0; i < states; ++i) ctx.assign(into[i], into[i] + other[i]);
  }

  void absorb(const State& state, const Tile& x, const Tile& y, const Expr& index) {
    const int length = x.rows();
    const std::string vector = registerType(type, length);
    const auto part = [&](const Tile& tile, int which) {
      std::vector<Lane> lanes;
      lanes.reserve(length);
      for (int i = 0; i < length; ++i) lanes.push_back(tile.lane(i, 0, which));
      return join(type, lanes);
    };
    const auto addProduct = [&](const Expr& sum, const Expr& a, const Expr& b) {
      ctx.assign(sum, multiplyAdd(ctx, a, b, sum));
    };
    if (operation == Operation::dot) {
      forEachVector({parts, parts}, 1, [&](int ofX, int ofY) {
        addProduct(state[(ofX + ofY) % 2], ofX + ofY == 2 ? -part(x, 1) : part(x, ofX), part(y, ofY));
      });
    } else if (operation == Operation::nrm2) {
      for (int which = 0; which < parts; ++which) {
        const Expr size = ctx.constant(vector, "size", call("fabs", {part(x, which)}));
        const Expr small = size < power(-63, -511);
        const Expr large = size > power(44, 486);
        const auto addSquare = [&](int which, const Expr& value) {
          const Expr scaled = ctx.constant(vector, "scaled", value);
          addProduct(state[which], scaled, scaled);
        };
        const Expr zero = cast(vector, 0);
        addSquare(0, choose(small, size, zero) * upScale);
        addSquare(1, choose(small || large, zero, size));
        addSquare(2, choose(large, size, zero) * downScale);
      }
    } else if (operation == Operation::sum) {
      for (int which = 0; which < parts; ++which) ctx.assign(state[which], state[which] + part(x, which));
    } else {
      // Complex numbers have no order, so MAX and MIN take their magnitudes too.
      const bool isSigned = parts == 1 && (operation == Operation::max || operation == Operation::min);
      const Expr value =
          isSigned ? part(x, 0) : call("fabs", {part(x, 0)}) + (parts == 2 ? call("fabs", {part(x, 1)}) : 0);
      const Expr size =
          ctx.constant(vector, "size", operation == Operation::amin || operation == Operation::min ? -value : value);
      if (operation == Operation::asum) return ctx.assign(state[0], state[0] + size);
      const Expr indices = cast(indexType(1), index) + laneNumbers(indexType(length), length);
      ctx.assign(state[1], choose(size > state[0], call("as_" + vector, {indices}), state[1]));
      ctx.assign(state[0], choose(size > state[0], size, state[0]));
    }
  }

  void reduceElements(const State& total) {
    const Vector x = bindVector(ctx, Role::x, ctx.spec().a, false);
    const bool hasY = operation == Operation::dot;
    const Vector y = hasY ? bindVector(ctx, Role::y, {type}, false) : x;
    // A CPU needs independent vector sums to hide the latency of each; a GPU has other items for that.
    std::vector<State> wide;
    for (int i = 0; streaming.cpu && i < streaming.unroll; ++i)
      wide.push_back(declare(formatted("sum{}_", i), streaming.length));
    // A CPU gathers strided elements into the same sums, so that the increment makes no difference to the result.
    const Expr contiguous = equal(x.increment, 1) && (!hasY || equal(y.increment, 1));
    forEachBatch(ctx, streaming, ctx.scalar(Field::count), 1, [&](const std::vector<Expr>& indices, int length) {
      const auto absorbAll = [&](bool gathers) {
        const auto take = [&](const Vector& vector, std::string_view name, const Expr& index) {
          return gathers ? vector.gather(ctx, name, index, length) : vector.load(ctx, name, index, length);
        };
        std::vector<std::array<Tile, 2>> loaded;
        for (const Expr& index : indices) {
          const Tile fromX = take(x, "x", index);
          loaded.push_back({fromX, hasY ? take(y, "y", index) : fromX});
        }
        for (std::size_t i = 0; i < indices.size(); ++i)
          absorb(streaming.cpu && indices.size() > 1 ? wide[i] : total, loaded[i][0], loaded[i][1], indices[i]);
      };
      ctx.ifThen(length == 1 || contiguous, [&] { absorbAll(false); }, [&] { absorbAll(true); });
    });
    if (wide.empty()) return;
    const int count = streaming.unroll * streaming.length;
    const Expr lanes = ctx.array(registerType(type, 1), "lanes", count * states);
    forEachVector({states, streaming.unroll}, 1, [&](int state, int i) {
      Memory{real, "private"}.store(ctx, lanes + state * count + i * streaming.length, streaming.length,
                                    wide[i][state]);
    });
    ctx.forRange(
        "lane", 0, count, 1,
        [&](const Expr& lane) {
          State state;
          for (int i = 0; i < states; ++i) state.push_back(lanes[lane + i * count]);
          combine(total, state);
        },
        1);
  }

  void combinePartials(const State& total) {
    const Expr partials = bindVector(ctx, Role::scratch, {real}, false).base;
    const Expr count = ctx.scalar(Field::groups);
    const auto combineRange = [&](const State& into, const Expr& begin, const Expr& end) {
      ctx.forRange(
          "i", begin, end, streaming.items, [&](const Expr& i) { combine(into, stateAt(partials, i)); },
          streaming.cpu ? 1 : 8);
    };
    if (!streaming.cpu) return combineRange(total, localId(), count);
    // One item has them all, so it adds them in runs to round less.
    constexpr int run = 64;
    ctx.forRange("first", 0, count, run, [&](const Expr& first) {
      const State some = declare("some", 1);
      combineRange(some, first, minOf(first + run, count));
      combine(total, some);
    });
  }

  /// Leaves the group's result in its first item.
  void combineItems(const State& total) {
    if (streaming.items == 1) return;
    const Expr shared = ctx.array("local " + registerType(type, 1), "results", streaming.items * states);
    const Expr item = ctx.integer("item", localId());
    for (int half = streaming.items / 2; half >= 1; half /= 2) {
      ctx.ifThen(item >= half && item < 2 * half, [&] { copy(stateAt(shared, item), total); });
      ctx.barrier();
      ctx.ifThen(item < half, [&] { combine(total, stateAt(shared, item + half)); });
    }
  }

  void storeResult(const State& total) {
    const Vector result = bindVector(ctx, Role::c, {searches ? Type::word : keepsParts ? type : realOf(type)}, true);
    Expr value = cast(elementType(result.memory.type), Expr(commaList(total)));
    if (operation == Operation::nrm2) {
      const auto root = [](const Expr& square) { return call("sqrt", {square}); };
      const Expr large = root(total[2] + total[1] * downScale * downScale) * power(84, 538);
      const Expr small = root(total[0]) * power(-86, -563);
      const Expr both = choose(total[1] > 0, call("hypot", {root(total[1]), small}), small + total[1]);
      value = choose(total[2] > 0, large, choose(total[0] > 0, both, root(total[1])));
    } else if (searches) {
      // Nothing beats a NaN that comes first, as in reference BLAS.
      const Expr any = ctx.scalar(Field::count) > 0;
      const Tile first = bindVector(ctx, Role::x, ctx.spec().a, false).load(ctx, "first", 0, 1, any);
      const Expr startsWithNan =
          call("isnan", {first.scalar(0, 0)}) || (parts == 2 && call("isnan", {first.scalar(0, 0, parts - 1)}));
      value = choose(any,
                     choose(startsWithNan, 0, cast("uint", call("as_" + indexType(1), {total[1]}))) +
                         ctx.scalar(Field::firstIndex),
                     0);
    }
    result.store(ctx, 0, 1, value);
  }

  KgenContext& ctx;
  const Operation operation = ctx.spec().operation;
  const Type type = ctx.spec().a.type;
  const Type real = realOf(computedAs(type));
  const bool searches = findsIndex(operation);
  const bool keepsParts = operation == Operation::dot || operation == Operation::sum;
  const int parts = partsOf(type);
  const Streaming streaming{ctx.device(), type};
  const int states = operation == Operation::nrm2 ? 3 : searches ? 2 : keepsParts ? parts : 1;
  const Expr upScale = power(86, 563);
  const Expr downScale = power(-84, -538);
};

}  // namespace

Kernel reduce(KgenContext& ctx) { return Reduction(ctx).generate(); }

}  // namespace kgen
