#include "model/device.hpp"

#include <algorithm>

#include "model/scheme.hpp"
#include "model/text.hpp"
#include "model/view.hpp"

namespace kgen {
namespace {

constexpr std::int64_t gibibyte = std::int64_t{1} << 30;

}  // namespace

Device::Device(const DeviceFacts& facts) : DeviceFacts(facts), DeviceFamily(familyOf(facts)) {}

const EngineUnit* Device::unitFor(Type type, const Strategy& strategy) const {
  if (!strategy.usesEngine()) return nullptr;
  for (const EngineUnit& unit : engines) {
    if (unit.instruction.input == schemeOf(type, strategy).plane && unit.instruction.engine == nameOf(strategy.engine))
      return &unit;
  }
  return nullptr;
}

std::span<const DeviceFacts> deviceProfiles() {
  static const std::vector<DeviceFacts> profiles{
      {"avx512", true, Vendor::intel, 16, 2500, 64, 4096, 2048 * kibibyte},
      {.name = "amx",
       .cpu = true,
       .vendor = Vendor::intel,
       .units = 16,
       .clockMegahertz = 2500,
       .vectorBytes = 64,
       .maxGroupItems = 4096,
       .localBytes = 2048 * kibibyte,
       .memoryBytes = 64 * gibibyte,
       .x86 = {true, true, true}},
      {"avx2", true, Vendor::amd, 8, 3000, 32, 4096, 512 * kibibyte},
      {"neon", true, Vendor::arm, 8, 2500, 16, 4096, 1024 * kibibyte},
      {"h100", false, Vendor::nvidia, 132, 1980, 4, 1024, 48 * kibibyte, 80 * gibibyte, 20 * gibibyte, true, true, 90},
      {"a100", false, Vendor::nvidia, 108, 1410, 4, 1024, 48 * kibibyte, 40 * gibibyte, 10 * gibibyte, true, true, 80},
      {"ada", false, Vendor::nvidia, 128, 2520, 4, 1024, 48 * kibibyte, 24 * gibibyte, 6 * gibibyte, true, true, 89},
      {"turing", false, Vendor::nvidia, 68, 1545, 4, 1024, 48 * kibibyte, 11 * gibibyte, 2 * gibibyte, true, true, 75},
      {"v100", false, Vendor::nvidia, 80, 1530, 4, 1024, 48 * kibibyte, 16 * gibibyte, 4 * gibibyte, true, true, 70},
      {"amd", false, Vendor::amd, 60, 1800, 4, 256, 64 * kibibyte},
      {"gfx1030", false, Vendor::amd, 40, 2250, 4, 256, 64 * kibibyte, 16 * gibibyte, 13 * gibibyte},
      {"gfx1100", false, Vendor::amd, 48, 2300, 4, 256, 64 * kibibyte, 24 * gibibyte, 20 * gibibyte},
      {"gfx1201", false, Vendor::amd, 32, 2400, 4, 256, 64 * kibibyte, 16 * gibibyte, 13 * gibibyte},
      {"gfx90a", false, Vendor::amd, 104, 1700, 4, 256, 64 * kibibyte, 64 * gibibyte, 54 * gibibyte},
      {"gfx942", false, Vendor::amd, 304, 2100, 4, 256, 64 * kibibyte, 192 * gibibyte, 160 * gibibyte},
      {"dg2", false, Vendor::intel, 512, 2100, 4, 1024, 64 * kibibyte, 16 * gibibyte, 4 * gibibyte, false, true, 0, 8},
      {"xe2", false, Vendor::intel, 160, 2670, 4, 1024, 128 * kibibyte, 12 * gibibyte, 4 * gibibyte, true, true, 0, 16},
      {"intel", false, Vendor::intel, 32, 1450, 4, 512, 64 * kibibyte, 16 * gibibyte, 4 * gibibyte, true, true, 0, 0,
       true},
      {"mali", false, Vendor::arm, 10, 850, 16, 512, 32 * kibibyte, 4 * gibibyte, gibibyte, false},
      {"adreno", false, Vendor::qualcomm, 6, 700, 4, 1024, 32 * kibibyte, 4 * gibibyte, gibibyte, false, false},
      {"small", false, Vendor::other, 2, 500, 4, 64, 16 * kibibyte, gibibyte, gibibyte / 4},
  };
  return profiles;
}

Device profile(std::string_view name) {
  std::string known;
  for (const DeviceFacts& facts : deviceProfiles()) {
    if (facts.name == lowerCase(name)) return Device(facts);
    known += ' ' + facts.name;
  }
  throw std::invalid_argument("no profile is named '" + std::string(name) + "'; the profiles are:" + known);
}

int widestAccess(const Device& device, Type type) {
  return (device.cpu ? std::clamp(device.vectorBytes, alignedBytes, 64) : alignedBytes) / bytesOf(computedAs(type));
}

}  // namespace kgen
