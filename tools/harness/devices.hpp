#pragma once

#include "runtime/opencl.hpp"

namespace kgen {

/// The devices of all platforms, in the order that `kgen devices` numbers them.
std::vector<cl::Device> allDevices();

/// Takes a number, "cpu", "gpu", or part of a device's or platform's name. Among those that match, or all if the text
/// is empty, gives the fastest. Throws if there is none.
cl::Device findDevice(const std::string& text);

/// A device with a context and an in-order queue of its own.
struct Compute {
  explicit Compute(const cl::Device& chosen) : device(chosen), context(chosen), queue(context, chosen) {}

  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

}  // namespace kgen
