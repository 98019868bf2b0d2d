#pragma once

#include "model/kernel.hpp"
#include "model/resources.hpp"

namespace kgen {

/// Slow, but it fits every device.
inline constexpr Strategy lastResort{{2, 2}, {2, 2}, 1};

struct Candidate {
  Strategy strategy;
  Resources resources;
};

/// A device and the handful of strategies, derived from its properties, among which the planner chooses.
class Catalog {
 public:
  explicit Catalog(Device device);

  [[nodiscard]] const Device& device() const { return device_; }

  [[nodiscard]] std::span<const Candidate> candidates(Type type) const {
    return candidates_.at(std::to_underlying(type));
  }

  /// Strategies for the solve generator, best first.
  [[nodiscard]] std::span<const Candidate> solvers(Type type) const { return solvers_.at(std::to_underlying(type)); }

 private:
  Device device_;
  std::array<std::vector<Candidate>, numericTypes.size()> solvers_;
  std::array<std::vector<Candidate>, numericTypes.size()> candidates_;
};

}  // namespace kgen
