#include "command/output.hpp"
#include "command/subject.hpp"
#include "harness/calls.hpp"
#include "kernels/generate.hpp"
#include "model/integers.hpp"

namespace kgen {
namespace {

constexpr std::size_t runnersUp = 4;
constexpr std::size_t launchesShown = 8;

void printRow(std::string_view label, const std::string& text) { show("  {:<12}{}\n", label, text); }

void printBound(const Device& device, Type type, const Strategy& strategy, double flops, double bytes) {
  const double clocks = 1e6 * device.clockMegahertz * device.units;
  const double flopsPerSecond = clocks * fmaPerClock(device, type, strategy) * (isComplex(type) ? 8 : 2);
  const double bytesPerSecond = clocks * device.memoryBytesPerClock;
  const Roofline bound = roofline(flops, bytes, flopsPerSecond, bytesPerSecond);
  printRow("intensity",
           formatted("{:.3g} flops a byte; {:.0f} GFLOP/s and {:.0f} GB/s balance at {:.3g}, so it is {}-bound",
                     bound.intensity, flopsPerSecond / 1e9, bytesPerSecond / 1e9, bound.balance,
                     bound.isMemoryBound() ? "memory" : "compute"));
}

void printChoice(const Subject& subject, const Product& product, const std::vector<Choice>& ranking, bool forced) {
  const Device& device = subject.device();
  const Type type = product.a.view.type;
  const auto [m, n, k, batch] = product.sizes;
  const auto& [strategy, block, cost] = ranking.front();
  const Strategy* const tuned = subject.tuning().find(product);
  printRow("product", formatted("{}x{}x{}{}", m, n, k, batch == 1 ? "" : formatted(", {} times", batch)));
  for (std::size_t i = 0; i < std::min(ranking.size(), 1 + runnersUp); ++i) {
    const char* const how = forced ? "forced" : tuned != nullptr && *tuned == strategy ? "tuned" : "chosen";
    printRow(i == 0   ? how
             : i == 1 ? "runners-up"
                      : "",
             formatted("{:<48}{:>10.1f} us by the model", toString(ranking[i].strategy),
                       ranking[i].estimate.nanoseconds / 1000));
  }
  const Resources resources = estimateResources(device, type, strategy);
  printRow("a group", formatted("{} work-items with about {} registers each; {} bytes of local memory; {} merge steps",
                                resources.groupItems, resources.registers, resources.localBytes,
                                strategy.split == 1 ? 0 : ceilDiv(strategy.subgroups(), resources.subgroupsPerMerge)));
  const Occupancy occupancy = occupancyOf(device, resources);
  printRow("occupancy", formatted("{:.0f}%, limited by {}; each of {} units holds {} at a time", 100 * occupancy.share,
                                  occupancy.limit, device.units, occupancy.groups));
  const double untiled = 2.0 * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k) *
                         static_cast<double>(batch) * bytesOf(type);
  printRow("traffic", formatted("{:.4g} MB; with no tiling it would be {:.4g} MB, {:.1f} times as much",
                                cost.trafficBytes / 1e6, untiled / 1e6, untiled / cost.trafficBytes));
}

}  // namespace

int explain(const DumpOptions& options) {
  const Subject subject(options);
  for (const Call& call : callsOf(options)) {
    // A blocked routine has many products. The one that takes longest speaks for them.
    Product longest;
    std::vector<Choice> ranking;
    const Plan plan = subject.plan(call, [&](const Product& product, const std::vector<Choice>& choices) {
      if (!ranking.empty() && choices.front().estimate.nanoseconds <= ranking.front().estimate.nanoseconds) return;
      longest = product;
      ranking = choices;
    });
    show("{} on {}\n", describe(call), subject.device().name);
    if (!ranking.empty()) printChoice(subject, longest, ranking, !options.strategy.empty());
    const auto solve =
        std::ranges::find_if(plan.launches, usesSolver, [](const Launch& each) { return each.spec.generator; });
    if (solve != plan.launches.end())
      printRow("solver",
               formatted("{}, on blocks of up to {} unknowns", toString(solve->strategy), solve->strategy.group.cols));
    if (ranking.empty() && !plan.launches.empty() && !followsStrategy(plan.launches.front().spec.generator))
      printRow("strategy",
               "streaming, which has one shape for each device: " + describeProblem(plan.launches.front().spec));
    const Work work = workOf(call);
    printBound(subject.device(), call.type, ranking.empty() ? Strategy{} : ranking.front().strategy, work.flops,
               work.bytes());
    printRow("launches", formatted("{}, with {} bytes of workspace", plan.launches.size(), plan.workspaceBytes));
    for (const Launch& launch : std::span(plan.launches).first(std::min(plan.launches.size(), launchesShown))) {
      printRow("", describe(generate(subject.device(), launch.spec), launch));
    }
    if (plan.launches.size() > launchesShown) printRow("", "...");
  }
  return 0;
}

}  // namespace kgen
