#pragma once

#include <optional>
#include <vector>

#include "sharing/host_team.hpp"

namespace kgen::netlib {

/// The devices that this process uses, and how many processes of its node use each of them.
struct Placement {
  std::vector<std::size_t> devices;
  std::size_t processes = 1;
};

/// Spreads a node's MPI ranks over so many devices, by the variables that `mpirun` and `srun` set.
/// The process can see `visible` GPUs, which may be fewer than the node has.
Placement placeRank(std::size_t devices, std::size_t visible);

/// `KGEN_DEVICE_MEMORY`, in bytes. Throws `Error` for a bad value.
std::optional<std::size_t> memoryByEnvironment();

/// A team of this rank's share of the devices that the text names, or else of the GPUs.
/// With no GPU it throws, unless the caller `insists` on the best other device.
std::unique_ptr<sharing::HostTeam> startTeam(const std::string& deviceText, std::optional<std::size_t> memoryBytes,
                                             bool insists);

}  // namespace kgen::netlib
