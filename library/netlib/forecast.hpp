#pragma once

#include <map>

#include "planning/call.hpp"

namespace kgen::netlib {

/// Says whether the devices or the host would end a call sooner, from how long earlier calls took.
///
/// Starting a driver and compiling cost seconds, and a forecast may be wrong. Both are paid from an account that holds
/// the time which the devices have saved, and a small share of the time that the host has spent.
class Forecast {
 public:
  /// Below this many products of elements, the host always wins.
  static constexpr double fewestProducts = 1 << 23;
  static constexpr double shareAtRisk = 0.125;

  /// The side of a product that the host should run to be measured, or 0 if there is no need or it would cost too much.
  [[nodiscard]] std::size_t sideToMeasure(const Call& call) const;
  [[nodiscard]] bool favoursDevices(const Call& call) const;

  void noteHost(const Call& call, double seconds);
  void noteStart(double seconds, const std::array<double, numericTypes.size()>& peakFlops);
  void noteDevices(const Call& call, double seconds);

 private:
  /// Calls of one kind share their kernels.
  using Kind = std::tuple<Routine, Type, clblasSide, clblasUplo, clblasTranspose, clblasTranspose, clblasDiag>;
  static Kind kindOf(const Call& call);

  [[nodiscard]] double hostSeconds(const Call& call) const;
  [[nodiscard]] double modelSeconds(const Call& call) const;

  std::array<double, numericTypes.size()> hostFlops_{};  ///< The best that it has shown.
  std::optional<std::array<double, numericTypes.size()>> deviceFlops_;
  std::map<Kind, double> corrections_;  ///< Measured time over the model's.
  double buildSeconds_ = 1;             ///< What the last new kind cost.
  double account_ = 0;
};

}  // namespace kgen::netlib
