#pragma once

#include <clblast_c.h>

#include <span>
#include <string_view>
#include <type_traits>
#include <variant>

#include "model/type.hpp"

namespace kgen {

/// An argument of one of CLBlast's functions: an enum, a size, a buffer, a list of offsets, or the address of scalars.
using ClblastValue = std::variant<int, std::size_t, cl_mem, const std::size_t*, const void*>;

template <class Given>
ClblastValue clblastValue(const Given& given) {
  if constexpr (std::is_enum_v<Given>) {
    return static_cast<int>(given);
  } else if constexpr (std::is_same_v<Given, std::size_t> || std::is_pointer_v<Given>) {
    return given;
  } else {
    return static_cast<const void*>(&given);
  }
}

/// Runs the routine with this name in CLBlast's C interface, less its prefix. A Hermitian routine may be given its real
/// type.
CLBlastStatusCode forwardClblast(std::string_view name, Type type, std::initializer_list<ClblastValue> values,
                                 cl_command_queue* queue, cl_event* event) noexcept;

}  // namespace kgen
