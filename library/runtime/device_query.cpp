#include "runtime/device_query.hpp"

#include <algorithm>

#include "model/text.hpp"
#include "runtime/system.hpp"

namespace kgen {
namespace {

Vendor vendorOf(cl_uint pciId) {
  switch (pciId) {
    case 0x10de:
      return Vendor::nvidia;
    case 0x1002:
    case 0x1022:
      return Vendor::amd;
    case 0x8086:
      return Vendor::intel;
    case 0x13b5:
      return Vendor::arm;
    case 0x5143:
      return Vendor::qualcomm;
    default:
      return Vendor::other;
  }
}

int asInt(std::uint64_t value) { return static_cast<int>(std::clamp<std::uint64_t>(value, 1, 1U << 30U)); }

}  // namespace

bool isHostProcessor(const cl::Device& device) {
  return (device.getInfo<CL_DEVICE_TYPE>() & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
}

std::string unmetNeeds(const cl::Device& device) {
  if (!device.getInfo<CL_DEVICE_PROFILE>().starts_with("EMBEDDED")) return "";
  std::vector<std::string> needs;
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) needs.emplace_back("a compiler");
  if (!device.getInfo<CL_DEVICE_EXTENSIONS>().contains("cles_khr_int64"))
    needs.emplace_back("64-bit integers (cles_khr_int64)");
  const cl_device_fp_config floats = device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
  if ((floats & CL_FP_ROUND_TO_NEAREST) == 0) needs.emplace_back("rounding to nearest");
  if ((floats & CL_FP_INF_NAN) == 0) needs.emplace_back("infinities and NaNs");
  return joined(needs, ", ");
}

Device queryDevice(const cl::Device& device) {
  if (const std::string needs = unmetNeeds(device); !needs.empty()) {
    throw Error(CL_INVALID_DEVICE,
                formatted("{} has OpenCL's embedded profile, and lacks {}", device.getInfo<CL_DEVICE_NAME>(), needs));
  }
  DeviceFacts facts{.name = device.getInfo<CL_DEVICE_NAME>(),
                    .cpu = isHostProcessor(device),
                    .vendor = vendorOf(device.getInfo<CL_DEVICE_VENDOR_ID>()),
                    .units = asInt(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                    .clockMegahertz = std::max(300, asInt(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>())),
                    .vectorBytes = 4 * asInt(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>()),
                    .maxGroupItems = asInt(std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                                    device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front())),
                    .localBytes = asInt(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
                    .memoryBytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
                    .maxBufferBytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
                    .doubles = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
                    .fusedMultiplyAdd = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_FMA) != 0};
#ifdef __aarch64__
  // An OpenCL CPU device is the host's own processor. Each has NEON, though Debian's PoCL reports no vectors.
  if (facts.cpu) {
    facts.vendor = Vendor::arm;
    facts.vectorBytes = std::max(facts.vectorBytes, 16);
  }
#endif
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  facts.integerDot = extensions.contains("cl_khr_integer_dot_product") && !isHostProcessor(device);
  if (extensions.contains("cl_intel_subgroup_matrix_multiply_accumulate")) {
    std::vector<std::size_t> sizes;
    device.getInfo(CL_DEVICE_SUB_GROUP_SIZES_INTEL, &sizes);
    if (!sizes.empty()) facts.matrixLanes = asInt(std::ranges::min(sizes));
  }
  if (extensions.contains("cl_nv_compiler_options")) {
    facts.computeCapability = static_cast<int>(10 * device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                                               device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
  }
  facts.stackBytes = asInt(system::threadStackBytes());
  // Mesa's software device runs items side by side as a GPU does, and ends each one's loops after 65,535 turns in all.
  if (facts.name.contains("llvmpipe")) {
    facts.cpu = false;
    facts.mostTurns = 1 << 15;
  }
  const std::string platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>();
#ifdef __x86_64__
  // PoCL may name an older processor than it runs on. The instructions need vectors of 64 bytes from its compiler.
  if (facts.cpu && platform == "Portable Computing Language" && facts.vectorBytes == 64) {
    facts.x86 = {__builtin_cpu_supports("avx512vnni") != 0, __builtin_cpu_supports("avx512bf16") != 0,
                 __builtin_cpu_supports("amx-int8") != 0 && __builtin_cpu_supports("amx-bf16") != 0};
  }
#endif
  facts.exactDivision =
      facts.cpu && (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  if (facts.exactDivision) facts.buildOptions = "-cl-fp32-correctly-rounded-divide-sqrt";
  // Its compiler otherwise addresses buffers with 32 bits.
  if ((device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0 && platform.contains("Intel") &&
      facts.memoryBytes >> 32U != 0)
    facts.buildOptions = "-cl-intel-greater-than-4GB-buffer-required";
  return Device(facts);
}

std::string driverIdentity(const cl::Device& device) {
  return formatted(
      "{}\n{}\n{}\n{}\n", cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_VERSION>(),
      device.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DRIVER_VERSION>());
}

}  // namespace kgen
