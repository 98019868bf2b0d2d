#include "harness/devices.hpp"

#include <algorithm>

#include "runtime/device_query.hpp"

namespace kgen {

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

cl::Device findDevice(const std::string& text) {
  const bool numbered = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  const std::vector<cl::Device> devices = allDevices();
  cl::Device best;
  double bestRate = 0;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const Device facts = queryDevice(devices[i]);
    bool matches = numbered ? text == std::to_string(i) : driverIdentity(devices[i]).find(text) != std::string::npos;
    if (text == "cpu" || text == "gpu") matches = facts.cpu == (text == "cpu");
    const double rate = 1.0 * facts.units * facts.floatFmaPerClock * facts.clockMegahertz;
    if (matches && rate > bestRate) {
      best = devices[i];
      bestRate = rate;
    }
  }
  if (bestRate == 0) throw std::runtime_error("no OpenCL device matches '" + text + "'; `kgen devices` lists them");
  return best;
}

}  // namespace kgen
