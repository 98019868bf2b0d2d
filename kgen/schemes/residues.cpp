// docs/accuracy.md says why the guard is sufficient.

#include <bit>
#include <cmath>

#include "model/integers.hpp"
#include "model/text.hpp"
#include "schemes/moduli.hpp"
#include "schemes/schemes.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

/// Products of residues are at most 2^14, so their sum stays within 2^30.
constexpr int mostDepth = 1 << 16;

int wordsOf(Type type) { return bytesOf(realOf(type)) / 4; }

/// Declares a table with a row of numbers for each modulus, and gives one row.
Expr rowOf(KgenContext& ctx, std::string_view name, const Expr& index,
           const std::function<std::vector<std::uint64_t>(const Modulus&)>& row) {
  const Type type = ctx.spec().a.type;
  std::vector<std::string> rows;
  std::size_t width = 0;
  for (const Modulus& modulus : Moduli(type).each) {
    width = row(modulus).size();
    rows.push_back("  {" + joined(row(modulus), "u, ") + "u}");
  }
  const std::string table = formatted("{}_{}", name, nameOf(type));
  ctx.preamble(formatted("constant uint {}[][{}] = {{\n{}}};\n", table, width, joined(rows, ",\n")));
  return Expr(table)[index];
}

/// Bytes, the lowest first, as a vector of words. Each may itself be a vector, which gives as many words.
Expr packed(std::span<const Expr> bytes, int lanes = 1) {
  std::vector<Expr> words(bytes.size() / 4, 0);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    words[i / 4] = words[i / 4] + bytes[i] * Expr(formatted("{:#x}u", 1U << i % 4 * 8));
  return cast(registerType(Type::word, static_cast<int>(words.size()) * lanes), Expr(commaList(words)));
}

Expr upperProduct(KgenContext& ctx, const Expr& x, const Expr& factor, int lanes) {
  if (!ctx.spec().strategy.walksOnEngine())
    return call("mul_hi", {x, lanes == 1 ? factor : cast(registerType(Type::word, lanes), factor)});
  // PoCL's mul_hi takes four products, and widening would shuffle the lanes.
  const auto body = [&] {
    ctx.line("const ulong8 even = (as_ulong8(x) & 0xfffffffful) * factor, odd = (as_ulong8(x) >> 32) * factor;");
    ctx.line("return as_uint16(even >> 32 | odd & 0xffffffff00000000ul);");
  };
  return call(ctx.helper("uint16", "upperProduct", "uint16 x, uint factor", body), {x, factor});
}

/// As `rint`, which PoCL does in software.
Expr nearestInteger(KgenContext& ctx, Type type, const Expr& value, int lanes) {
  const std::string vector = registerType(type, lanes);
  const auto body = [&] {
    ctx.comment("From here on, numbers have no fraction.");
    ctx.line(formatted("const {0} large = ({0})({1});", vector, isDouble(type) ? "0x1p52" : "0x1p23f"));
    ctx.line("return fabs(x) < large ? x + copysign(large, x) - copysign(large, x) : x;");
  };
  const bool walks = ctx.spec().strategy.walksOnEngine();
  return call(walks ? ctx.helper(vector, "nearest_" + vector, vector + " x", body) : "rint", {value});
}

/// What turns the bytes of an integer plus 2^(32 words - 2) or so into its residue plus 128: the modulus, its
/// reciprocal, an offset for each of the two maps, and for each word of each part the powers of 256.
std::vector<std::uint64_t> packingRow(const Modulus& modulus, Type type) {
  const auto p = static_cast<std::uint64_t>(modulus.value);
  const std::uint64_t bias = (std::uint64_t{1} << (isDouble(type) ? 62U : 31U)) % p;
  const std::uint64_t root = isComplex(type) ? modulus.root : 0;
  const std::uint64_t offset = (128 + p * p - bias * (1 + root)) % p;
  std::vector<std::uint64_t> row{p, (std::uint64_t{1} << 32U) / p + 1, offset,
                                 roundUp(std::uint64_t{1} << 19U, p) + 2 * bias * root % p};
  for (std::uint64_t power : {std::uint64_t{1}, root}) {
    for (int word = 0; word < wordsOf(type); ++word) {
      row.push_back(0);
      for (unsigned byte = 0; byte < 4; ++byte, power = power * 256 % p) row.back() |= power << 8 * byte;
    }
  }
  return row;
}

/// A residue is a dot product of the integer's bytes with powers of 256, so no floating point is needed.
void storeResidues(KgenContext& ctx, const Expr& address, const Expr& stride, const Tile& values, const Row& row) {
  const Type type = values.type();
  const int parts = partsOf(type);
  const int words = wordsOf(type);
  const int lanes = values.cols();
  const std::string vector = registerType(Type::word, lanes);
  const Expr factor = ctx.constant(registerType(type, row.lanes), "factor", powerOfTwo(type, row.scale(), row.lanes));
  std::vector<Expr> integers;
  forEachVector({parts, values.rows()}, 1, [&](int part, int i) {
    const std::string integer = (isDouble(type) ? "long" : "int") + laneSuffix(lanes);
    const Expr scaled = values.rowOfParts(i, part) * factor;
    const Expr rounded = lanes == 1 ? call("convert_" + integer + "_rte", {scaled})
                                    : call("convert_" + integer, {nearestInteger(ctx, type, scaled, lanes)});
    const Expr whole =
        ctx.constant('u' + integer, "whole",
                     call("as_u" + integer, {rounded}) + Expr(isDouble(type) ? "(1ul << 62)" : "(1u << 31)"));
    // A shift would cost a GPU a quarter more registers.
    for (int word = 0; word < words; ++word) {
      const Expr bits = lanes * words == 2 ? bitsAs("uint", 2, whole).member(formatted("s{}", word))
                                           : converted("uint", lanes, whole >> 32 * word);
      integers.push_back(ctx.constant(vector, "word", bits));
    }
  });
  const auto forModulus = [&](const Expr& index) {
    const Expr constants = rowOf(ctx, "packing", index, [&](const Modulus& each) { return packingRow(each, type); });
    std::vector<Expr> number;
    number.reserve(4 + parts * words);
    for (int i = 0; i < 4 + parts * words; ++i) number.push_back(ctx.constant("uint", "number", constants[i]));
    const auto dot = [&](int i, int part, Expr sum) {
      for (int word = 0; word < words; ++word) {
        const Expr& bytes = integers[(i * parts + part) * words + word];
        const Expr& powers = number[4 + part * words + word];
        sum = lanes == 1 ? ctx.spelling().dotBytes(bytes, powers, sum, false)
                         : ctx.spelling().dotVectorBytes(bytes, powers, sum);
      }
      return ctx.constant(vector, "dot", sum);
    };
    std::array<std::vector<Expr>, 2> maps;
    for (int i = 0; i < values.rows(); ++i) {
      const Expr x = dot(i, 0, number[2]);
      const Expr y = parts == 2 ? dot(i, 1, 0) : 0;
      for (int map = 0; map < parts; ++map) {
        const Expr sum = map == 0 ? x + y : x - y + number[3];
        maps.at(map).push_back(sum - upperProduct(ctx, sum, number[1], lanes) * number[0]);
      }
    }
    for (int map = 0; map < parts; ++map)
      ctx.assign(dereference(cast(formatted("global uint{}*", values.rows() / 4 * lanes),
                                  address + (index * parts + map) * stride)),
                 packed(maps.at(map), lanes) ^ Expr("0x80808080u"));
  };
  ctx.forRange("modulus", 0, std::ssize(Moduli(type).each), 1, forModulus, 1);
}

Expr reduce(KgenContext& ctx, const Tile& sums, const Expr& pass) {
  // The sum is made positive, and then a reciprocal of 32 significant bits gives its quotient exactly.
  const Expr constants = rowOf(ctx, "reducing", pass / partsOf(ctx.spec().a.type), [](const Modulus& each) {
    const auto p = static_cast<std::uint64_t>(each.value);
    const auto shift = static_cast<std::uint64_t>(std::bit_width(p - 1) - 1);
    return std::vector{p, roundUp(std::uint64_t{mostDepth} << 14U, p), ceilDiv(std::uint64_t{1} << (32 + shift), p),
                       shift};
  });
  const int lanes = sums.rows();
  const std::string vector = registerType(Type::word, lanes);
  const std::string parameters = formatted("int{} sums, uint modulus, uint bias, uint reciprocal, uint shift", lanes);
  const std::string name = ctx.helper(registerType(Type::word, lanes / 4), "residuesOf", parameters, [&] {
    const Expr x = ctx.constant(vector, "x", bitsAs("uint", lanes, Expr("sums")) + Expr("bias"));
    const Expr residues = ctx.constant(
        vector, "residues", x - (upperProduct(ctx, x, Expr("reciprocal"), lanes) >> Expr("shift")) * Expr("modulus"));
    std::vector<Expr> bytes(lanes, 0);
    for (int i = 0; i < lanes; ++i) bytes[i] = residues.lane(i);
    const bool narrows = ctx.spec().strategy.walksOnEngine();
    ctx.line("return " +
             (narrows ? bitsAs("uint", lanes / 4, converted("uchar", lanes, residues)) : packed(bytes)).str() + ';');
  });
  return call(name, {sums.column(0, 0, lanes), constants[0], constants[1], constants[2], constants[3]});
}

/// The sum of residues times weights, less the nearest multiple of the moduli's product, is the integer itself.
/// For floats that product is below 2^64, so the sum may wrap round.
Expr rebuildFloats(KgenContext& ctx, const Moduli& moduli, std::span<const Expr> residues, int part) {
  const Expr sum = ctx.variable("long8", "sum", 0);
  const Expr turns = ctx.variable("float8", "turns", 0);
  const auto add = [&](const std::string& factor, const Limbs& weight) {
    ctx.line(formatted("{0} = as_long8(as_ulong8({0}) + as_ulong8(convert_long8({1})) * {2:#x}ul);", sum.str(), factor,
                       weight.wrapped()));
  };
  for (std::size_t i = 0; i < residues.size(); ++i) {
    const Limbs& weight = moduli.each[i].weights.at(part);
    add(residues[i].str(), weight);
    ctx.line(formatted("{} += convert_float8({}) * {:.9e}f;", turns.str(), residues[i].str(),
                       weight.value() / moduli.product.value()));
  }
  add((-nearestInteger(ctx, Type::f32, turns, 8)).str(), moduli.product);
  return call("convert_float8", {sum});
}

/// For doubles each limb of the sum is exact, and only the last step rounds the result.
Expr rebuildDoubles(KgenContext& ctx, const Moduli& moduli, std::span<const Expr> residues, int part) {
  const std::array limbs{ctx.variable("double8", "low", 0), ctx.variable("double8", "middle", 0),
                         ctx.variable("double8", "high", 0)};
  const auto add = [&](const Expr& value, const Limbs& weight) {
    const Expr factor = ctx.constant("double8", "residue", value);
    for (std::size_t i = 0; i < limbs.size(); ++i)
      ctx.assign(limbs[i], call("fma", {factor, Expr(formatted("(double8)({}.0)", weight.limb[i])), limbs[i]}));
  };
  for (std::size_t i = 0; i < residues.size(); ++i)
    add(call("convert_double8", {residues[i]}), moduli.each[i].weights.at(part));
  const Expr turns = limbs[2] * Expr(formatted("{:.17e}", std::ldexp(1 / moduli.product.value(), 2 * Limbs::bits)));
  add(-nearestInteger(ctx, Type::f64, turns, 8), moduli.product);
  const Expr unit(formatted("(double8)(0x1p{})", Limbs::bits));
  const Expr upper = ctx.constant("double8", "upper", call("fma", {limbs[2], unit, limbs[1]}));
  const Expr lost = call("fma", {limbs[2], unit, -upper}) + limbs[1];
  return call("fma", {upper, unit, call("fma", {lost, unit, limbs[0]})});
}

Tile rebuild(KgenContext& ctx, std::span<const Expr> reduced) {
  const Type type = ctx.spec().a.type;
  const int parts = partsOf(type);
  const Moduli moduli(type);
  std::vector<Expr> results;
  for (int part = 0; part < parts; ++part) {
    std::vector<Expr> residues;
    for (std::size_t i = 0; i < reduced.size(); i += parts) {
      const auto widened = [&](std::size_t pass) { return call("convert_int8", {call("as_uchar8", {reduced[pass]})}); };
      residues.push_back(parts == 1  ? widened(i)
                         : part == 0 ? widened(i) + widened(i + 1)
                                     : widened(i) - widened(i + 1));
    }
    results.push_back(ctx.variable(registerType(type, 8), "whole",
                                   (isDouble(type) ? rebuildDoubles : rebuildFloats)(ctx, moduli, residues, part)));
  }
  int next = 0;
  return {type, {8, 1}, 1, [&](int row, int /*col*/) { return results[next++ % parts].member(formatted("s{}", row)); }};
}

}  // namespace

std::optional<Scheme> residues(Type type) {
  if (isNarrow(type)) return std::nullopt;
  const Moduli moduli(type);
  // By Cauchy and Schwarz, two rows with such norms have a product within half that of the moduli.
  const double bits = (std::log2(moduli.product.value()) - 1) / 2 - 0.01;
  return Scheme{
      .plane = Type::i8,
      .passes = static_cast<int>(moduli.each.size()) * partsOf(type),
      .mostDepth = mostDepth,
      .admission =
          Scheme::Admission{
              .byNorm = true, .bits = isDouble(type) ? bits : std::min(bits, 30.9), .leastLog = -4, .samples = true},
      .storePlanes = storeResidues,
      .finish = unscale,
      .reduce = reduce,
      .rebuild = rebuild,
      .isAccurate = [](std::int64_t k, std::int64_t fmaSplit) { return fmaSplit <= 4 && k >= 512 * fmaSplit; }};
}

}  // namespace kgen
