#include "netlib/placement.hpp"

#include <charconv>

#include "model/integers.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/system.hpp"

namespace kgen::netlib {
namespace {

/// The number with which a variable starts, and whether that is all of it.
std::pair<std::size_t, bool> numberIn(const char* variable) {
  const std::string text = system::environment(variable);
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return {number, error == std::errc() && end == text.data() + text.size()};
}

}  // namespace

Placement placeRank(std::size_t devices, std::size_t visible) {
  std::size_t rank = 0;
  std::size_t ranks = 1;
  for (const auto& [ofRank, ofRanks] : {std::pair{"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"},
                                        {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
                                        {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"}}) {
    if (!numberIn(ofRank).second || numberIn(ofRanks).first == 0) continue;
    rank = numberIn(ofRank).first;
    ranks = std::max(numberIn(ofRanks).first, rank + 1);
  }
  // Slurm may show each task only some of the node's GPUs. Its rivals are then the tasks that see the same ones.
  if (visible != 0) {
    const std::size_t onNode = numberIn("SLURM_GPUS_ON_NODE").first;
    const bool hasItsOwn = numberIn("SLURM_GPUS_PER_TASK").first == visible;
    ranks = hasItsOwn ? 1 : ceilDiv(ranks, std::max<std::size_t>(onNode / visible, 1));
    rank %= ranks;
  }
  Placement placement;
  if (devices == 0) return placement;
  for (std::size_t device = rank % devices; device < devices; device += ranks) placement.devices.push_back(device);
  placement.processes = (ranks + devices - 1) / devices;
  return placement;
}

std::optional<std::size_t> memoryByEnvironment() {
  constexpr const char* variable = "KGEN_DEVICE_MEMORY";
  if (system::environment(variable).empty()) return std::nullopt;
  const auto [mebibytes, isNumber] = numberIn(variable);
  if (!isNumber || mebibytes < 16 || mebibytes > (1U << 30U))
    throw Error(CL_INVALID_VALUE, "KGEN_DEVICE_MEMORY must be a number of MiB, 16 or more");
  return mebibytes << 20U;
}

std::unique_ptr<sharing::HostTeam> startTeam(const std::string& deviceText, std::optional<std::size_t> memoryBytes,
                                             bool insists) {
  std::unique_ptr<sharing::HostTeam> team;
  system::onLargeStack([&] {
    std::vector<cl::Device> named = matchingDevices(deviceText.empty() ? "gpu" : deviceText);
    if (named.empty() && !insists && deviceText.empty()) throw Error(CL_DEVICE_NOT_FOUND, "there is no GPU");
    if (named.empty()) named = {findDevice(deviceText)};
    const Placement placement = placeRank(named.size(), matchingDevices("gpu").size());
    std::vector<cl::Device> own;
    own.reserve(placement.devices.size());
    for (const std::size_t device : placement.devices) own.push_back(named[device]);
    team = std::make_unique<sharing::HostTeam>(own, memoryBytes, placement.processes);
  });
  return team;
}

}  // namespace kgen::netlib
