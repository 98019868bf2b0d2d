#include "command/entries.hpp"

#include "harness/platform.hpp"
#include "model/text.hpp"
#include "runtime/device_query.hpp"

namespace kgen {
namespace {

using enum Entry::Kind;

void enterStreamed(std::vector<Entry>& entries, const BenchOptions& options, const HostProblem& problem,
                   const Compute& only) {
  const std::vector<cl::Device> devices = allDevices();
  setVariable("KGEN_DEVICE", std::to_string(std::ranges::find(devices, only.device) - devices.begin()));
  setVariable("KGEN_OFFLOAD", "always");
  entries.push_back({"kgen", ours, netlibContender(problem)});
  if (!entries.back().contender) throw std::runtime_error("libkgenblas_netlib.so is missing, or lacks this routine");
  for (const std::size_t mebibytes : options.mebibytes) {
    entries.push_back(
        {formatted("{} MiB", mebibytes), ours, hostTeamContender(problem, {&only.device, 1}, mebibytes << 20U)});
  }
  entries.push_back({"compute", compute, kgenContender(problem, only)});
  entries.push_back({"transfer", transfer, hostTeamContender(problem, {&only.device, 1}, std::nullopt, false)});
}

void enterShared(std::vector<Entry>& entries, const HostProblem& problem, std::span<const Compute> computes) {
  entries.push_back({"kgen", ours, kgenContender(problem, computes.front(), "", computes.subspan(1))});
  for (const Compute& each : computes)
    entries.push_back({formatted("queue {}", &each - computes.data()), compute, kgenContender(problem, each)});
  entries.push_back({"transfer", transfer, queueTeamContender(problem, computes, std::nullopt, false)});
}

}  // namespace

std::vector<Entry> enterContenders(const BenchOptions& options, const HostProblem& problem,
                                   std::span<const Compute> computes) {
  const Compute& first = computes.front();
  const bool alone = !options.host && computes.size() == 1;
  if (!alone && (problem.call.level() != 3 || problem.call.batching != Batching::none))
    throw std::invalid_argument("--host and --queues are for level 3, without batches");
  std::vector<Entry> entries;
  if (alone)
    entries.push_back(
        {"kgen", ours, options.api == "clblast" ? dropInContender(problem, first) : kgenContender(problem, first)});
  if (options.host) enterStreamed(entries, options, problem, first);
  if (computes.size() > 1) enterShared(entries, problem, computes);
  for (const std::string& strategy : options.strategies)
    entries.push_back({strategy, ours, kgenContender(problem, first, strategy)});
  const Device device = queryDevice(first.device);
  if (options.withoutFp64Engine) {
    Device without = device;
    std::erase_if(without.engines, [](const EngineUnit& unit) { return isDouble(unit.instruction.input); });
    entries.push_back({"no fp64", ours, describedContender(problem, first, without)});
  }
  const auto enter = [&](const char* name, bool byDefault, const auto& make) {
    if (options.peers.empty() ? !byDefault : !std::ranges::contains(options.peers, name)) return;
    std::unique_ptr<Contender> contender = make();
    if (contender || !options.peers.empty()) entries.push_back({name, peer, std::move(contender)});
  };
  enter("openblas", device.cpu || options.host, [&] { return openblasContender(problem); });
  // MKL is slow on other makers' processors.
  enter("mkl", device.cpu && device.vendor == Vendor::intel, [&] { return mklContender(problem); });
  enter("onednn", device.cpu && isNarrow(problem.call.type), [&] { return onednnContender(problem); });
  enter("cublas", alone && device.computeCapability != 0, [&] { return cublasContender(problem); });
  enter("clblast", alone, [&] { return clblastContender(problem, first); });
  return entries;
}

}  // namespace kgen
