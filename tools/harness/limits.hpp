#pragma once

#include <optional>

#include "harness/calls.hpp"
#include "harness/devices.hpp"
#include "runtime/kernel_cache.hpp"

namespace kgen {

/// The most that a device was measured to do. Rates are for a second.
struct Limits {
  struct Stream {
    double bytes = 0;  ///< Counting what is read and what is written.
    int width = 0;     ///< The floats in an access,
    int perItem = 0;   ///< and an item's accesses, that reached it.
  };

  /// For reading, copying, and updating in place.
  std::array<Stream, 3> streams{};
  double launchSeconds = 0;
  /// For each type; zero where the device has no such thing.
  std::array<double, typeTraits.size()> fmaFlops{};
  std::array<double, typeTraits.size()> engineFlops{};

  struct Bound {
    double seconds;
    std::string_view cause;  ///< "launch", "memory" or "compute".
  };

  [[nodiscard]] double peakFlops(Type type, bool engines) const;
  /// The least time that the call can take if its operands are not in a cache.
  [[nodiscard]] Bound boundOf(const Call& call, bool engines) const;
};

/// Measures a device with generated kernels.
class Prober {
 public:
  explicit Prober(const Compute& compute);

  /// Also keeps the result in the kernel cache. `report` gets each measurement.
  Limits measureLimits(const std::function<void(const std::string& what, double rate)>& report);
  /// The bytes a second of one of `Limits::streams`.
  double measureStream(std::size_t kind, const Limits::Stream& stream, int repeats);

  double measureLaunch(int repeats);

 private:
  /// The median time of a launch and its finish.
  double seconds(Launch launch, int repeats);
  double flopsPerSecond(Type type, const Strategy& strategy, int depth, int lanes);

  const Compute& compute_;
  const Device device_;
  KernelCache kernels_;
  cl::Buffer x_;
  cl::Buffer y_;
};

/// What `measureLimits` last found for this device and driver.
std::optional<Limits> storedLimits(const cl::Device& device);

/// The stored limits, kept up to date: on a shared machine the bandwidth and the cost of a launch drift.
class CurrentLimits {
 public:
  explicit CurrentLimits(const Compute& compute) : prober_(compute), stored_(storedLimits(compute.device)) {}

  /// Measures again what bounds the call.
  void sample(const Call& call);
  /// The bound by the median of the samples since the last one. Nothing if there are no stored limits.
  std::optional<Limits::Bound> takeBound(const Call& call, bool engines);

 private:
  Prober prober_;
  std::optional<Limits> stored_;
  std::array<std::vector<double>, 3> streams_;
  std::vector<double> launches_;
};

}  // namespace kgen
