#pragma once

#include <format>
#include <string>
#include <string_view>

namespace kgen {

/// Through this, `std::format`'s engine is compiled once and not in every file.
std::string formattedFrom(std::string_view format, std::format_args arguments);

template <class... Args>
std::string formatted(std::format_string<Args...> format, Args&&... arguments) {
  return formattedFrom(format.get(), std::make_format_args(arguments...));
}

std::string joined(const auto& items, std::string_view separator) {
  std::string text;
  for (std::string_view before; const auto& item : items) {
    text += formatted("{}{}", before, item);
    before = separator;
  }
  return text;
}

/// Changes ASCII letters only, whatever the locale.
std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);

}  // namespace kgen
