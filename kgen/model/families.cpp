// What drivers do not report, from the vendors' architecture guides and datasheets.

#include "model/device.hpp"
#include "vendors/amd.hpp"
#include "vendors/intel.hpp"
#include "vendors/ptx.hpp"
#include "vendors/x86.hpp"

namespace kgen {
namespace {

DeviceFamily cpuFamily(const DeviceFacts& facts) {
  // AVX-512 and NEON have 32 vector registers; SSE and AVX2 have 16.
  const int registers = facts.vectorBytes >= 64 || facts.vendor == Vendor::arm ? 32 : 16;
  // PoCL reports a core's private cache as its local memory. Other drivers report less than any such cache.
  const int smallestCache = (facts.vectorBytes >= 64 ? 1024 : 256) * kibibyte;
  DeviceFamily family{.registerBytes = facts.vectorBytes,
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
                      // Two threads may share a larger one, and OpenCL does not tell.
                      .cacheBytes = std::clamp(facts.localBytes, smallestCache, 1024 * kibibyte),
                      .nearCacheBytes = 28 * kibibyte,
                      .weights = {.extraBytes = 1.29, .dotsSteps = 1.47, .dotsSum = 7.64}};
  // Intel's cores take as long for a product of bfloat16 pairs as for two FMAs, or longer.
  if (facts.x86.bf16) family.engines.push_back({x86::vectorBf16, facts.vendor == Vendor::amd ? 64 : 16});
  if (facts.x86.vnni) family.engines.push_back({x86::vectorI8, 96});
  // This takes the caches to feed AMX at about half of its peak.
  if (facts.x86.amx) family.engines.insert(family.engines.end(), {{x86::amxBf16, 224}, {x86::amxI8, 448}});

  return family;
}

DeviceFamily nvidiaFamily(int capability) {
  const auto isAmong = [&](std::initializer_list<int> list) { return std::ranges::contains(list, capability); };
  const bool isDataCentre = isAmong({60, 70, 80, 90, 100});
  const int floats = isAmong({60, 70, 75, 80}) ? 64 : 128;
  DeviceFamily family{.itemRegisters = 255,
                      .laneRegisters = 512,
                      .registerOverhead = 32,
                      .unitLanes = 128,
                      .unitLocalBytes = (isAmong({60, 75})                  ? 64
                                         : capability == 80                 ? 164
                                         : capability >= 90 && isDataCentre ? 228
                                                                            : 96) *
                                        kibibyte,
                      .floatFmaPerClock = floats,
                      .doubleFmaPerClock = isDataCentre      ? floats / 2
                                           : capability < 70 ? 4
                                                             : 2,
                      .memoryBytesPerClock = 11,
                      .launchNanoseconds = 5500,
                      // Only for sm_90 does the assembler accept more than the driver reports.
                      .engineLocalBytes = (capability == 90 ? 227 : 48) * kibibyte,
                      .groupsMayWait = capability >= 70,
                      .streamItems = 256,
                      .enginesAreMeasured = capability == 90,
                      .countArrival = capability >= 70 ? ptx::countArrival : nullptr};
  if (capability == 90)
    family.weights = {.extraBytes = 1.02,
                      .dotsSteps = 1.5,
                      .fallback = 0.594,
                      .judge = 4.2,
                      .step = 630,
                      .ends = 1370,
                      .merge = 291,
                      .store = 0.647,
                      .overlap = 0.265,
                      .tensorMaps = 7500,
                      .fmaFeed = 18.2,
                      .engineFeed = 8.13,
                      .asynchronousFeed = 57.5,
                      .asynchronousPlanesFeed = 41.7};
  if (capability == 80) {
    family.engines = {{ptx::mmaF64Small, 64}, {ptx::mmaF16, 1024}, {ptx::mmaBf16, 1024}, {ptx::mmaI8, 2048}};
  } else if (capability == 90 || capability == 100) {
    family.engines = {
        {ptx::mmaF64, capability == 90 ? 128 : 64}, {ptx::mmaF16, 1200}, {ptx::mmaBf16, 1200}, {ptx::mmaI8, 2400}};
    if (capability == 90)
      family.engines.insert(family.engines.end(),
                            {{ptx::wgmmaF16, 1800}, {ptx::wgmmaBf16, 1800}, {ptx::wgmmaI8, 3600}});
  } else if (capability > 80) {
    // GeForce rates, which are half those of the same chips in workstations.
    family.engines = {{ptx::mmaF16, 256}, {ptx::mmaBf16, 256}, {ptx::mmaI8, 1024}};
  } else if (capability == 75) {
    family.engines = {{ptx::dp4a, 256}, {ptx::turingF16, 256}, {ptx::turingI8, 1024}};
  } else if (capability == 70) {
    family.engines = {{ptx::voltaF16, 512}};
  } else if (capability == 61) {
    family.engines = {{ptx::dp4a, 512}};
  }
  return family;
}

/// AMD's own drivers name a device by its instruction set. Others have none of Clang's builtins.
DeviceFamily amdFamily(const DeviceFacts& facts) {
  const auto is = [&](std::string_view prefix) { return facts.name.starts_with(prefix); };
  DeviceFamily family{.itemRegisters = 128,
                      .laneRegisters = 1024,
                      .registerOverhead = 24,
                      .engineLocalBytes = facts.localBytes,
                      .streamItems = 256};
  if (is("gfx1")) {
    // On RDNA, drivers count a pair of compute units as one.
    family.unitLanes = family.floatFmaPerClock = 128;
    family.unitLocalBytes = 128 * kibibyte;
    family.doubleFmaPerClock = 8;
    family.engineSums = 64;
    if (is("gfx103")) family.engines = {{amd::dot4, 512}};
    if (is("gfx11")) family.engines = {{amd::rdna3F16, 512}, {amd::rdna3Bf16, 512}, {amd::rdna3I8, 512}};
    if (is("gfx120")) family.engines = {{amd::rdna4F16, 1024}, {amd::rdna4Bf16, 1024}, {amd::rdna4I8, 2048}};
  } else if (is("gfx90a") || is("gfx94") || is("gfx95")) {
    family.itemRegisters = 256;
    family.laneRegisters = 2048;
    family.doubleFmaPerClock = 64;
    family.engines = {{amd::cdnaF64, 128}, {amd::cdnaBf16, 1024}, {amd::cdnaF16, 1024}, {amd::cdna3I8, 2048}};
    // CDNA 2's engine flushes subnormal halves to zero.
    if (is("gfx90a")) family.engines = {{amd::cdnaF64, 128}, {amd::cdnaBf16, 512}, {amd::cdna2I8, 512}};
  } else {
    // On GCN a tile of 64 sums takes 138 registers, with which only one wave would be resident.
    family.itemRegisters = 96;
    if (is("gfx906") || is("gfx908")) family.doubleFmaPerClock = 32;
  }
  return family;
}

/// A unit is one vector engine.
DeviceFamily intelFamily(const DeviceFacts& facts) {
  const int lanes = std::max(facts.matrixLanes, 8);
  const bool isDataCentre = facts.name.contains("GPU Max");
  DeviceFamily family{.itemRegisters = 96,
                      .laneRegisters = 896,
                      .unitLanes = lanes,
                      .unitItems = 128,
                      .floatFmaPerClock = lanes,
                      .doubleFmaPerClock = isDataCentre             ? 16
                                           : facts.matrixLanes == 0 ? 2
                                                                    : 1,
                      .memoryBytesPerClock = 1,
                      .engineLocalBytes = facts.localBytes,
                      .engineSums = 32,
                      .subgroupItems = facts.matrixLanes};
  const int rate = isDataCentre ? 256 : 8 * lanes;
  if (facts.matrixLanes == 8)
    family.engines = {{intel::narrowF16, rate}, {intel::narrowBf16, rate}, {intel::narrowI8, 2 * rate}};
  if (facts.matrixLanes == 16)
    family.engines = {{intel::wideF16, rate}, {intel::wideBf16, rate}, {intel::wideI8, 2 * rate}};
  return family;
}

}  // namespace

DeviceFamily familyOf(const DeviceFacts& facts) {
  if (facts.cpu) return cpuFamily(facts);
  DeviceFamily family = facts.vendor == Vendor::nvidia  ? nvidiaFamily(facts.computeCapability)
                        : facts.vendor == Vendor::amd   ? amdFamily(facts)
                        : facts.vendor == Vendor::intel ? intelFamily(facts)
                                                        : DeviceFamily{};
  if (family.engines.empty() && facts.integerDot && facts.doubles) {
    family.engineLocalBytes = facts.localBytes;
    family.engines = {{extensionDot, 4 * family.floatFmaPerClock}};
  }
  return family;
}

}  // namespace kgen
