#include "runtime/host_values.hpp"

#include <CL/cl_half.h>

#include <bit>
#include <cstring>

namespace kgen {
namespace {

template <class Stored>
void put(Stored value, void* element) {
  std::memcpy(element, &value, sizeof value);
}

template <class Stored>
Stored take(const void* element) {
  Stored value{};
  std::memcpy(&value, element, sizeof value);
  return value;
}

std::uint16_t toBfloat(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return static_cast<std::uint16_t>((std::isnan(value) ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16U & 1U)) >>
                                    16U);
}

}  // namespace

void encode(Type type, std::complex<double> value, void* element) {
  switch (type) {
    case Type::f16:
      return put(cl_half_from_double(value.real(), CL_HALF_RTE), element);
    case Type::bf16:
      return put(toBfloat(static_cast<float>(value.real())), element);
    case Type::f64:
      return put(value.real(), element);
    case Type::c32:
      return put(std::complex<float>(value), element);
    case Type::c64:
      return put(value, element);
    case Type::word:
      return put(std::isnan(value.real()) ? UINT32_MAX : static_cast<std::uint32_t>(std::abs(value.real())), element);
    default:
      return put(static_cast<float>(value.real()), element);
  }
}

std::complex<double> decode(Type type, const void* element) {
  switch (type) {
    case Type::f16:
      return cl_half_to_float(take<cl_half>(element));
    case Type::bf16:
      return std::bit_cast<float>(std::uint32_t{take<std::uint16_t>(element)} << 16U);
    case Type::f64:
      return take<double>(element);
    case Type::c32:
      return take<std::complex<float>>(element);
    case Type::c64:
      return take<std::complex<double>>(element);
    case Type::word:
      return take<std::uint32_t>(element);
    default:
      return take<float>(element);
  }
}

}  // namespace kgen
