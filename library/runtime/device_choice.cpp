#include "runtime/device_choice.hpp"

#include <algorithm>
#include <sstream>

#include "model/text.hpp"
#include "runtime/device_query.hpp"

namespace kgen {

namespace {

bool isEmulator(const cl::Device& device) { return lowerCase(device.getInfo<CL_DEVICE_NAME>()).contains("emulat"); }

bool isUsedUnasked(const cl::Device& device) { return !isEmulator(device) && unmetNeeds(device).empty(); }

}  // namespace

std::vector<cl::Device> allDevices() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) {
    throw std::runtime_error("no OpenCL driver is installed; install your GPU's, or pocl-opencl-icd for the CPU");
  }
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

std::vector<cl::Device> matchingDevices(const std::string& text) {
  std::vector<cl::Device> matching;
  std::size_t number = 0;
  for (const cl::Device& device : allDevices()) {
    const auto matches = [&](const std::string& part) {
      if (part == "cpu" || part == "gpu") return isUsedUnasked(device) && isHostProcessor(device) == (part == "cpu");
      if (part.find_first_not_of("0123456789") == std::string::npos) return part == std::to_string(number);
      return lowerCase(driverIdentity(device)).contains(part);
    };
    bool named = text.empty() && isUsedUnasked(device);
    std::istringstream parts(lowerCase(text));
    for (std::string part; !named && std::getline(parts, part, ',');) named = matches(part);
    if (named) matching.push_back(device);
    ++number;
  }
  return matching;
}

cl::Device findDevice(const std::string& text) {
  const std::vector<cl::Device> devices = matchingDevices(text);
  if (devices.empty()) throw std::runtime_error("no OpenCL device matches '" + text + "'; `kgen devices` lists them");
  return *std::ranges::max_element(devices, {}, [](const cl::Device& device) {
    const Device facts = queryDevice(device);
    const bool imitates = isEmulator(device) || facts.cpu != isHostProcessor(device);
    return std::pair(!imitates, 1.0 * facts.units * facts.floatFmaPerClock * facts.clockMegahertz);
  });
}

}  // namespace kgen
