#pragma once

#include "model/kernel.hpp"
#include "model/resources.hpp"

namespace kgen {

struct Candidate {
  Strategy strategy;
  Resources resources;
};

/// A device and the handful of strategies, derived from its properties, among which the planner chooses.
class Catalog {
 public:
  explicit Catalog(Device device);

  [[nodiscard]] const Device& device() const { return device_; }
  /// The last of them is slow, and fits every device.
  [[nodiscard]] std::span<const Candidate> candidates(Type type) const {
    return candidates_.at(static_cast<std::size_t>(type));
  }

 private:
  Device device_;
  std::array<std::vector<Candidate>, numericTypes.size()> candidates_;
};

}  // namespace kgen
