#pragma once

#include <algorithm>
#include <cstdint>

namespace kgen {

// `Expr` has the same functions, so one template can state a formula for both the host and the kernel.

constexpr std::int64_t minOf(std::int64_t a, std::int64_t b) { return std::min(a, b); }
constexpr std::int64_t maxOf(std::int64_t a, std::int64_t b) { return std::max(a, b); }

constexpr auto ceilDiv(const auto& value, const auto& divisor) { return (value + divisor - 1) / divisor; }
constexpr auto roundUp(const auto& value, const auto& multiple) { return ceilDiv(value, multiple) * multiple; }

}  // namespace kgen
