#include "harness/devices.hpp"

namespace kgen {

std::vector<Compute> severalDevices(const std::string& text, std::size_t count) {
  cl::Device fastest = findDevice(text);
  std::vector<cl::Device> devices{fastest};
  for (const cl::Device& device : matchingDevices(text)) {
    if (device != fastest && device.getInfo<CL_DEVICE_PLATFORM>() == fastest.getInfo<CL_DEVICE_PLATFORM>())
      devices.push_back(device);
  }
  if (devices.size() < count) {
    if (fastest.getInfo<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>() < count)
      throw std::runtime_error("there are not so many devices, and the fastest cannot be divided into so many");
    const auto units =
        static_cast<cl_device_partition_property>(fastest.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() / count);
    fastest.createSubDevices(std::array<cl_device_partition_property, 3>{CL_DEVICE_PARTITION_EQUALLY, units, 0}.data(),
                             &devices);
  }
  devices.resize(count);
  const cl::Context context(devices);
  std::vector<Compute> computes;
  computes.reserve(count);
  for (const cl::Device& device : devices) computes.emplace_back(device, context);
  return computes;
}

}  // namespace kgen
