#pragma once

#include "runtime/device_choice.hpp"

namespace kgen {

/// A device with a context and an in-order queue.
struct Compute {
  explicit Compute(const cl::Device& chosen) : Compute(chosen, cl::Context(chosen)) {}
  Compute(cl::Device chosen, cl::Context shared)
      : device(std::move(chosen)), context(std::move(shared)), queue(context, device) {}

  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

/// So many devices in one context: those that the text names on the platform of the fastest, or if they are too few,
/// equal sub-devices of that one. Throws if it cannot be divided.
std::vector<Compute> severalDevices(const std::string& text, std::size_t count);

}  // namespace kgen
