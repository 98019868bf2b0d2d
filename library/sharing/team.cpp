#include "sharing/team.hpp"

#include <bit>
#include <utility>

#include "planning/routines.hpp"
#include "planning/work.hpp"

namespace kgen::sharing {

std::vector<cl::Event> waitListOf(const cl::Event& event) {
  return event() == nullptr ? std::vector<cl::Event>() : std::vector{event};
}

std::vector<double> Team::speedsOf(std::span<const Owner> owners, Type type, const PlanOptions& options) {
  std::vector<double> speeds;
  speeds.reserve(owners.size());
  for (const Owner& owner : owners) speeds.push_back(peakFlops(owner.executor->catalog(), type, options.engines));
  return speeds;
}

std::optional<Schedule> Team::schedule(const Call& call, const PlanOptions& options) const {
  // An owner that lacks the precision gets no steps.
  const std::vector<double> all = speedsOf(owners_, call.type, options);
  std::vector<std::size_t> able;
  std::vector<double> speeds;
  std::vector<std::size_t> memories;
  for (std::size_t owner = 0; owner < owners_.size(); ++owner) {
    if (all[owner] == 0) continue;
    able.push_back(owner);
    speeds.push_back(all[owner]);
    memories.push_back(owners_[owner].memoryBytes);
  }
  if (able.empty()) throw Error(CL_INVALID_DEVICE, "no device has double precision");
  std::optional<Schedule> planned = planSchedule(
      call, speeds, memories, [&](std::size_t i, const Argument& input) { return readsInPlace(able[i], input); });
  if (!planned) return std::nullopt;
  Schedule whole(owners_.size());
  for (std::size_t i = 0; i < able.size(); ++i) whole[able[i]] = std::move((*planned)[i]);
  return whole;
}

void Team::makeSlots(const Schedule& schedule) {
  for (std::size_t owner = 0; owner < owners_.size(); ++owner) {
    const Itinerary& itinerary = schedule[owner];
    auto& [slots, slotBytes, lastStep] = held_[owner];
    // Slots outlive a call, since allocating takes longer than filling.
    if (slotBytes < itinerary.slotBytes || slotBytes * itinerary.slots > owners_[owner].memoryBytes) {
      slots.clear();
      slotBytes = std::min(std::bit_ceil(itinerary.slotBytes), owners_[owner].memoryBytes / itinerary.slots);
    }
    const cl::Context& context = owners_[owner].executor->context();
    while (slots.size() < itinerary.slots) slots.push_back({cl::Buffer(context, CL_MEM_READ_WRITE, slotBytes)});
  }
}

void Team::multiply(std::size_t owner, const Visit& visit, const PlanOptions& options,
                    std::span<const cl_event> start) {
  auto& [slots, slotBytes, lastStep] = held_[owner];
  const auto& [executor, queue, inOrder, memoryBytes] = owners_[owner];
  Call call = visit.step.call;
  std::vector<cl_event> waitList(start.begin(), start.end());
  for (const Holding& holding : visit.holdings) {
    const auto& [buffer, lastUse] = slots[holding.slot];
    call.operands[holding.operand] = {buffer(), 0, holding.block.slotLd()};
    if (lastUse() != nullptr) waitList.push_back(lastUse());
  }
  // Steps that follow each other share one workspace.
  if (!inOrder && lastStep() != nullptr) waitList.push_back(lastStep());
  const auto describe = [&](Planner& planner) {
    if (multiplies) plan(planner, call);
  };
  lastStep = executor->run({describe, options, {}, true}, {queue(), inOrder, waitList}).event;
  queue.flush();
  for (const Holding& holding : visit.holdings) slots[holding.slot].lastUse = cl::Event(lastStep);
}

void Team::enqueue(const Schedule& schedule, const PlanOptions& options, std::span<const cl_event> start) {
  // Transfers may share a queue or a thread, so all is enqueued in the order in which it should fall due.
  // The first owner comes last, since its kernels may keep its device from copying for the others.
  enum class Action : std::uint8_t { store, multiply, fetch };
  std::vector<std::tuple<double, Action, std::size_t, const Visit*>> agenda;
  const std::size_t last = owners_.size() - 1;
  for (std::size_t owner = 0; owner <= last; ++owner) {
    // The constant keeps an owner's times apart, and so its actions in order.
    const auto weightOf = [](const Visit& visit) { return workOf(visit.step.call).flops + 1e6; };
    double total = 0;
    for (const Visit& visit : schedule[owner].visits) total += weightOf(visit);
    double done = 0;
    double previousStart = -1;
    for (const Visit& visit : schedule[owner].visits) {
      agenda.emplace_back(std::exchange(previousStart, done / total), Action::fetch, last - owner, &visit);
      agenda.emplace_back(done / total, Action::multiply, last - owner, &visit);
      done += weightOf(visit);
      if (visit.step.endsTile) agenda.emplace_back(done / total, Action::store, last - owner, &visit);
    }
  }
  std::ranges::sort(agenda);
  for (const auto& [due, action, fromLast, visit] : agenda) {
    const std::size_t owner = last - fromLast;
    if (action == Action::multiply) multiply(owner, *visit, options, start);
    for (const Holding& holding : visit->holdings) {
      auto& [buffer, lastUse] = held_[owner].slots[holding.slot];
      if (action == Action::fetch && holding.fetched) lastUse = fetch(owner, holding.block, buffer, lastUse);
      if (action == Action::store && holding.block.stored.written)
        lastUse = store(owner, holding.block, buffer, lastUse);
    }
  }
}

}  // namespace kgen::sharing
