#pragma once

#include "sharing/itinerary.hpp"

namespace kgen::sharing {

/// One itinerary for each owner.
using Schedule = std::vector<Itinerary>;

/// Chooses the size of the blocks, for owners of these speeds and memories. Gives nothing if a block does not fit.
std::optional<Schedule> planSchedule(const Call& call, std::span<const double> speeds,
                                     std::span<const std::size_t> memoryBytes,
                                     const std::function<bool(std::size_t owner, const Argument&)>& readsInPlace);

}  // namespace kgen::sharing
