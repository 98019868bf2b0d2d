#pragma once

#include <cstdio>

#include "harness/platform.hpp"
#include "model/text.hpp"

namespace kgen {

template <class... Args>
void show(std::format_string<Args...> format, Args&&... arguments) {
  if (std::fputs(formatted(format, std::forward<Args>(arguments)...).c_str(), stdout) == EOF)
    throw std::runtime_error("the output cannot be written");
}

/// Replaces the last such line, on a terminal only.
inline void showProgress(const std::string& text) {
  if (errorsGoToTerminal()) std::fprintf(stderr, "\r\x1b[K%s", text.c_str());
}

}  // namespace kgen
