#pragma once

#include "planning/catalog.hpp"
#include "planning/plan.hpp"

namespace kgen {

struct Estimate {
  double nanoseconds = 0;   ///< Launches, packing, the waves of groups that multiply, and the sum of the parts.
  double trafficBytes = 0;  ///< What the groups read and write of global memory or its cache.
};

/// For a product as `arranged` gives it.
Estimate estimate(const Device& device, const Product& product, const Candidate& candidate);

/// For a launch that reads and writes so many bytes in all.
double copyNanoseconds(const Device& device, std::int64_t bytes);

/// The numbers of parts of K that are worth an estimate, from 1 up. Zeros end the list.
std::array<int, 4> usefulParts(const Device& device, const Product& product, const Candidate& candidate);

/// The products of elements that one compute unit can add in a clock.
double fmaPerClock(const Device& device, Type type, const Strategy& strategy);

/// The operations a second of the fastest strategy, if it never waited.
double peakFlops(const Catalog& catalog, Type type, bool engines);

struct Roofline {
  double intensity;  ///< The work's operations for each byte,
  double balance;    ///< and the device's.

  [[nodiscard]] bool isMemoryBound() const { return intensity < balance; }
};

Roofline roofline(double flops, double bytes, double flopsPerSecond, double bytesPerSecond);

}  // namespace kgen
