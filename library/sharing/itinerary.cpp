#include "sharing/itinerary.hpp"

#include <map>

#include "model/integers.hpp"

namespace kgen::sharing {
namespace {

constexpr std::size_t never = SIZE_MAX;
/// With this many slots, the one that gives way is seldom still being stored.
constexpr std::size_t comfortableSlots = 8;

/// Only the triangle of a structured block may have been fetched, so it is not the general block in its place.
using Key = std::tuple<cl_mem, void*, std::size_t, std::size_t, std::size_t, std::size_t, Type, Structure>;

Key keyOf(const Block& block) {
  const auto& [place, stored] = block;
  return {place.buffer, place.host,  place.offset,     place.ld,
          stored.rows,  stored.cols, stored.view.type, stored.view.structure};
}

struct Slot {
  Key key;
  std::size_t lastUse = 0;
  std::size_t nextUse = 0;
};

/// The slot for a block that is fetched for this step, while the step before it runs.
std::size_t makeRoom(std::vector<Slot>& slots, std::size_t step, std::size_t most) {
  const auto worth = [&](const Slot& slot) {
    return std::tuple(slot.lastUse + 1 >= step, never - slot.nextUse, slot.lastUse);
  };
  const auto cheapest = std::ranges::min_element(slots, {}, worth);
  if (slots.size() == most ||
      (slots.size() >= comfortableSlots && cheapest->nextUse == never && cheapest->lastUse + 1 < step)) {
    return static_cast<std::size_t>(cheapest - slots.begin());
  }
  slots.emplace_back();
  return slots.size() - 1;
}

void assignSlots(Itinerary& itinerary, std::size_t most) {
  std::map<Key, std::vector<std::size_t>> uses;
  for (std::size_t step = 0; step < itinerary.visits.size(); ++step) {
    for (const Holding& holding : itinerary.visits[step].holdings) uses[keyOf(holding.block)].push_back(step);
  }
  std::vector<Slot> slots;
  for (std::size_t step = 0; step < itinerary.visits.size(); ++step) {
    auto& [current, holdings] = itinerary.visits[step];
    for (Slot& slot : slots) {
      if (slot.nextUse == step) slot.lastUse = step;
    }
    for (Holding& holding : holdings) {
      const Key key = keyOf(holding.block);
      const Stored& stored = holding.block.stored;
      holding.slot = static_cast<std::size_t>(std::ranges::find(slots, key, &Slot::key) - slots.begin());
      if (holding.slot == slots.size()) {
        holding.slot = makeRoom(slots, step, most);
        // A triangle is stored with the rest of its square.
        holding.fetched = !stored.view.isGeneral() || stored.read;
      }
      const auto next = std::ranges::upper_bound(uses[key], step);
      slots[holding.slot] = {key, step, next == uses[key].end() ? never : *next};
      const int moves = (holding.fetched ? 1 : 0) + (stored.written && current.endsTile ? 1 : 0);
      itinerary.movedBytes += moves * static_cast<double>(holding.block.slotBytes());
    }
  }
  itinerary.slots = slots.size();
}

}  // namespace

std::size_t Block::slotLd() const { return roundUp(stored.rows, alignedBytes / elementBytes()); }

std::optional<Itinerary> planItinerary(const std::vector<Step>& steps, std::size_t memoryBytes,
                                       const std::function<bool(const Argument&)>& readsInPlace) {
  Itinerary itinerary;
  for (const Step& step : steps) {
    Visit& visit = itinerary.visits.emplace_back(Visit{step, {}});
    const StoredOperands stored = storedOperands(step.call);
    for (std::size_t i = 0; i < stored.size(); ++i) {
      if (!stored[i] || (!stored[i]->written && readsInPlace(step.call.operands[i]))) continue;
      const Block block{step.call.operands[i], *stored[i]};
      if (block.slotBytes() != 0) visit.holdings.push_back({i, block});
      itinerary.slotBytes = std::max(itinerary.slotBytes, block.slotBytes());
    }
  }
  if (itinerary.slotBytes > memoryBytes / Itinerary::leastSlots) return std::nullopt;
  if (!steps.empty()) assignSlots(itinerary, memoryBytes / itinerary.slotBytes);
  return itinerary;
}

}  // namespace kgen::sharing
