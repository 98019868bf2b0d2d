#include "harness/contender.hpp"
#include "runtime/device_query.hpp"
#include "sharing/host_team.hpp"
#include "sharing/queue_team.hpp"

namespace kgen {
namespace {

class HostTeamContender : public Contender {
 public:
  HostTeamContender(const HostProblem& problem, std::span<const cl::Device> devices,
                    std::optional<std::size_t> memoryBytes, bool multiplies)
      : copy_(problem), team_(devices, memoryBytes) {
    team_.multiplies = multiplies;
  }

  void run() override { team_.run(copy_.call, {}); }
  HostArray operand(std::size_t slot) override { return copy_.array(slot); }

 private:
  HostCopy copy_;
  sharing::HostTeam team_;
};

std::vector<sharing::Team::Owner> ownersOf(std::span<const Compute> computes, std::optional<std::size_t> memoryBytes) {
  std::vector<sharing::Team::Owner> owners;
  for (const auto& [device, context, queue] : computes) {
    const Device description = queryDevice(device);
    owners.push_back({std::make_shared<Executor>(context, device, description, DiskCache::fromEnvironment()), queue,
                      true, memoryBytes.value_or(sharing::QueueTeam::memoryOf(description))});
  }
  return owners;
}

class QueueTeamContender : public Contender {
 public:
  QueueTeamContender(const HostProblem& problem, std::span<const Compute> computes,
                     std::optional<std::size_t> memoryBytes, bool multiplies)
      : queue_(computes.front().queue),
        problem_(problem, computes.front().context),
        team_(ownersOf(computes, memoryBytes)) {
    team_.multiplies = multiplies;
  }

  void run() override {
    cl::Event start;
    queue_.enqueueMarkerWithWaitList(nullptr, &start);
    queue_.flush();
    const cl::Event done = team_.run(problem_.call, {}, {&start(), 1}, true);
    if (done() == nullptr) throw std::runtime_error("the devices have too little memory to share the call");
    done.wait();
  }

  HostArray operand(std::size_t slot) override { return problem_.download(queue_, slot); }

 private:
  cl::CommandQueue queue_;
  DeviceProblem problem_;
  sharing::QueueTeam team_;
};

}  // namespace

std::unique_ptr<Contender> hostTeamContender(const HostProblem& problem, std::span<const cl::Device> devices,
                                             std::optional<std::size_t> memoryBytes, bool multiplies) {
  return std::make_unique<HostTeamContender>(problem, devices, memoryBytes, multiplies);
}

std::unique_ptr<Contender> queueTeamContender(const HostProblem& problem, std::span<const Compute> computes,
                                              std::optional<std::size_t> memoryBytes, bool multiplies) {
  return std::make_unique<QueueTeamContender>(problem, computes, memoryBytes, multiplies);
}

}  // namespace kgen
