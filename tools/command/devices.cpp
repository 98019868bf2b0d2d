#include "harness/devices.hpp"

#include "command/commands.hpp"
#include "command/output.hpp"
#include "runtime/device_query.hpp"
#include "runtime/system.hpp"

namespace kgen {

int listDevices() {
  const std::vector<cl::Device> devices = allDevices();
  const std::string asked = system::environment("KGEN_DEVICE");
  const bool anyMatches = !matchingDevices(asked).empty();
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (const std::string needs = unmetNeeds(devices[i]); !needs.empty()) {
      show("{}: {}\n   cannot be used, since it lacks {}\n", i, devices[i].getInfo<CL_DEVICE_NAME>(), needs);
      continue;
    }
    const Device device = queryDevice(devices[i]);
    show("{}: {}{}\n", i, device.name, anyMatches && devices[i] == findDevice(asked) ? " (default)" : "");
    show("   {}, driver {}\n", cl::Platform(devices[i].getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
         devices[i].getInfo<CL_DRIVER_VERSION>());
    show("   {}, {} units at {} MHz, {} MiB, {} KiB local, {}{}\n",
         device.cpu                    ? formatted("CPU with {}-bit vectors", 8 * device.vectorBytes)
         : isHostProcessor(devices[i]) ? "CPU that is run as a GPU"
                                       : "GPU",
         device.units, device.clockMegahertz, device.memoryBytes >> 20, device.localBytes >> 10,
         device.doubles ? "fp64" : "no fp64", device.engines.empty() ? "" : ", matrix engines");
  }
  show("Profiles for `kgen dump --profile`:");
  for (const DeviceFacts& facts : deviceProfiles()) show(" {}", facts.name);
  show("\n");
  if (!anyMatches && !asked.empty())
    throw std::runtime_error("KGEN_DEVICE is '" + asked + "', which matches none of these");
  return 0;
}

}  // namespace kgen
