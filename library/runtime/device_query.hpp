#pragma once

#include "model/device.hpp"
#include "runtime/opencl.hpp"

namespace kgen {

bool isHostProcessor(const cl::Device& device);

Device queryDevice(const cl::Device& device);

/// The platform, device and driver: all that a compiled binary depends on besides its source and options.
std::string driverIdentity(const cl::Device& device);

}  // namespace kgen
