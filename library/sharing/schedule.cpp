#include "sharing/schedule.hpp"

#include <algorithm>

#include "model/integers.hpp"
#include "planning/work.hpp"

namespace kgen::sharing {
namespace {

constexpr std::size_t mebi = std::size_t{1} << 20U;
constexpr std::size_t fewestSlots = 8;

/// Large enough that a step runs at full speed, and small enough that moving the first and last leaves little idle.
std::size_t preferredElements(const Call& call) {
  std::size_t largest = 0;
  for (const std::optional<Stored>& stored : storedOperands(call)) {
    if (stored) largest = std::max(largest, stored->rows * stored->cols);
  }
  return std::clamp(largest / 16, 4 * mebi, std::min(16 * mebi, 128 * mebi / bytesOf(call.outputType)));
}

/// If the operands do not fit, smaller blocks may leave room to keep a band of one input while the other passes by.
/// Gives the fewest slots that make the fewest such passes.
std::size_t slotsForBands(const Call& call, std::size_t owners, std::size_t preferred, std::size_t capacity) {
  const std::size_t length = ceilDiv(std::max(call.m, call.n), owners);
  std::pair best{SIZE_MAX, fewestSlots};
  for (std::size_t slots = fewestSlots; slots <= 64; ++slots) {
    const std::size_t side = sideOf(std::min(preferred, capacity / slots));
    const std::size_t band = stripsInBand(slots, ceilDiv(call.depth(), side));
    if (band > 1) best = std::min(best, {ceilDiv(ceilDiv(length, side), band), slots});
  }
  return best.second;
}

double movedBy(const Schedule& schedule) {
  double bytes = 0;
  for (const Itinerary& itinerary : schedule) bytes += itinerary.movedBytes;
  return bytes;
}

}  // namespace

std::optional<Schedule> planSchedule(const Call& call, std::span<const double> speeds,
                                     std::span<const std::size_t> memoryBytes,
                                     const std::function<bool(std::size_t owner, const Argument&)>& readsInPlace) {
  const std::size_t memory = std::ranges::min(memoryBytes);
  const std::size_t capacity = memory / bytesOf(call.outputType);
  const std::size_t preferred = preferredElements(call);
  const bool fits = workOf(call).bytes() < static_cast<double>(memory);
  const auto scheduleWith = [&](std::size_t slots) -> std::optional<Schedule> {
    const std::size_t elements = std::min(preferred, capacity / slots);
    Schedule schedule;
    for (const std::vector<Step>& steps : cutIntoSteps(call, speeds, {elements, fits ? 0 : capacity / elements})) {
      const std::size_t owner = schedule.size();
      std::optional<Itinerary> itinerary =
          planItinerary(steps, memoryBytes[owner], [&](const Argument& input) { return readsInPlace(owner, input); });
      if (!itinerary) return std::nullopt;
      schedule.push_back(std::move(*itinerary));
    }
    return schedule;
  };
  std::optional<Schedule> coarse = scheduleWith(fewestSlots);
  const std::size_t slots = fits ? fewestSlots : slotsForBands(call, speeds.size(), preferred, capacity);
  if (!coarse || slots == fewestSlots) return coarse;
  std::optional<Schedule> fine = scheduleWith(slots);
  // Smaller steps are slower, so they must save enough.
  return std::move(fine && movedBy(*fine) < 0.95 * movedBy(*coarse) ? fine : coarse);
}

}  // namespace kgen::sharing
