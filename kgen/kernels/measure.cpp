// What a guard needs to know of each row of A and column of B, in one pass over their bits.

#include "kernels/generators.hpp"
#include "model/geometry.hpp"
#include "model/text.hpp"
#include "parts/matrix.hpp"
#include "parts/measures.hpp"
#include "parts/pieces.hpp"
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
    const bool hasA = ctx.spec().operation != Operation::packedAhead;
    if (!hasA) copyMeasuresOfA();
    const Expr groupsOfA = ctx.integer("groupsOfA", hasA ? ceilDiv(ctx.sizes().m, groupRows) : 0);
    const bool hasB = ctx.spec().operation != Operation::gram;
    const Expr ofB = ctx.integer("ofB", !hasA || (hasB && groupId(0) >= groupsOfA));
    const Expr first = ctx.integer("firstRow", (groupId(0) - ofB * groupsOfA) * groupRows);
    const Expr rows = ctx.integer("rows", choose(ofB, ctx.sizes().n, ctx.sizes().m) - first);
    // B's stripes follow A's.
    const Expr place = ctx.integer("place", first + ofB * roundUp(ctx.sizes().m, stripeRows));
    const auto scanOperand = [&](Role role) {
      isAlone ? scanAlone(bindOperand(ctx, role), first) : scan(bindOperand(ctx, role), first);
    };
    ctx.ifThen(ofB, [&] { scanOperand(Role::b); }, [&] { scanOperand(Role::a); });
    if (isAlone) {
      ctx.forRange(
          "stripe", 0, minOf(rows, groupRows), stripeRows,
          [&](const Expr& begin) {
            ctx.forRange(
                "row", begin, begin + stripeRows, 1, [&](const Expr& row) { finishRow(row, place, row < rows); }, 1);
            if (admission) finishStripe(place + begin);
          },
          1);
    } else {
      ctx.barrier();
      ctx.ifThen(item < stripeRows && rows > 0, [&] { finishRow(item, place, item < rows); });
      if (admission) {
        ctx.barrier();
        ctx.ifThen(equal(item, 0) && rows > 0, [&] { finishStripe(place); });
      }
    }
    return ctx.finish("measure", items, formatted("one for each {} rows of A, then of B", groupRows),
                      [hasA, hasB, each = groupRows](const Sizes& sizes, const OwnArguments&) {
                        return Range{hasA * ceilDiv(sizes.m, each) + hasB * ceilDiv(sizes.n, each), 1, sizes.batch};
                      });
  }

 private:
  void copyMeasuresOfA() {
    const Expr from =
        ctx.buffer(Role::packedMeasures, "const global int*") + ctx.field(Role::packedMeasures, Field::offset);
    ctx.forRange("i", groupId(0) * items + item, ceilDiv(ctx.sizes().m, stripeRows) * stripeWords,
                 groupCount(0) * items, [&](const Expr& i) { ctx.assign(measures.stripe(0, 0)[i], from[i]); });
  }

  Facts declare(std::string_view sumType) {
    return {ctx.variable("uint", "largest", 0),  ctx.variable("uint", "least", Expr("UINT_MAX")),
            ctx.variable("uint", "count", 0),    ctx.variable(sumType, "logarithms", 0),
            ctx.variable("float", "squares", 0), ctx.variable("uint", "fractions", 0)};
  }

  [[nodiscard]] Expr exponentOf(const Expr& bits, int lanes = 1) const {
    return bitsAs("int", lanes, bits >> mantissaBits);
  }

  /// Takes a new largest element into account.
  void raiseLargest(const Facts& facts, const Expr& bits, int lanes = 1) {
    const Expr raised = ctx.constant(registerType(Type::word, lanes), "raised", maxOf(facts.largest, bits));
    if (byNorm) ctx.assign(facts.squares, inUnitsOf(raised, facts.squares, facts.largest, lanes));
    ctx.assign(facts.largest, raised);
  }

  [[nodiscard]] Expr inUnitsOf(const Expr& largest, const Expr& squares, const Expr& theirs, int lanes = 1) const {
    return squares *
           powerOfTwo(Type::f32, maxOf(2 * (exponentOf(theirs, lanes) - exponentOf(largest, lanes)), -100), lanes);
  }

  [[nodiscard]] Expr magnitudeOf(const Expr& x, int lanes) const {
    const Expr unsignedPart("0x7fffffffu");
    if (!isDouble(type)) return bitsAs("uint", lanes, x) & unsignedPart;
    const Expr bits = bitsAs("ulong", lanes, x);
    return (converted("uint", lanes, bits >> 32) & unsignedPart) | minOf(converted("uint", lanes, bits), Expr("1u"));
  }

  /// `values` has a row for each K, and a column for each lane of the facts.
  void absorb(const Facts& facts, const Tile& values) {
    const int lanes = values.cols();
    const std::string words = registerType(Type::word, lanes);
    std::vector<Expr> parts;
    Expr largest = 0;
    for (int k = 0; k < values.rows(); ++k) {
      Expr size = 0;
      for (int part = 0; part < partsOf(type); ++part) {
        const Expr x = values.rowOfParts(k, part);
        parts.push_back(ctx.constant(words, "bits", magnitudeOf(x, lanes)));
        size = part == 0 ? parts.back() : ctx.constant(words, "size", maxOf(size, parts.back()));
        if (!isDouble(type)) ctx.assign(facts.least, minOf(facts.least, parts.back() - 1));
        if (admission && admission->exactIntegerBits != 0)
          ctx.assign(facts.fractions, facts.fractions | bitsAs("uint", lanes, unequal(x, call("rint", {x}))));
      }
      largest = k == 0 ? size : maxOf(largest, size);
      if (!admission) continue;
      const Expr isNormal = ctx.constant(registerType(Type::i32, lanes), "isNormal", size >= 1 << mantissaBits);
      ctx.assign(facts.count, facts.count + (bitsAs("uint", lanes, isNormal) & 1));
      ctx.assign(facts.logarithms, facts.logarithms + choose(isNormal, size >> (mantissaBits - logarithmBits), 0));
    }
    raiseLargest(facts, largest, lanes);
    if (!byNorm) return;
    const Expr unit =
        ctx.constant(registerType(Type::i32, lanes), "unit", exponentOf(facts.largest, lanes) << mantissaBits);
    for (const Expr& bits : parts) {
      const Expr below = maxOf(bitsAs("int", lanes, bits) - unit, -(50 << mantissaBits));
      const Expr scaled = ctx.constant(registerType(Type::f32, lanes), "scaled",
                                       bitsAs("float", lanes, below * (1 << (23 - mantissaBits)) + (127 << 23)));
      ctx.assign(facts.squares, call("fma", {scaled, scaled, facts.squares}));
    }
  }

  /// A CPU's item takes vectors of rows. Its pieces go to the shares in turn, which keeps their sums within a word.
  void scanAlone(const Matrix& source, const Expr& first) {
    const auto vectorAt = [](const Expr& word, std::string_view scalar) {
      return dereference(cast(formatted("{}16*", scalar), Expr('&' + word.str())));
    };
    const auto factsAt = [&](const Expr& row, const Expr& share) {
      const auto [largest, least, count, logarithms, squares, fractions] = found(row, share);
      return Facts{vectorAt(largest, "uint"),    vectorAt(least, "uint"),    vectorAt(count, "uint"),
                   vectorAt(logarithms, "uint"), vectorAt(squares, "float"), vectorAt(fractions, "uint")};
    };
    ctx.forRange(
        "row", 0, sharers * groupRows, squareSide,
        [&](const Expr& row) {
          for (int i = 0; const Expr& fact : factsAt(row, 0).all()) ctx.assign(fact, i++ == 1 ? Expr("UINT_MAX") : 0);
        },
        1);
    const OperandPieces pieces(ctx, source, {groupRows, pieceElements}, false);
    const int together = 8 / partsOf(type);
    pieces.forEach({first, first + groupRows}, {0, source.cols}, [&](const Expr& firstRow, const Expr& firstK) {
      const auto absorbRows = [&](const Expr& row) {
        const Facts facts = factsAt(ctx.integer("own", firstRow - first + row),
                                    ctx.integer("share", firstK / pieces.extent.cols % sharers));
        ctx.forRange(
            "k0", 0, pieces.extent.cols, together,
            [&](const Expr& k) {
              std::vector<Tile> values;
              values.reserve(together);
              for (int i = 0; i < together; ++i) values.push_back(pieces.read(row, k + i));
              absorb(facts, Tile::stacked(values));
            },
            1);
      };
      ctx.forRange("row", 0, pieces.extent.rows, squareSide, absorbRows, 1);
    });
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
          absorb(facts, load(ctx, "v", source, {first + row}, depth, 1).transposed());
        },
        1);
    for (int i = 0; const Expr& fact : facts.all())
      ctx.assign(found(row, share).all().at(i++), call("as_uint", {fact}));
  }

  [[nodiscard]] Facts found(const Expr& row, const Expr& share) const {
    const auto at = [&](int fact) { return shared[(share + fact * sharers) * foundRows + row]; };
    return {at(0), at(1), at(2), at(3), at(4), at(5)};
  }

  /// `place` is that of the group's first row among the stripes.
  void finishRow(const Expr& row, const Expr& place, const Expr& exists) {
    const Facts facts = declare("long");
    ctx.forRange(
        "share", 0, sharers, 1,
        [&](const Expr& share) {
          const Facts other = found(row, share);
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
    const Expr scale = admission ? summarise(facts, top, row, exists) : 0;
    ctx.assign(measures.word(0, place + row), Row::wordOf(scale, isNarrow, top));
  }

  /// Gives the row's scale. Logarithms here count from its largest element's power of two.
  Expr summarise(const Facts& facts, const Expr& top, const Expr& row, const Expr& exists) {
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
    ctx.assign(summaries[row % stripeRows],
               choose(exists && facts.largest > 0, own, cast("float4", Expr(commaList({ctx.sizes().k, 0, 1024, 0})))));
    return choose(isFit, cast("int", call("floor", {Expr(formatted("{:.3f}f", admission->bits)) - unit})) - exponent,
                  0);
  }

  void finishStripe(const Expr& place) {
    const Expr worst = ctx.variable("float4", "worst", summaries[0]);
    ctx.forRange(
        "row", 1, stripeRows, 1, [&](const Expr& row) { ctx.assign(worst, measures.worse(worst, summaries[row])); },
        KgenContext::unrollFully);
    ctx.assign(measures.summary(0, place), worst);
    ctx.assign(measures.needs(0, place), 0);
  }

  KgenContext& ctx;
  const Type type = ctx.spec().a.type;
  const std::optional<Scheme::Admission> admission = schemeOf(type, ctx.spec().strategy).admission;
  const bool byNorm = admission && admission->byNorm;
  const int mantissaBits = isDouble(type) ? 20 : 23;
  const bool isAlone = ctx.spec().strategy.walksOnEngine();
  const int items = isAlone ? 1 : ctx.device().maxGroupItems >= 512 ? 512 : 256;
  const int sharers = isAlone ? 4 : items / stripeRows;
  const int groupRows = isAlone ? 4 * stripeRows : stripeRows;
  /// The padding keeps a GPU's items on different banks.
  const int foundRows = isAlone ? groupRows : stripeRows + 1;
  const Expr shared = ctx.array(isAlone ? "uint" : "local uint", "found", 6 * sharers * foundRows, 64);
  const Expr summaries = ctx.array(isAlone ? "float4" : "local float4", "summaries", stripeRows);
  const Expr item = ctx.integer("item", localId());
  const Measures measures{ctx};
};

}  // namespace

Kernel measure(KgenContext& ctx) { return Measure(ctx).generate(); }

}  // namespace kgen
