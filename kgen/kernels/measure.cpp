// What a guard needs to know of each row of A and column of B, in one pass over their bits.

#include "kernels/generators.hpp"
#include "model/geometry.hpp"
#include "model/text.hpp"
#include "parts/matrix.hpp"
#include "parts/measures.hpp"
#include "parts/schedule.hpp"

namespace kgen {
namespace {

/// Read as a number, a float's bits are its base-2 logarithm, too low by less than this.
constexpr std::string_view logarithmSlack = "0.09f";
constexpr int logarithmBits = 6;

/// The upper word of a magnitude stands for it, and orders as it does.
struct Facts {
  Expr largest;
  Expr least;       ///< Less one, so that zeros come last.
  Expr count;       ///< Of normal numbers,
  Expr logarithms;  ///< and the sum of theirs.
  Expr squares;     ///< In units of the largest's power of two.
  Expr fractions;   ///< Whether any element is not an integer.

  [[nodiscard]] std::array<Expr, 6> all() const { return {largest, least, count, logarithms, squares, fractions}; }
};

class Measure {
 public:
  explicit Measure(KgenContext& context) : ctx(context) {}

  Kernel generate() {
    const Expr stripesOfA = ctx.integer("stripesOfA", ceilDiv(ctx.sizes().m, stripeRows));
    const bool hasB = ctx.spec().operation != Operation::gram;
    const Expr ofB = ctx.integer("ofB", hasB && groupId(0) >= stripesOfA);
    const Expr first = ctx.integer("firstRow", (groupId(0) - ofB * stripesOfA) * stripeRows);
    const Expr extent = ctx.integer("extent", choose(ofB, ctx.sizes().n, ctx.sizes().m));
    ctx.ifThen(ofB, [&] { scan(bindOperand(ctx, Role::b), first); }, [&] { scan(bindOperand(ctx, Role::a), first); });
    ctx.barrier();
    ctx.ifThen(item < stripeRows && extent > 0, [&] { finishRow(first + item < extent); });
    if (admission) {
      ctx.barrier();
      ctx.ifThen(equal(item, 0) && extent > 0, [&] { finishStripe(); });
    }
    return ctx.finish(
        "measure", items, "one for each stripe of A, then of B", [hasB](const Sizes& sizes, const OwnArguments&) {
          return Range{ceilDiv(sizes.m, stripeRows) + hasB * ceilDiv(sizes.n, stripeRows), 1, sizes.batch};
        });
  }

 private:
  Facts declare(std::string_view sumType) {
    return {ctx.variable("uint", "largest", 0),  ctx.variable("uint", "least", Expr("UINT_MAX")),
            ctx.variable("uint", "count", 0),    ctx.variable(sumType, "logarithms", 0),
            ctx.variable("float", "squares", 0), ctx.variable("uint", "fractions", 0)};
  }

  [[nodiscard]] Expr exponentOf(const Expr& bits) const { return cast("int", bits >> mantissaBits); }

  /// Takes a new largest element into account.
  void raiseLargest(const Facts& facts, const Expr& bits) {
    const Expr raised = ctx.constant("uint", "raised", maxOf(facts.largest, bits));
    if (byNorm) ctx.assign(facts.squares, inUnitsOf(raised, facts.squares, facts.largest));
    ctx.assign(facts.largest, raised);
  }

  [[nodiscard]] Expr inUnitsOf(const Expr& largest, const Expr& squares, const Expr& theirs) const {
    return squares * powerOfTwo(Type::f32, maxOf(2 * (exponentOf(theirs) - exponentOf(largest)), -100));
  }

  void absorb(const Facts& facts, const Tile& values) {
    std::vector<Expr> parts;
    Expr largest = 0;
    for (int k = 0; k < values.cols(); ++k) {
      Expr size = 0;
      for (int part = 0; part < partsOf(type); ++part) {
        const std::string x = values.scalar(0, k, part).str();
        parts.push_back(ctx.constant(
            "uint", "bits",
            Expr(isDouble(type) ? formatted("(as_uint2({0}).y & 0x7fffffffu) | min(as_uint2({0}).x, 1u)", x)
                                : formatted("as_uint({}) & 0x7fffffffu", x))));
        size = part == 0 ? parts.back() : ctx.constant("uint", "size", maxOf(size, parts.back()));
        if (!isDouble(type)) ctx.assign(facts.least, minOf(facts.least, parts.back() - 1));
        if (admission && admission->exactIntegerBits != 0)
          ctx.line(formatted("{0} |= {1} != rint({1});", facts.fractions.str(), x));
      }
      largest = k == 0 ? size : maxOf(largest, size);
      if (!admission) continue;
      const Expr isNormal = ctx.integer("isNormal", size >= 1 << mantissaBits);
      ctx.assign(facts.count, facts.count + isNormal);
      ctx.assign(facts.logarithms, facts.logarithms + choose(isNormal, size >> (mantissaBits - logarithmBits), 0));
    }
    raiseLargest(facts, largest);
    if (!byNorm) return;
    const Expr unit = ctx.integer("unit", exponentOf(facts.largest) << mantissaBits);
    for (const Expr& bits : parts) {
      const Expr below = maxOf(cast("int", bits) - unit, -(50 << mantissaBits));
      const Expr scaled =
          ctx.constant("float", "scaled", call("as_float", {below * (1 << (23 - mantissaBits)) + (127 << 23)}));
      ctx.assign(facts.squares, call("fma", {scaled, scaled, facts.squares}));
    }
  }

  /// Neighbouring items read neighbouring addresses. Each leaves what it found of its share of one row.
  void scan(const Matrix& source, const Expr& first) {
    const int count = 16 / partsOf(type);
    const bool alongDepth = source.view.rowMajor;
    const Expr row = ctx.integer("row", alongDepth ? item / sharers : item % stripeRows);
    const Expr share = ctx.integer("share", alongDepth ? item % sharers : item / stripeRows);
    const Facts facts = declare("uint");
    ctx.forRange(
        "k0", 0, source.cols, sharers * count,
        [&](const Expr& k) {
          const Axis depth = alongDepth ? Axis{k + share, count, 1, sharers} : Axis{k + share * count, count};
          if (source.view.isTriangular()) ctx.jumpIf(source.isUnstored(regionOf({first + row}, depth)), "continue");
          absorb(facts, load(ctx, "v", source, {first + row}, depth, 1));
        },
        1);
    for (int i = 0; const Expr& fact : facts.all())
      ctx.assign(found(row, share).all().at(i++), call("as_uint", {fact}));
  }

  [[nodiscard]] Facts found(const Expr& row, const Expr& share) const {
    const auto at = [&](int fact) { return shared[(share + fact * sharers) * (stripeRows + 1) + row]; };
    return {at(0), at(1), at(2), at(3), at(4), at(5)};
  }

  void finishRow(const Expr& exists) {
    const Facts facts = declare("long");
    ctx.forRange(
        "share", 0, sharers, 1,
        [&](const Expr& share) {
          const Facts other = found(item, share);
          raiseLargest(facts, other.largest);
          ctx.assign(facts.least, minOf(facts.least, other.least));
          ctx.assign(facts.count, facts.count + other.count);
          ctx.assign(facts.logarithms, facts.logarithms + other.logarithms);
          if (byNorm)
            ctx.assign(facts.squares,
                       facts.squares + inUnitsOf(facts.largest, call("as_float", {other.squares}), other.largest));
          ctx.assign(facts.fractions, facts.fractions | other.fractions);
        },
        KgenContext::unrollFully);
    const Expr top = ctx.integer("top", exponentOf(facts.largest));
    const Expr isNarrow = equal(facts.largest, 0) || top - exponentOf(facts.least + 1) <= Row::narrowRange;
    const Expr scale = admission ? summarise(facts, top, exists) : 0;
    ctx.assign(stripe[item], Row::wordOf(scale, isNarrow, top));
  }

  /// Gives the row's scale. Logarithms here count from its largest element's power of two.
  Expr summarise(const Facts& facts, const Expr& top, const Expr& exists) {
    const auto upperLogarithm = [](const Expr& bits, int fraction) {
      return cast("float", bits) * Expr(formatted("0x1p-{}f", fraction)) + Expr(std::string(logarithmSlack));
    };
    const Expr largest =
        ctx.constant("float", "logOfLargest", upperLogarithm(facts.largest & ((1 << mantissaBits) - 1), mantissaBits));
    const Expr unit =
        !byNorm ? largest
                : ctx.constant("float", "logOfNorm",
                               upperLogarithm(call("as_int", {facts.squares}) - (127 << 23), 23) * Expr("0.5f"));
    const Expr above = facts.logarithms - cast("long", facts.count) * (top << logarithmBits);
    const Expr mean = ctx.constant(
        "float", "mean", cast("float", above) / (cast("float", maxOf(facts.count, Expr("1u"))) * (1 << logarithmBits)));
    // Within these, the scale is one factor, and no sum of products overflows.
    const Expr exponent = ctx.integer("exponent", top - (isDouble(type) ? 1023 : 127));
    Expr isFit = exponent >= (isDouble(type) ? -900 : -80) && exponent < (isDouble(type) ? 500 : 50);
    if (admission->exactIntegerBits != 0)
      isFit = isFit && (facts.fractions || exponent < admission->exactIntegerBits || exponent >= 24);
    isFit = ctx.integer("isFit", isFit);
    // A row of zeros is exact in any scheme.
    const Expr own = cast(
        "float4",
        Expr(commaList({facts.count, facts.count, choose(isFit, mean - unit, Expr("-INFINITY")), largest - mean})));
    ctx.assign(summaries[item],
               choose(exists && facts.largest > 0, own, cast("float4", Expr(commaList({ctx.sizes().k, 0, 1024, 0})))));
    return choose(isFit, cast("int", call("floor", {Expr(formatted("{:.3f}f", admission->bits)) - unit})) - exponent,
                  0);
  }

  void finishStripe() {
    const Expr worst = ctx.variable("float4", "worst", summaries[0]);
    ctx.forRange(
        "row", 1, stripeRows, 1, [&](const Expr& row) { ctx.assign(worst, measures.worse(worst, summaries[row])); },
        KgenContext::unrollFully);
    ctx.assign(measures.summary(0, groupId(0) * stripeRows), worst);
    ctx.assign(measures.needs(0, groupId(0) * stripeRows), 0);
  }

  KgenContext& ctx;
  const Type type = ctx.spec().a.type;
  const std::optional<Scheme::Admission> admission = schemeOf(type, ctx.spec().strategy).admission;
  const bool byNorm = admission && admission->byNorm;
  const int mantissaBits = isDouble(type) ? 20 : 23;
  const int items = ctx.device().maxGroupItems >= 512 ? 512 : 256;
  const int sharers = items / stripeRows;
  const Expr shared = ctx.array("local uint", "found", 6 * sharers * (stripeRows + 1));
  const Expr summaries = ctx.array("local float4", "summaries", stripeRows);
  const Expr item = ctx.integer("item", localId());
  const Measures measures{ctx};
  /// B's stripes follow A's.
  const Expr stripe = measures.stripe(0, groupId(0) * stripeRows);
};

}  // namespace

Kernel measure(KgenContext& ctx) { return Measure(ctx).generate(); }

}  // namespace kgen
