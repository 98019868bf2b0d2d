#include "sharing/queue_team.hpp"

#include <numeric>

#include "planning/work.hpp"
#include "runtime/rectangle.hpp"

namespace kgen::sharing {
namespace {

// What sharing costs.
constexpr double fixedSeconds = 300e-6;
constexpr double bytesPerSecond = 15e9;

/// The buffer itself, or the one of which it is a sub-buffer.
cl_mem rootOf(cl_mem buffer) {
  cl_mem parent = nullptr;
  check(clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, nullptr),
        "clGetMemObjectInfo");
  return parent == nullptr ? buffer : parent;
}

cl::Event copy(const cl::CommandQueue& queue, const Block& block, const cl::Buffer& slot, bool toSlot,
               const cl::Event& ready) {
  const auto& [place, stored] = block;
  const std::size_t bytes = block.elementBytes();
  const ByteLines theirs{place.buffer, place.offset * bytes, place.ld * bytes};
  const ByteLines ours{slot(), 0, block.slotLd() * bytes};
  cl::Event done = moveLines(queue(), toSlot ? theirs : ours, toSlot ? ours : theirs, stored.rows * bytes, stored.cols,
                             {&ready(), ready() == nullptr ? 0U : 1U});
  queue.flush();
  return done;
}

cl::Event marker(const cl::CommandQueue& queue, const std::vector<cl::Event>& waitList) {
  std::vector<cl_event> handles(waitList.size());
  std::ranges::transform(waitList, handles.begin(), &cl::Event::get);
  return flushedMarker(queue(), handles);
}

/// On NVIDIA's driver, waiting for a migration's own event does not cover `ready`, so the event is a marker's.
cl::Event migrate(const cl::CommandQueue& queue, const std::vector<cl::Memory>& buffers, cl_mem_migration_flags flags,
                  std::vector<cl::Event> ready) {
  cl::Event done;
  queue.enqueueMigrateMemObjects(buffers, flags, &ready, &done);
  ready.push_back(done);
  return marker(queue, ready);
}

}  // namespace

QueueTeam::QueueTeam(std::vector<Owner> owners) : Team(std::move(owners)) {
  const Executor& first = *this->owners().front().executor;
  writer_ = first.makeQueue();
  for (const Owner& owner : this->owners()) lanes_.push_back({first.makeQueue(), owner.executor->makeQueue()});
}

std::size_t QueueTeam::memoryOf(const Device& device) {
  return static_cast<std::size_t>(device.cpu ? workspaceCap(device) : device.memoryBytes / 8);
}

bool QueueTeam::hasQueues(std::span<const Owner> others) const {
  return std::ranges::equal(owners(), others, [](const Owner& a, const Owner& b) { return a.queue() == b.queue(); });
}

cl_int QueueTeam::lastStatus() const {
  return lastCall_() == nullptr ? CL_COMPLETE : lastCall_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
}

bool QueueTeam::gains(std::span<const Owner> owners, const Call& call, const PlanOptions& options,
                      const Schedule& schedule) {
  const std::vector<double> rates = speedsOf(owners, call.type, options);
  const double flops = call.alpha == 0.0 ? 0 : workOf(call).flops;
  double seconds = fixedSeconds + flops / std::reduce(rates.begin(), rates.end());
  // A GPU copies within its own memory in no time.
  for (std::size_t owner = owners[0].executor->device().cpu ? 0 : 1; owner < schedule.size(); ++owner)
    seconds += schedule[owner].movedBytes / bytesPerSecond;
  return seconds < flops / rates.front();
}

cl::Event QueueTeam::run(const Call& call, const PlanOptions& options, std::span<const cl_event> start, bool always) {
  // Our own queues are in order. On the user's, the last call may wait for an event that depends on this one.
  if (!std::ranges::all_of(owners(), &Owner::inOrder) && lastStatus() != CL_COMPLETE) return {};
  outputRoot_ = rootOf(call.operands[call.outputSlot()].buffer);
  const std::optional<Schedule> chosen = schedule(asColumnMajor(call), options);
  if (!chosen || (!always && !gains(owners(), call, options, *chosen))) return {};
  try {
    makeSlots(*chosen);
  } catch (const cl::Error&) {
    return {};
  }
  // A driver may move a buffer only when a queue first uses it, and here several would be first.
  std::vector<cl::Memory> operands;
  const StoredOperands stored = storedOperands(call);
  for (std::size_t slot = 0; slot < stored.size(); ++slot) {
    if (stored.at(slot)) operands.emplace_back(call.operands.at(slot).buffer, true);
  }
  std::vector<cl::Event> waitList;
  waitList.reserve(start.size());
  for (cl_event event : start) waitList.emplace_back(event, true);
  try {
    const std::vector begun{migrate(writer_, operands, 0, waitList)};
    for (const Lane& lane : lanes_) lane.reader.enqueueBarrierWithWaitList(&begun);
    enqueue(*chosen, options, {&begun.front()(), 1});
    return lastCall_ = join();
  } catch (const std::exception&) {
    join();  // Copies that were enqueued must not meet the caller's next use of the buffers.
    throw;
  }
}

cl::Event QueueTeam::join() const {
  std::vector ends{marker(writer_, {})};
  for (const Lane& lane : lanes_) ends.push_back(marker(lane.reader, {}));
  return marker(owners().front().queue, ends);
}

bool QueueTeam::isOutput(const Argument& place) const { return rootOf(place.buffer) == outputRoot_; }

bool QueueTeam::readsInPlace(std::size_t owner, const Argument& input) const {
  const bool isNear = owner == 0 || (owners()[owner].executor->device().cpu && owners()[0].executor->device().cpu);
  return isNear && !isOutput(input);
}

cl::Event QueueTeam::fetch(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) {
  const auto& [reader, inbound] = lanes_[owner];
  const cl::CommandQueue& queue = isOutput(block.place) ? writer_ : reader;
  if (owner == 0) return copy(queue, block, slot, true, ready);
  // Only the block travels: neither the whole buffer, nor what the slot held before.
  const cl::Event here = migrate(queue, {slot}, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, waitListOf(ready));
  return migrate(inbound, {slot}, 0, {copy(queue, block, slot, true, here)});
}

cl::Event QueueTeam::store(std::size_t /*owner*/, const Block& block, const cl::Buffer& slot, const cl::Event& ready) {
  return copy(writer_, block, slot, false, ready);
}

}  // namespace kgen::sharing
