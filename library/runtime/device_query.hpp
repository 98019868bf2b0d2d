#pragma once

#include "model/device.hpp"
#include "runtime/opencl.hpp"

namespace kgen {

/// What our kernels need, and OpenCL's embedded profile lets this device lack. Empty if it has all.
std::string unmetNeeds(const cl::Device& device);

bool isHostProcessor(const cl::Device& device);

/// Throws `Error` for a device that has unmet needs.
Device queryDevice(const cl::Device& device);

/// The platform, device and driver: all that a compiled binary depends on besides its source and options.
std::string driverIdentity(const cl::Device& device);

}  // namespace kgen
