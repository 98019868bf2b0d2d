#pragma once

#include "command/commands.hpp"
#include "harness/contender.hpp"

namespace kgen {

/// One row of a benchmark.
struct Entry {
  enum class Kind : std::uint8_t {
    ours,
    peer,
    compute,   ///< The whole call on one of the devices that share it, with nothing to move.
    transfer,  ///< All that a shared call moves, with nothing multiplied.
  };

  std::string name;
  Kind kind;
  std::unique_ptr<Contender> contender;
  std::vector<double> seconds{};
  double error = 0;
  std::string failure{};
};

/// The library's own entry is the first.
std::vector<Entry> enterContenders(const BenchOptions& options, const HostProblem& problem,
                                   std::span<const Compute> computes);

}  // namespace kgen
