#include "parts/vector.hpp"

#include "model/text.hpp"
#include "parts/multiply.hpp"

namespace kgen {

Tile asColumn(Type type, const Expr& name, int length) {
  return {type, {length, 1}, length * partsOf(type), [&](int /*row*/, int /*col*/) { return Expr(name); }};
}

Expr Vector::address(const Expr& index, int length) const {
  return base + ((length == 1 ? index * increment : index) - first) * partsOf(memory.type);
}

Tile Vector::load(KgenContext& ctx, std::string_view name, const Expr& index, int length, const Expr& wanted) const {
  const int lanes = length * partsOf(memory.type);
  const std::string type = registerType(memory.type, lanes);
  const Expr value = choose(wanted, memory.load(ctx, address(index, length), lanes), cast(type, 0));
  const Tile tile = asColumn(memory.type, ctx.constant(type, name, value), length);
  return conjugate ? tile.conjugated() : tile;
}

Tile Vector::gather(KgenContext& ctx, std::string_view name, const Expr& index, int length) const {
  const int parts = partsOf(memory.type);
  std::vector<Expr> elements(length, 0);
  for (int i = 0; i < length; ++i) elements[i] = memory.load(ctx, address(index + i), parts);
  const std::string type = registerType(memory.type, length * parts);
  const Tile tile = asColumn(memory.type, ctx.constant(type, name, cast(type, Expr(commaList(elements)))), length);
  return conjugate ? tile.conjugated() : tile;
}

void Vector::store(KgenContext& ctx, const Expr& index, int length, const Expr& value) const {
  memory.store(ctx, address(index, length), length * partsOf(memory.type), value);
}

Vector bindVector(KgenContext& ctx, Role role, const View& view, bool written) {
  const Memory memory{view.type, written ? "global" : "const global"};
  const Expr base = ctx.buffer(role, memory.pointerType()) + ctx.offsetInBatch(role) * partsOf(view.type);
  return {memory, ctx.constant(memory.pointerType(), "vector" + std::string(nameOf(role)), base),
          ctx.field(role, Field::ld), view.conjugate};
}

Vector privateVector(KgenContext& ctx, std::string_view name, Type type, int size, const Expr& first) {
  const Expr array = ctx.array(registerType(type, 1), name, size * partsOf(type), 64);
  return {{computedAs(type), "private"}, array, 1, false, first};
}

Expr productAdd(const KgenContext& ctx, const Tile& a, const Tile& b, const Expr& c) {
  const int parts = partsOf(a.type());
  const Tile ofA = a.realFormOfA();
  Expr result = c;
  for (int part = 0; part < parts; ++part) {
    std::vector<Lane> left;
    std::vector<Lane> right;
    for (int i = 0; i < a.rows() * parts; ++i) {
      left.push_back(ofA.lane(i, part));
      right.push_back(b.lane(i / parts % b.rows(), 0, part));
      // Mixed signs cost a CPU a multiplication, and B is the factor that is used many times.
      if (ctx.device().cpu && parts == 2) right.back().negated ^= std::exchange(left.back().negated, false);
    }
    const bool isOneValue = b.rows() == 1 && right.size() > 1 && right[0].negated == right[1].negated;
    const Expr factor = isOneValue
                            ? cast(registerType(a.type(), a.rows() * parts), join(a.type(), std::span(right).first(1)))
                            : join(a.type(), right);
    const Expr values = join(a.type(), left);
    result = result.is(0) ? values * factor : multiplyAdd(ctx, values, factor, result);
  }
  return result;
}

Expr maskOf(KgenContext& ctx, Type type, const Expr& first, int length, const Interval& range) {
  if (length == 1) return ctx.integer("wanted", first >= range.begin && first < range.end);
  const int lanes = length * partsOf(type);
  const std::string vector = formatted("{}{}", isDouble(type) ? "long" : "int", lanes);

  const auto unsignedOf = [&](const Expr& value) { return cast('u' + vector, value); };
  return ctx.constant(vector, "wanted",
                      unsignedOf(first - range.begin) + laneNumbers('u' + vector, lanes, partsOf(type)) <
                          unsignedOf(range.end - range.begin));
}

Expr sumOfElements(KgenContext& ctx, Type type, Expr vector, int length) {
  for (length /= 2; length >= 1; length /= 2) {
    vector =
        ctx.constant(registerType(type, length * partsOf(type)), "folded", vector.member("lo") + vector.member("hi"));
  }
  return vector;
}

void forEachRun(KgenContext& ctx, const Interval& range, int length, const Expr& vectorised,
                const std::function<void(const Expr&, int)>& body) {
  const Expr rest =
      ctx.integer("rest", range.begin + choose(vectorised, maxOf(range.end - range.begin, 0) / length * length, 0));
  if (!vectorised.is(0))
    ctx.forRange("i", range.begin, rest, length, [&](const Expr& index) { body(index, length); }, 1);
  ctx.forRange("i", rest, range.end, 1, [&](const Expr& index) { body(index, 1); }, 1);
}

void forEachBatch(KgenContext& ctx, const Streaming& streaming, const Expr& count, const Expr& contiguous,
                  const std::function<void(const std::vector<Expr>&, int)>& body) {
  // A CPU's item takes one long run. A GPU's groups take batches in turn, so that together they sweep the memory once.
  const bool takesRun = streaming.cpu;
  const Expr span = takesRun ? ctx.constant("long", "span", roundUp(ceilDiv(count, groupCount(0)), streaming.batch()))
                             : streaming.batch();
  const Expr end = takesRun ? ctx.constant("long", "end", minOf(count, span * (groupId(0) + 1)))
                            : count / streaming.batch() * streaming.batch();
  const Expr index = ctx.variable("long", "i", span * cast("long", groupId(0)) + localId());
  const auto loop = [&](const Expr& condition, const Expr& limit, int unroll, int length) {
    const int apart = streaming.items * length;
    std::vector<Expr> indices;
    indices.reserve(unroll);
    for (int i = 0; i < unroll; ++i) indices.push_back(index + i * apart);
    ctx.line(streaming.cpu || unroll > 1 ? "#pragma unroll 1" : "#pragma unroll 4");
    const Expr step = takesRun ? unroll * apart : cast("long", groupCount(0)) * (unroll * apart);
    ctx.block(formatted("for (; {}; {} += {})", (condition && indices.back() + length <= limit).str(), index.str(),
                        step.str()),
              [&] { body(indices, length); });
  };
  loop(streaming.length == 1 ? 1 : contiguous, end, streaming.unroll, streaming.length);
  if (!takesRun) ctx.assign(index, end + groupId(0) * streaming.items + localId());
  loop(1, takesRun ? end : count, 1, 1);
}

}  // namespace kgen
