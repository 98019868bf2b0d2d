#pragma once

#include <functional>

#include "sharing/tiling.hpp"

// Which blocks an owner holds in its device's memory at each step.
namespace kgen::sharing {

/// A step's operand, where the caller keeps it. In a slot it has only enough padding to align its columns.
struct Block {
  Argument place;
  Stored stored;

  [[nodiscard]] std::size_t elementBytes() const { return static_cast<std::size_t>(bytesOf(stored.view.type)); }
  [[nodiscard]] std::size_t slotLd() const;
  [[nodiscard]] std::size_t slotBytes() const { return slotLd() * stored.cols * elementBytes(); }
};

struct Holding {
  std::size_t operand;
  Block block;
  std::size_t slot = 0;
  bool fetched = false;  ///< Whether the slot must be filled for this step.
};

struct Visit {
  Step step;
  std::vector<Holding> holdings;
};

struct Itinerary {
  /// A step's three blocks, and the three that are fetched while it runs.
  static constexpr std::size_t leastSlots = 6;

  std::vector<Visit> visits;
  std::size_t slots = 0;
  std::size_t slotBytes = 0;
  double movedBytes = 0;
};

/// A block stays as long as memory allows; the one that is needed last gives way. Inputs for which `readsInPlace` holds
/// take no slot. Gives nothing if the memory does not hold `leastSlots`.
std::optional<Itinerary> planItinerary(const std::vector<Step>& steps, std::size_t memoryBytes,
                                       const std::function<bool(const Argument&)>& readsInPlace);

}  // namespace kgen::sharing
