#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace kgen {

/// An element type. `word` is 32 bits that kernels move without reading them as a number.
/// The integers are for planes and their sums.
enum class Type : std::uint8_t { f16, bf16, f32, f64, c32, c64, word, i8, i32 };

struct TypeTraits {
  std::string_view name;
  std::string_view scalar;  ///< The OpenCL C type of one part in memory.
  int parts;                ///< Two for complex numbers, else one.
  int bytes;
  Type computed;  ///< The type that holds it in registers.
  Type real;
};

inline constexpr std::array<TypeTraits, 9> typeTraits{{
    {"f16", "half", 1, 2, Type::f32, Type::f16},
    {"bf16", "ushort", 1, 2, Type::f32, Type::bf16},
    {"f32", "float", 1, 4, Type::f32, Type::f32},
    {"f64", "double", 1, 8, Type::f64, Type::f64},
    {"c32", "float", 2, 8, Type::c32, Type::f32},
    {"c64", "double", 2, 16, Type::c64, Type::f64},
    {"word", "uint", 1, 4, Type::word, Type::word},
    {"i8", "char", 1, 1, Type::i32, Type::i8},
    {"i32", "int", 1, 4, Type::i32, Type::i32},
}};

inline constexpr std::array numericTypes{Type::f16, Type::bf16, Type::f32, Type::f64, Type::c32, Type::c64};

constexpr const TypeTraits& traitsOf(Type type) { return typeTraits[std::to_underlying(type)]; }
constexpr std::string_view nameOf(Type type) { return traitsOf(type).name; }
constexpr int partsOf(Type type) { return traitsOf(type).parts; }
constexpr int bytesOf(Type type) { return traitsOf(type).bytes; }
constexpr Type computedAs(Type type) { return traitsOf(type).computed; }
constexpr Type realOf(Type type) { return traitsOf(type).real; }
constexpr bool isComplex(Type type) { return partsOf(type) == 2; }
constexpr bool isDouble(Type type) { return realOf(type) == Type::f64; }
constexpr bool isNarrow(Type type) { return computedAs(type) != type; }

}  // namespace kgen
