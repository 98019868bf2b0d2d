#pragma once

#include <fmt/format.h>
#include <unistd.h>

namespace kgen {

/// Replaces the last such line, on a terminal only.
inline void showProgress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\x1b[K{}", text);
}

}  // namespace kgen
