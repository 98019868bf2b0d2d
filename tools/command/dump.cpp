#include <algorithm>

#include "command/output.hpp"
#include "command/subject.hpp"
#include "kernels/generate.hpp"

namespace kgen {

int dump(const DumpOptions& options) {
  const Subject subject(options);
  const Device& device = subject.device();
  std::vector<KernelSpec> specs;
  std::vector<Kernel> kernels;
  std::string heading = formatted("// Device: {}\n", device.name);
  for (const Call& call : callsOf(options)) {
    const Plan launches = subject.plan(call);
    heading += formatted("// {}, with {} bytes of workspace:\n", describe(call), launches.workspaceBytes);
    for (const Launch& launch : launches.launches) {
      const auto index = static_cast<std::size_t>(std::ranges::find(specs, launch.spec) - specs.begin());
      if (index == specs.size()) {
        specs.push_back(launch.spec);
        kernels.push_back(generate(device, launch.spec));
      }
      heading += "//   " + describe(kernels[index], launch) + '\n';
    }
  }
  show("{}\n{}", heading, sourceOf(kernels));
  return 0;
}

}  // namespace kgen
