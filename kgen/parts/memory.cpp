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
  if (castsToVector(memory, lanes)) return dereference(cast(formatted("{} {}*", memory.space, vector), address));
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

}  // namespace

std::string Memory::pointerType() const { return formatted("{} {}*", space, traitsOf(type).scalar); }

Expr Memory::load(KgenContext& ctx, const Expr& address, int lanes) const {
  const std::string n = laneSuffix(lanes);
  if (type == Type::f16)
    return call((lanes > 1 && castsToVector(*this, lanes) ? "vloada_half" : "vload_half") + n, {0, address});
  Expr stored = inPlace(ctx, *this, address, lanes).value_or(call("vload" + n, {0, address}));
  if (type == Type::bf16) return call("as_float" + n, {call("convert_uint" + n, {stored}) << 16});
  return stored;
}

void Memory::store(KgenContext& ctx, const Expr& address, int lanes, const Expr& value) const {
  const std::string n = laneSuffix(lanes);
  if (isNarrow(type) && lanes > 1 && castsToVector(*this, lanes) && ctx.spec().strategy.usesEngine()) {
    if (const std::optional<Expr> pairs = ctx.spelling().roundPairs(type, value, lanes))
      return ctx.assign(dereference(cast(formatted("{} uint{}*", space, laneSuffix(lanes / 2)), address)), *pairs);
  }
  if (type == Type::f16) return ctx.statement(call("vstore_half" + n + "_rte", {value, 0, address}));
  const Expr stored = type == Type::bf16 ? roundToBfloat(ctx, value, lanes) : value;
  if (const std::optional<Expr> target = inPlace(ctx, *this, address, lanes)) return ctx.assign(*target, stored);
  ctx.statement(call("vstore" + n, {stored, 0, address}));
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
