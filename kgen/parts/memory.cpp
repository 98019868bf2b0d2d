#include "parts/memory.hpp"

#include <optional>

#include "model/text.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

bool castsToVector(const Memory& memory, int lanes) {
  return memory.aligned && lanes * bytesOf(realOf(memory.type)) <= alignedBytes;
}

/// The vector at an address as something to read or assign, if there is a way that beats vload and vstore.
std::optional<Expr> inPlace(KgenContext& ctx, const Memory& memory, const Expr& address, int lanes) {
  if (lanes == 1) return dereference(address);
  const std::string vector = formatted("{}{}", traitsOf(memory.type).scalar, lanes);
  // NVIDIA's buffers are never the host's own memory, so a complex element is aligned to its whole size.
  const bool isElement =
      ctx.device().vendor == Vendor::nvidia && lanes == partsOf(memory.type) && memory.space.contains("global");
  if (isElement || castsToVector(memory, lanes))
    return dereference(cast(formatted("{} {}*", memory.space, vector), address));
  if (!ctx.device().cpu) return std::nullopt;
  // PoCL cuts vload and vstore into 16-byte pieces.
  ctx.preamble(formatted("typedef struct __attribute__((packed)) {{ {0} value; }} unaligned_{0};\n", vector));
  return dereference(cast(formatted("{} unaligned_{}*", memory.space, vector), address)).member("value");
}

Expr roundToBfloat(KgenContext& ctx, const Expr& value, int lanes) {
  const std::string n = laneSuffix(lanes);
  const auto body = [&] {
    ctx.line(formatted("const uint{0} bits = as_uint{0}(x);", n));
    ctx.line(formatted("const uint{} nearestEven = bits + 0x7fffu + ((bits >> 16) & 1u);", n));
    ctx.comment("Rounding could turn a NaN into an infinity.");
    ctx.line(formatted("return convert_ushort{}(select(nearestEven, bits | 0x400000u, isnan(x)) >> 16);", n));
  };
  return call(ctx.helper("ushort" + n, "roundToBfloat" + n, formatted("float{} x", n), body), {value});
}

/// Unsigned bytes as floats, less an offset.
Expr fromBytes(const KgenContext& ctx, const Expr& bytes, int offset, int lanes) {
  if (ctx.device().cpu) return converted("float", lanes, converted("int", lanes, bytes) - offset);
  // GPUs convert integers at a fraction of their rate of adding. These bits are those of 2^23 plus the byte.
  return bitsAs("float", lanes, converted("uint", lanes, bytes) | Expr("0x4b000000u")) -
         Expr(formatted("{}.0f", (1 << 23) + offset));
}

Expr fromSignedBytes(const KgenContext& ctx, const Expr& bytes, int lanes) {
  if (ctx.device().cpu) return converted("float", lanes, bytes);
  return fromBytes(ctx, bitsAs("uchar", lanes, bytes) ^ cast("uchar", 128), 128, lanes);
}

/// NVIDIA's compiler moves halves one at a time and other small numbers four at a time, but whole words 16 bytes at a
/// time.
bool movesWords(const KgenContext& ctx, const Memory& memory, int lanes) {
  const int bytes = bytesOf(memory.type);
  return ctx.device().vendor == Vendor::nvidia && bytes < 4 && lanes * bytes >= 4 && castsToVector(memory, lanes);
}

/// Halves, bfloat16 or signed bytes, as floats.
Expr loadWords(KgenContext& ctx, const Memory& memory, const Expr& address, int lanes) {
  const int count = lanes * bytesOf(memory.type) / 4;
  const std::string words = registerType(Type::word, count);
  const auto body = [&] {
    std::vector<Expr> values;
    for (int i = 0; i < count; ++i) {
      const Expr word = ctx.constant("uint", "word", count == 1 ? Expr("words") : Expr(formatted("words.s{}", i)));
      if (memory.type == Type::f16) {
        const Expr pair = ctx.constant("ushort2", "pair", bitsAs("ushort", 2, word));
        values.push_back(call("vload_half2", {0, cast("const half*", Expr('&' + pair.str()))}));
      } else if (memory.type == Type::bf16) {
        values.insert(values.end(), {bitsAs("float", 1, word << 16), bitsAs("float", 1, word & Expr("0xffff0000u"))});
      } else {
        for (int shift = 0; shift < 32; shift += 8)
          values.push_back(fromBytes(ctx, ((word ^ Expr("0x80808080u")) >> shift) & 255, 128, 1));
      }
    }
    ctx.line("return " + cast(registerType(Type::f32, lanes), Expr(commaList(values))).str() + ';');
  };
  const std::string name = formatted("widen_{}x{}", nameOf(memory.type), lanes);
  return call(ctx.helper(registerType(Type::f32, lanes), name, words + " words", body),
              {dereference(cast(formatted("{} {}*", memory.space, words), address))});
}

Expr roundToHalf(KgenContext& ctx, const Expr& value, int lanes) {
  const auto body = [&] {
    ctx.line(formatted("ushort{} bits;", lanes));
    ctx.line(formatted("vstore_half{}_rte(x, 0, (half*)&bits);", lanes));
    ctx.line("return bits;");
  };
  return call(
      ctx.helper(formatted("ushort{}", lanes), formatted("roundToHalf{}", lanes), formatted("float{} x", lanes), body),
      {value});
}

Expr loadFromBlocks(KgenContext& ctx, const Memory& memory, const Expr& address, int lanes) {
  const auto body = [&] {
    const Expr index("index");
    const auto at = [&](const Expr& first, int count) {
      return decodeBlock(ctx, memory.encoding, blockOf(memory.encoding, Expr("blocks"), first),
                         cast("int", first) & (blockElements - 1), count);
    };
    if (lanes == 1 || memory.aligned) return ctx.line("return " + at(index, lanes).str() + ';');
    ctx.jumpIf(equal(index & (lanes - 1), 0), "return " + at(index, lanes).str());
    const Expr values = ctx.array("float", "values", lanes);
    ctx.forRange("i", 0, lanes, 1, [&](const Expr& i) { ctx.assign(values[i], at(index + i, 1)); }, 1);
    ctx.line(formatted("return vload{}(0, values);", lanes));
  };
  const std::string name = formatted("decode{}{}", lanes, memory.aligned ? "_aligned" : "");
  return call(ctx.helper(registerType(Type::f32, lanes), name, "const global char* blocks, long index", body),
              {memory.blocks, address});
}

}  // namespace

Expr decodeBlock(KgenContext& ctx, Encoding encoding, const Expr& block, const Expr& first, int lanes) {
  const Expr at = block + 2 + (encoding == Encoding::q4 ? first & 15 : first);
  // A block lies on an even address, which is all that a GPU can use.
  const Expr bytes =
      lanes == 1 || ctx.device().cpu
          ? Memory{Type::i8, "const global"}.load(ctx, at, lanes)
          : bitsAs("char", lanes,
                   Memory{Type::bf16, "const global"}.loadBits(ctx, cast("const global ushort*", at), lanes / 2));
  // PoCL converts a single half in software, but a vector with one instruction.
  const Expr halves = cast("const global half*", block);
  const Expr scale = ctx.device().cpu ? call("vload_half4", {0, halves}).member("s0") : call("vload_half", {0, halves});
  if (encoding == Encoding::q8) return fromSignedBytes(ctx, bytes, lanes) * scale;
  // A byte holds one of the first 16 integers, and above that one of the last 16. Each is 8 too great.
  return fromBytes(ctx, (converted("uint", lanes, bitsAs("uchar", lanes, bytes)) >> ((first >> 2) & 4)) & 15, 8,
                   lanes) *
         scale;
}

std::string Memory::pointerType() const {
  const View view{.type = type, .encoding = encoding};
  return view.hasBlocks() ? "long" : formatted("{} {}*", space, traitsOf(view.storedType()).scalar);
}

Expr Memory::loadBits(KgenContext& ctx, const Expr& address, int lanes) const {
  return inPlace(ctx, *this, address, lanes).value_or(call("vload" + laneSuffix(lanes), {0, address}));
}

Expr Memory::load(KgenContext& ctx, const Expr& address, int lanes) const {
  if (const View view{.type = type, .encoding = encoding}; view.isEncoded()) {
    if (view.hasBlocks()) return loadFromBlocks(ctx, *this, address, lanes);
    const Memory plain{view.storedType(), space, aligned};
    if (movesWords(ctx, plain, lanes)) return loadWords(ctx, plain, address, lanes);
    const Expr stored = plain.load(ctx, address, lanes);
    return encoding == Encoding::i8 ? fromSignedBytes(ctx, stored, lanes) : stored;
  }
  if (isNarrow(type) && movesWords(ctx, *this, lanes)) return loadWords(ctx, *this, address, lanes);
  const std::string n = laneSuffix(lanes);
  if (type == Type::f16)
    return call((lanes > 1 && castsToVector(*this, lanes) ? "vloada_half" : "vload_half") + n, {0, address});
  Expr stored = loadBits(ctx, address, lanes);
  if (type == Type::bf16) return call("as_float" + n, {call("convert_uint" + n, {stored}) << 16});
  return stored;
}

void Memory::store(KgenContext& ctx, const Expr& address, int lanes, const Expr& value) const {
  const std::string n = laneSuffix(lanes);
  if (isNarrow(type) && lanes > 1 && castsToVector(*this, lanes) && ctx.spec().strategy.usesEngine()) {
    if (const std::optional<Expr> pairs = ctx.spelling().roundPairs(type, value, lanes))
      return ctx.assign(dereference(cast(formatted("{} uint{}*", space, laneSuffix(lanes / 2)), address)), *pairs);
  }
  if (type == Type::f16 && movesWords(ctx, *this, lanes))
    return ctx.assign(*inPlace(ctx, {Type::bf16, space, aligned}, address, lanes), roundToHalf(ctx, value, lanes));
  if (type == Type::f16) return ctx.statement(call("vstore_half" + n + "_rte", {value, 0, address}));
  const Expr stored = type == Type::bf16 ? roundToBfloat(ctx, value, lanes) : value;
  if (const std::optional<Expr> target = inPlace(ctx, *this, address, lanes)) return ctx.assign(*target, stored);
  ctx.statement(call("vstore" + n, {stored, 0, address}));
}

bool Memory::storesMasked(const KgenContext& ctx, int lanes) const {
  return ctx.device().cpu && !isNarrow(type) && lanes * bytesOf(realOf(type)) == 64;
}

void Memory::storeFirst(KgenContext& ctx, const Expr& address, const Expr& count, const Expr& source) const {
  const std::string scalar = registerType(type, 1);
  const auto body = [&] {
    ctx.line("#if defined(__clang__) && defined(__AVX512F__)");
    ctx.line(formatted("__builtin_ia32_storeup{}512_mask(({}*)(size_t)to, {}, (1 << count) - 1);",
                       isDouble(type) ? 'd' : 's', scalar,
                       Memory{type, "private"}.load(ctx, Expr("from"), 64 / bytesOf(realOf(type))).str()));
    ctx.line("#else");
    ctx.line("for (int i = 0; i < count; ++i) to[i] = from[i];");
    ctx.line("#endif");
  };
  const std::string parameters = formatted("{} to, int count, const {}* from", pointerType(), scalar);
  ctx.statement(call(ctx.helper("void", formatted("storeFirst_{}_{}", space, scalar), parameters, body),
                     {address, count, source}));
}

void prefetch(KgenContext& ctx, const Expr& address, int cacheLevel) {
  // OpenCL's own prefetch() does nothing on PoCL.
  const std::string name = ctx.helper("void", formatted("fetchToLevel{}", cacheLevel), "size_t address", [&] {
    ctx.line("#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))");
    ctx.line(formatted("__builtin_prefetch((const void*)address, 0, {});", 4 - cacheLevel));
    ctx.line("#endif");
  });
  ctx.statement(call(name, {cast("size_t", address)}));
}

}  // namespace kgen
