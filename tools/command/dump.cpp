#include <fmt/format.h>

#include <algorithm>

#include "command/commands.hpp"
#include "harness/devices.hpp"
#include "kernels/generate.hpp"
#include "planning/routines.hpp"
#include "runtime/device_query.hpp"

namespace kgen {

int dump(const DumpOptions& options) {
  const Catalog catalog(options.profile.empty() ? queryDevice(findDevice(options.device)) : profile(options.profile));
  const Device& device = catalog.device();
  PlanOptions planOptions{.engines = !options.fma};
  if (!options.strategy.empty()) planOptions.strategy = parseStrategy(options.strategy);

  std::vector<KernelSpec> specs;
  std::vector<Kernel> kernels;
  std::string heading = fmt::format("// Device: {}\n", device.name);
  for (Call call : callsOf(options)) {
    if (isDouble(call.type) && !device.doubles) throw std::invalid_argument(device.name + " has no double precision");
    // A list's offsets matter only for their alignment, which the stride shows.
    std::array<std::vector<std::size_t>, 3> lists;
    for (std::size_t i = 0; i < lists.size() && call.batching == Batching::listed; ++i) {
      lists[i].assign(call.batch, call.operands[i].stride);
      call.operands[i].offsets = lists[i].data();
    }
    Planner planner(catalog, planOptions);
    plan(planner, call);
    const Plan launches = planner.takePlan();
    heading += fmt::format("// {}, with {} bytes of workspace:\n", describe(call), launches.workspaceBytes);
    for (const Launch& launch : launches.launches) {
      const auto index = static_cast<std::size_t>(std::ranges::find(specs, launch.spec) - specs.begin());
      if (index == specs.size()) {
        specs.push_back(launch.spec);
        kernels.push_back(generate(device, launch.spec));
      }
      const Kernel& kernel = kernels[index];
      heading +=
          fmt::format("//   {}: m {}, n {}, k {}; {} groups of {}x1x1\n", kernel.name, launch.sizes.m, launch.sizes.n,
                      launch.sizes.k, fmt::join(kernel.groupCounts(launch.sizes), "x"), kernel.groupItems);
    }
  }
  fmt::print("{}\n{}", heading, sourceOf(kernels));
  return 0;
}

}  // namespace kgen
