#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

// fmt is header-only here. Through these, its engine is compiled once and not in every file, at five seconds each.
namespace kgen {

std::string formattedFrom(fmt::string_view format, fmt::format_args arguments);

template <class... Args>
std::string formatted(fmt::format_string<Args...> format, Args&&... arguments) {
  return formattedFrom(format, fmt::make_format_args(arguments...));
}

}  // namespace kgen
