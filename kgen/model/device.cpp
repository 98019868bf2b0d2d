#include "model/device.hpp"

#include <algorithm>

#include "model/scheme.hpp"
#include "model/text.hpp"
#include "model/view.hpp"
#include "vendors/ptx.hpp"

namespace kgen {
namespace {

constexpr int kibibyte = 1024;
constexpr std::int64_t gibibyte = std::int64_t{1} << 30;

DeviceFamily cpuFamily(const DeviceFacts& facts) {
  // AVX-512 and NEON have 32 vector registers; SSE and AVX2 have 16.
  const int registers = facts.vectorBytes >= 64 || facts.vendor == Vendor::arm ? 32 : 16;
  // PoCL reports a core's private cache as its local memory. Other drivers report less than any such cache.
  const int smallestCache = (facts.vectorBytes >= 64 ? 1024 : 256) * kibibyte;
  return {.registerBytes = facts.vectorBytes,
          .itemRegisters = registers,
          .laneRegisters = registers,
          .registerOverhead = 0,
          .unitLanes = 1,
          .unitItems = 1,
          .unitGroups = 1,
          .floatFmaPerClock = facts.vectorBytes / 2,
          .doubleFmaPerClock = facts.vectorBytes / 4,
          .memoryBytesPerClock = 6,
          .launchNanoseconds = 8000,
          .cacheBytes = std::clamp(facts.localBytes, smallestCache, 2048 * kibibyte)};
}

DeviceFamily nvidiaFamily(int capability) {
  DeviceFamily family{.itemRegisters = 255,
                      .laneRegisters = 512,
                      .registerOverhead = 32,
                      .unitLanes = 128,
                      .floatFmaPerClock = 128,
                      .doubleFmaPerClock = 2,
                      .memoryBytesPerClock = 11,
                      .launchNanoseconds = 5500,
                      .groupsMayWait = capability >= 70,
                      .streamItems = 256};
  if (capability == 80) {
    family.floatFmaPerClock = 64;
    family.doubleFmaPerClock = 32;
    family.engineLocalBytes = 163 * kibibyte;
    family.engines = {{ptx::mmaF64Small, 64}, {ptx::mmaF16, 1024}, {ptx::mmaBf16, 1024}, {ptx::mmaI8, 2048}};
  } else if (capability == 90 || capability == 100) {
    family.doubleFmaPerClock = 64;
    family.engineLocalBytes = 227 * kibibyte;
    family.engines = {
        {ptx::mmaF64, capability == 90 ? 128 : 64}, {ptx::mmaF16, 1200}, {ptx::mmaBf16, 1200}, {ptx::mmaI8, 2400}};
    if (capability == 90)
      family.engines.insert(family.engines.end(),
                            {{ptx::wgmmaF16, 1800}, {ptx::wgmmaBf16, 1800}, {ptx::wgmmaI8, 3600}});
  } else if (capability > 80) {
    // GeForce rates: too low to pay for slicing floats, and no fast fp64.
    family.engineLocalBytes = 99 * kibibyte;
    family.engines = {{ptx::mmaF16, 256}, {ptx::mmaBf16, 256}, {ptx::mmaI8, 1024}};
  } else if (capability == 61 || capability == 75) {
    family.engineLocalBytes = 48 * kibibyte;
    family.engines = {{ptx::dp4a, 128}};
  }
  family.unitLocalBytes = std::max(96 * kibibyte, family.engineLocalBytes + kibibyte);
  return family;
}

DeviceFamily amdFamily(const DeviceFacts& facts) {
  DeviceFamily family{.itemRegisters = 128, .laneRegisters = 512, .registerOverhead = 24, .streamItems = 256};
  // Radeons from RDNA 2 on have slow doubles, and a dot product of bytes at the rate of an FMA.
  if (facts.name.contains("gfx103") || facts.name.contains("gfx11") || facts.name.contains("gfx12")) {
    family.engineLocalBytes = facts.localBytes;
    family.engines = {{portableDot, 256}};
  }
  return family;
}

DeviceFamily familyOf(const DeviceFacts& facts) {
  if (facts.cpu) return cpuFamily(facts);
  switch (facts.vendor) {
    case Vendor::nvidia:
      return nvidiaFamily(facts.computeCapability);
    case Vendor::amd:
      return amdFamily(facts);
    case Vendor::intel:  // A unit is one vector engine.
      return {.itemRegisters = 128,
              .laneRegisters = 896,
              .unitLanes = 8,
              .unitItems = 128,
              .floatFmaPerClock = 8,
              .doubleFmaPerClock = 2,
              .memoryBytesPerClock = 1};
    default:
      return {};
  }
}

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
      {"avx2", true, Vendor::amd, 8, 3000, 32, 4096, 512 * kibibyte},
      {"neon", true, Vendor::arm, 8, 2500, 16, 4096, 1024 * kibibyte},
      {"h100", false, Vendor::nvidia, 132, 1980, 4, 1024, 48 * kibibyte, 80 * gibibyte, 20 * gibibyte, true, true, 90},
      {"a100", false, Vendor::nvidia, 108, 1410, 4, 1024, 48 * kibibyte, 40 * gibibyte, 10 * gibibyte, true, true, 80},
      {"ada", false, Vendor::nvidia, 128, 2520, 4, 1024, 48 * kibibyte, 24 * gibibyte, 6 * gibibyte, true, true, 89},
      {"amd", false, Vendor::amd, 60, 1800, 4, 256, 64 * kibibyte},
      {"gfx1100", false, Vendor::amd, 96, 2300, 4, 256, 64 * kibibyte, 24 * gibibyte, 20 * gibibyte},
      {"intel", false, Vendor::intel, 512, 2100, 4, 1024, 64 * kibibyte, 16 * gibibyte, 4 * gibibyte, false},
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
