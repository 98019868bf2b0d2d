#include "netlib/forecast.hpp"

#include <cmath>

#include "planning/work.hpp"

namespace kgen::netlib {
namespace {

// Cautious guesses, which measurements then correct.
constexpr double startSeconds = 0.5;
constexpr double callSeconds = 150e-6;
constexpr double bytesPerSecond = 10e9;

std::size_t indexOf(Type type) { return std::to_underlying(type); }

}  // namespace

Forecast::Kind Forecast::kindOf(const Call& call) {
  return {call.routine, call.type, call.side, call.uplo, call.transA, call.transB, call.diag};
}

std::size_t Forecast::sideToMeasure(const Call& call) const {
  const double products = workOf(call).flops / (isComplex(call.type) ? 8 : 2);
  if (hostFlops_.at(indexOf(call.type)) != 0 || products < 0x1p36) return 0;
  return std::min<std::size_t>(static_cast<std::size_t>(std::cbrt(products / 128)), 1536);
}

double Forecast::hostSeconds(const Call& call) const {
  const double rate = hostFlops_.at(indexOf(call.type));
  return rate == 0 ? 0 : workOf(call).flops / rate;
}

double Forecast::modelSeconds(const Call& call) const {
  const Work work = workOf(call);
  return callSeconds + work.bytes() / bytesPerSecond +
         (deviceFlops_ ? work.flops / deviceFlops_->at(indexOf(call.type)) : 0);
}

bool Forecast::favoursDevices(const Call& call) const {
  const auto known = corrections_.find(kindOf(call));
  const bool built = known != corrections_.end();
  const double gain = hostSeconds(call) - modelSeconds(call) * (built ? known->second : 1);
  const double outlay = (built ? 0 : buildSeconds_) + (deviceFlops_ ? 0 : startSeconds);
  return call.alpha != 0.0 && gain > 0.1 * hostSeconds(call) && (outlay == 0 || gain + account_ > outlay);
}

void Forecast::noteHost(const Call& call, double seconds) {
  account_ += shareAtRisk * seconds;
  double& rate = hostFlops_.at(indexOf(call.type));
  if (call.alpha != 0.0) rate = std::max(rate, workOf(call).flops / seconds);
}

void Forecast::noteStart(double seconds, const std::array<double, numericTypes.size()>& peakFlops) {
  account_ -= seconds;
  deviceFlops_ = peakFlops;
}

void Forecast::noteDevices(const Call& call, double seconds) {
  account_ += hostSeconds(call) - seconds;
  const auto [entry, isFirst] = corrections_.try_emplace(kindOf(call), 1);
  double& correction = entry->second;
  if (isFirst) {
    buildSeconds_ = std::max(seconds - modelSeconds(call), 0.01);
  } else {
    // One slow call may have compiled or allocated.
    correction = (correction + std::min(seconds / modelSeconds(call), 2 * correction)) / 2;
  }
}

}  // namespace kgen::netlib
