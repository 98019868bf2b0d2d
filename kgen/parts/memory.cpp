#include "parts/memory.hpp"

#include <fmt/format.h>

#include "emitter/ptx.hpp"

namespace kgen {
namespace {

std::string suffixOf(int lanes) { return lanes == 1 ? "" : std::to_string(lanes); }

bool castsToVector(const Memory& memory, int lanes) {
  return memory.aligned && lanes * bytesOf(realOf(memory.type)) <= alignedBytes;
}

Expr asVector(const Memory& memory, const Expr& address, int lanes) {
  if (lanes == 1) return dereference(address);
  return dereference(cast(fmt::format("{} {}{}*", memory.space, traitsOf(memory.type).scalar, lanes), address));
}

Expr roundToBfloat(KgenContext& ctx, const Expr& value, int lanes) {
  const std::string n = suffixOf(lanes);
  const auto body = [&] {
    ctx.line(fmt::format("const uint{0} bits = as_uint{0}(x);", n));
    ctx.line(fmt::format("const uint{} nearestEven = bits + 0x7fffu + ((bits >> 16) & 1u);", n));
    ctx.comment("Rounding could turn a NaN into an infinity.");
    ctx.line(fmt::format("return convert_ushort{}(select(nearestEven, bits | 0x400000u, isnan(x)) >> 16);", n));
  };
  return call(ctx.helper("ushort" + n, "roundToBfloat" + n, fmt::format("float{} x", n), body), {value});
}

/// Rounds floats to 16 bits, two to a word, with the instruction that comes with NVIDIA's engines.
Expr convertPairs(KgenContext& ctx, Type type, const Expr& value, int lanes) {
  const std::string words = "uint" + suffixOf(lanes / 2);
  const auto body = [&] {
    const auto lane = [](int index) { return PtxOperand{"f", Expr(fmt::format("x.s{:x}", index))}; };
    std::vector<Expr> pairs;
    for (int i = 0; i < lanes; i += 2) {
      pairs.push_back(ctx.variable("uint", fmt::format("pair{}", i / 2), 0));
      inlinePtx(ctx, fmt::format("cvt.rn.{}x2.f32 %0, %1, %2;", nameOf(type)), {{"=r", pairs.back()}},
                {lane(i + 1), lane(i)}, true);
    }
    ctx.line(fmt::format("return ({})({});", words, commaList(pairs)));
  };
  return call(
      ctx.helper(words, fmt::format("convert{}_{}", lanes, nameOf(type)), fmt::format("float{} x", lanes), body),
      {value});
}

}  // namespace

std::string Memory::pointerType() const { return fmt::format("{} {}*", space, traitsOf(type).scalar); }

Expr Memory::load(const Expr& address, int lanes) const {
  const std::string n = suffixOf(lanes);
  const bool whole = lanes == 1 || castsToVector(*this, lanes);
  if (type == Type::f16) return call((whole && lanes > 1 ? "vloada_half" : "vload_half") + n, {0, address});
  Expr stored = whole ? asVector(*this, address, lanes) : call("vload" + n, {0, address});
  if (type == Type::bf16) return call("as_float" + n, {call("convert_uint" + n, {stored}) << 16});
  return stored;
}

void Memory::store(KgenContext& ctx, const Expr& address, int lanes, const Expr& value) const {
  const std::string n = suffixOf(lanes);
  const bool whole = lanes == 1 || castsToVector(*this, lanes);
  if (isNarrow(type) && whole && lanes > 1 && ctx.spec().strategy.engine != Engine::fma) {
    const std::string words = "uint" + suffixOf(lanes / 2);
    return ctx.assign(dereference(cast(fmt::format("{} {}*", space, words), address)),
                      convertPairs(ctx, type, value, lanes));
  }
  if (type == Type::f16) return ctx.statement(call("vstore_half" + n + "_rte", {value, 0, address}));
  const Expr stored = type == Type::bf16 ? roundToBfloat(ctx, value, lanes) : value;
  if (whole) return ctx.assign(asVector(*this, address, lanes), stored);
  ctx.statement(call("vstore" + n, {stored, 0, address}));
}

int widestAccess(const Device& device, Type type) {
  const int bytes = device.cpu ? std::clamp(device.vectorBytes, alignedBytes, 64) : alignedBytes;
  return bytes / bytesOf(computedAs(type));
}

void prefetch(KgenContext& ctx, const Expr& address) {
  // OpenCL's own prefetch() does nothing on PoCL.
  const std::string name = ctx.helper("void", "fetchLine", "const global void* address", [&] {
    ctx.line("#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))");
    ctx.line("__builtin_prefetch((const void*)(size_t)address);");
    ctx.line("#endif");
  });
  ctx.statement(call(name, {address}));
}

}  // namespace kgen
