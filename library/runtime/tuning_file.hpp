#pragma once

#include <filesystem>

#include "planning/tuning.hpp"

namespace kgen {

inline constexpr int tuningFormatVersion = 1;
inline constexpr std::size_t largestTuningFile = std::size_t{4} << 20U;

/// The file for a device of this name, in `CLBLAS_STORAGE_PATH` or else the user's data folder. Empty if there is
/// neither.
std::filesystem::path tuningFileOf(const std::string& device);

// These throw `std::runtime_error` with the cause.

Tuning parseTuning(std::string_view contents, const std::string& device);
/// A file that does not exist holds nothing.
Tuning loadTuning(const std::filesystem::path& file, const std::string& device);
/// Sets one shape's strategy, or removes it, and keeps all others.
void storeTuning(const std::filesystem::path& file, const std::string& device, const Shape& shape,
                 const std::optional<Strategy>& strategy);

}  // namespace kgen
