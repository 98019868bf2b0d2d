#pragma once

#include "planning/tuning.hpp"

// What the environment says. Each throws `Error` for a bad value.
namespace kgen {

/// `KGEN_LOG`.
bool logsByEnvironment();

/// `KGEN_ARITHMETIC`: whether matrix engines may be used.
bool enginesByEnvironment();

/// The variable's place among its `choices`. Unset, it is the first.
std::size_t choiceByEnvironment(const char* variable, std::initializer_list<std::string_view> choices);

/// What the device's tuning file holds. One that cannot be used holds nothing.
Tuning storedTuning(const std::string& device);

}  // namespace kgen
