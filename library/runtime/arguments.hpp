#pragma once

#include "planning/call.hpp"

namespace kgen {

/// The buffers that a plan names but does not own.
struct PlanBuffers {
  cl_mem workspace = nullptr;
  cl_mem offsets = nullptr;
  cl_mem arrivals = nullptr;
};

/// What `clSetKernelArg` takes.
struct ArgumentValue {
  std::size_t size = 0;
  std::array<std::uint64_t, 2> bits{};

  bool operator==(const ArgumentValue&) const = default;
};

ArgumentValue valueOf(Parameter parameter, const Launch& launch, const PlanBuffers& buffers);

/// The `ListEntry` of each product of a listed batch.
std::vector<cl_long> offsetList(const Call& call);

}  // namespace kgen
