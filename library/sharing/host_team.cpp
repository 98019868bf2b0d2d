#include "sharing/host_team.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "model/integers.hpp"
#include "runtime/device_query.hpp"
#include "runtime/settings.hpp"

namespace kgen::sharing {
namespace {

/// What one thread copies at a time.
constexpr std::size_t shareBytes = std::size_t{128} << 10U;
constexpr std::size_t mostPinnedUnit = std::size_t{128} << 20U;

std::vector<Team::Owner> ownersOf(std::span<const cl::Device> devices, std::optional<std::size_t> memoryBytes,
                                  std::size_t processes) {
  std::vector<Team::Owner> owners;
  for (const cl::Device& device : devices) {
    Device description = queryDevice(device);
    const std::size_t memory = memoryBytes.value_or(description.memoryBytes / 4) / processes;
    // The workspace is one buffer, and gets a twelfth.
    description.maxBufferBytes = std::min(description.maxBufferBytes, static_cast<std::int64_t>(memory / 12));
    const auto executor = std::make_shared<Executor>(cl::Context(device), device, description,
                                                     DiskCache::fromEnvironment(), storedTuning(description.name));
    owners.push_back({executor, executor->makeQueue(), true, memory - memory / 12});
  }
  return owners;
}

}  // namespace

HostTeam::HostTeam(std::span<const cl::Device> devices, std::optional<std::size_t> memoryBytes, std::size_t processes)
    : Team(ownersOf(devices, memoryBytes, processes)), crew_(std::thread::hardware_concurrency() / processes) {
  for (const Owner& owner : owners()) lanes_.push_back({{owner.executor->makeQueue()}, {owner.executor->makeQueue()}});
}

HostTeam::~HostTeam() {
  // The driver does not know that transfers in flight need the pinned buffers.
  for (const Lane& lane : lanes_) {
    for (const Ring* ring : {&lane.up, &lane.down}) {
      if (!ring->memory.empty())
        clEnqueueUnmapMemObject(ring->queue(), ring->buffer(), ring->memory.data(), 0, nullptr, nullptr);
      clFinish(ring->queue());
    }
  }
}

void HostTeam::Ring::divide(std::size_t leastBytes, std::size_t eachBytes) {
  pieceBytes = eachBytes;
  taken = 0;
  if (memory.size() >= leastBytes) return;
  if (!memory.empty()) queue.enqueueUnmapMemObject(buffer, std::exchange(memory, {}).data());
  buffer = cl::Buffer(contextOf(queue()), CL_MEM_ALLOC_HOST_PTR, leastBytes);
  memory = {
      static_cast<std::byte*>(queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, leastBytes)),
      leastBytes};
}

void HostTeam::run(const Call& call, const PlanOptions& options) {
  call_ = asColumnMajor(call);
  schedule_.reset();
  for (Lane& lane : lanes_) lane.tilesWritten = 0;
  schedule_ = schedule(call_, options);
  if (!schedule_) throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device has too little memory for one step");
  makeSlots(*schedule_);
  for (std::size_t owner = 0; owner < lanes_.size(); ++owner) {
    const Itinerary& itinerary = (*schedule_)[owner];
    if (itinerary.slotBytes == 0) continue;
    // Blocks are needed in bursts, which the host must be well ahead of. Pinning is slow, so it follows the job's size.
    const std::size_t ample = std::min({std::bit_floor(static_cast<std::size_t>(itinerary.movedBytes) / 16),
                                        mostPinnedUnit, owners()[owner].memoryBytes / 3});
    const std::size_t unit = std::max(std::bit_ceil(itinerary.slotBytes), ample);
    lanes_[owner].up.divide(3 * unit, itinerary.slotBytes);
    lanes_[owner].down.divide(2 * unit, itinerary.slotBytes);
  }
  enqueue(*schedule_, options, {});
  for (Lane& lane : lanes_) {
    for (Ring* ring : {&lane.down, &lane.up}) settle(lane, *ring);
  }
}

std::string HostTeam::names() const {
  std::string text;
  for (std::size_t owner = 0; owner < lanes_.size(); ++owner) {
    if (lanes_[owner].tilesWritten != 0)
      text += (text.empty() ? "" : " and ") + owners()[owner].executor->device().name;
  }
  return text;
}

std::vector<Call> HostTeam::unfinished() const {
  if (!schedule_) return {call_};
  std::vector<Call> calls;
  for (std::size_t owner = 0; owner < lanes_.size(); ++owner) {
    std::size_t tile = 0;
    for (const Visit& visit : (*schedule_)[owner].visits) {
      if (tile >= lanes_[owner].tilesWritten) calls.push_back(visit.step.call);
      if (visit.step.endsTile) ++tile;
    }
  }
  return calls;
}

void HostTeam::copy(const Block& block, std::byte* pinned, bool toPinned) {
  const View& view = block.stored.view;
  const std::size_t rows = block.stored.rows;
  const std::size_t cols = block.stored.cols;
  const std::size_t bytes = block.elementBytes();
  const std::size_t colsInShare = std::max<std::size_t>(1, shareBytes / (rows * bytes));
  crew_.forEach(ceilDiv(cols, colsInShare), [&](std::size_t share) {
    for (std::size_t col = share * colsInShare; col < std::min(cols, (share + 1) * colsInShare); ++col) {
      // The other triangle may be in use by another thread.
      const std::size_t first = view.isGeneral() || !view.lower ? 0 : col;
      const std::size_t end = view.isGeneral() || view.lower ? rows : col + 1;
      std::byte* const ours = pinned + (col * block.slotLd() + first) * bytes;
      std::byte* const theirs =
          static_cast<std::byte*>(block.place.host) + (block.place.offset + col * block.place.ld + first) * bytes;
      std::memcpy(toPinned ? ours : theirs, toPinned ? theirs : ours, (end - first) * bytes);
    }
  });
}

void HostTeam::settle(Lane& lane, Ring& ring, std::size_t left) {
  for (; ring.transfers.size() > left; ring.transfers.pop_front()) {
    const auto& [pinned, done, tile] = ring.transfers.front();
    done.wait();
    if (!tile) continue;
    copy(*tile, pinned, false);
    ++lane.tilesWritten;
  }
}

HostTeam::Transfer& HostTeam::take(Lane& lane, Ring& ring) {
  const std::size_t pieces = ring.memory.size() / ring.pieceBytes;
  settle(lane, ring, pieces - 1);
  return ring.transfers.emplace_back(Transfer{&ring.memory[ring.taken++ % pieces * ring.pieceBytes]});
}

cl::Event HostTeam::fetch(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) {
  Lane& lane = lanes_[owner];
  // A solve may read a tile that it has just finished.
  const auto isOnItsWay = [&](const Transfer& other) {
    return other.tile->place.host == block.place.host && other.tile->place.offset == block.place.offset;
  };
  const std::deque<Transfer>& stores = lane.down.transfers;
  settle(lane, lane.down,
         static_cast<std::size_t>(std::find_if(stores.rbegin(), stores.rend(), isOnItsWay) - stores.rbegin()));
  auto& [pinned, done, tile] = take(lane, lane.up);
  copy(block, pinned, true);
  const std::vector<cl::Event> waitList = waitListOf(ready);
  lane.up.queue.enqueueWriteBuffer(slot, CL_FALSE, 0, block.slotBytes(), pinned, &waitList, &done);
  lane.up.queue.flush();
  return done;
}

cl::Event HostTeam::store(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) {
  Lane& lane = lanes_[owner];
  auto& [pinned, done, tile] = take(lane, lane.down);
  const std::vector<cl::Event> waitList = waitListOf(ready);
  lane.down.queue.enqueueReadBuffer(slot, CL_FALSE, 0, block.slotBytes(), pinned, &waitList, &done);
  tile = block;
  lane.down.queue.flush();
  return done;
}

}  // namespace kgen::sharing
