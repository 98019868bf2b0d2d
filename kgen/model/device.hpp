#pragma once

#include <algorithm>
#include <climits>
#include <span>
#include <string>
#include <vector>

#include "model/cost_weights.hpp"
#include "model/instruction.hpp"

namespace kgen {

class Expr;

inline constexpr int kibibyte = 1024;

enum class Vendor : std::uint8_t { other, nvidia, amd, intel, arm, qualcomm };

/// What a driver reports.
struct DeviceFacts {
  std::string name;
  bool cpu = false;
  Vendor vendor = Vendor::other;
  int units = 1;
  int clockMegahertz = 1000;
  int vectorBytes = 16;  ///< The native vector.
  int maxGroupItems = 256;
  int localBytes = 32768;
  std::int64_t memoryBytes = std::int64_t{8} << 30;
  std::int64_t maxBufferBytes = std::int64_t{2} << 30;
  bool doubles = true;
  bool fusedMultiplyAdd = true;
  int computeCapability = 0;  ///< 90 for sm_90. Zero unless the driver is NVIDIA's, which accepts inline PTX.
  int matrixLanes = 0;        ///< The subgroup of Intel's matrix instruction, if the device has it.
  bool integerDot = false;    ///< cl_khr_integer_dot_product.
  int stackBytes = 8 << 20;   ///< Of a driver's thread, on which a CPU keeps private memory.
  /// The turns that planning may give all the loops of one work-item, for a driver that cuts long loops short.
  int mostTurns = INT_MAX;
  std::string buildOptions{};  ///< Those that the driver needs beyond the standard's.
  bool exactDivision = false;  ///< Whether a CPU, given those, rounds the quotient of floats correctly.
  /// What an x86 processor has, if its driver accepts inline assembly.
  struct {
    bool vnni = false;
    bool bf16 = false;
    bool amx = false;
  } x86{};
};

struct EngineUnit {
  Instruction instruction;
  int fmaPerClock;  ///< For one compute unit.
};

/// What OpenCL does not report, from a table of device families. Rates are for one compute unit.
struct DeviceFamily {
  int registerBytes = 4;
  int itemRegisters = 64;     ///< The most that one work-item should use.
  int laneRegisters = 256;    ///< What the items resident on one lane share.
  int registerOverhead = 16;  ///< For addresses and counters.
  int unitLanes = 64;
  int unitItems = 2048;    ///< The most that are resident at a time,
  int unitGroups = 32;     ///< in this many groups,
  int unitLocalBytes = 0;  ///< with this local memory, if it is more than one group may have.
  int floatFmaPerClock = 64;
  int doubleFmaPerClock = 4;
  int memoryBytesPerClock = 8;
  int launchNanoseconds = 5000;  ///< What one more launch adds to a call.
  int cacheBytes = 0;            ///< A CPU core's private cache.
  int nearCacheBytes = 0;        ///< What a kernel can keep in its first level.
  int engineLocalBytes = 0;      ///< Local memory that engine kernels may declare, beyond what the driver reports.
  int engineSums = 128;          ///< The sums that a lane can hold beside an engine's operands.
  bool groupsMayWait = false;    ///< A group that has started keeps running while others wait for it.
  int streamItems = 64;          ///< The group that moves memory fastest.
  int subgroupItems = 0;         ///< If not 0, Intel's compiler is told to run so many items side by side in a product.
  /// If not, their rates are a datasheet's, and each must first beat FMA on the device.
  bool enginesAreMeasured = false;
  /// If a group can read what others wrote in the same launch: writes the count of one among so many arrivals, which
  /// gives those before it. The last sets the counter to zero again, and sees what the others' groups had written.
  Expr (*countArrival)(KgenContext& ctx, const Expr& counter, const Expr& arrivals) = nullptr;
  std::vector<EngineUnit> engines{};
  CostWeights weights{};
};

DeviceFamily familyOf(const DeviceFacts& facts);

/// Plain data: all that the generator and the planner know of a device.
struct Device : DeviceFacts, DeviceFamily {
  explicit Device(const DeviceFacts& facts);

  /// The most private memory that a walking item may declare.
  [[nodiscard]] int privateBytes() const { return std::clamp(stackBytes / 4 * 3 - (16 << 10), 24 << 10, 448 << 10); }

  /// The unit on which the strategy multiplies operands of this type, or null if the device has none.
  [[nodiscard]] const EngineUnit* unitFor(Type type, const Strategy& strategy) const;
};

/// Devices by name, for work without the hardware.
std::span<const DeviceFacts> deviceProfiles();

/// Throws `std::invalid_argument`, with the known names, if there is no such profile.
Device profile(std::string_view name);

/// The most elements that the device moves with one access.
int widestAccess(const Device& device, Type type);

}  // namespace kgen
