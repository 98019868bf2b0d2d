#pragma once

#include "runtime/opencl.hpp"

namespace kgen {

/// The devices of all platforms, in the order that `kgen devices` numbers them. Throws if there is no driver.
std::vector<cl::Device> allDevices();

/// Those that the text names, in the same order: by number, "cpu", "gpu", or part of a device's or platform's name.
/// Commas divide alternatives, letter case does not matter, and an empty text names all.
/// An emulator, or a device with unmet needs, answers only to its number or its name.
std::vector<cl::Device> matchingDevices(const std::string& text);

/// The fastest of those. Throws if there is none.
cl::Device findDevice(const std::string& text);

}  // namespace kgen
