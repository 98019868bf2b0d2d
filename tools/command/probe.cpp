#include "command/commands.hpp"
#include "command/output.hpp"
#include "harness/limits.hpp"

namespace kgen {

int probe(const std::string& device) {
  const Compute compute(findDevice(device));
  show("{}\n", compute.device.getInfo<CL_DEVICE_NAME>());
  const Limits limits = Prober(compute).measureLimits([](const std::string& what, double rate) {
    show("  {:<52} {:>10.1f}\n", what, rate / 1e9);
    std::fflush(stdout);
  });
  show("Memory: read {:.1f}, copy {:.1f}, update {:.1f} GB/s. An empty launch and its finish: {:.1f} us.\n",
       limits.streams[0].bytes / 1e9, limits.streams[1].bytes / 1e9, limits.streams[2].bytes / 1e9,
       limits.launchSeconds * 1e6);
  show("{}\n", storedLimits(compute.device)
                   ? "`kgen bench` now shows each result as a share of its limit."
                   : "The kernel cache cannot be written, so `kgen bench` will not know these.");
  return 0;
}

}  // namespace kgen
