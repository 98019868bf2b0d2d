#pragma once

#include <optional>
#include <vector>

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

}  // namespace kgen::netlib
