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
constexpr std::size_t pieceBytes = std::size_t{512} << 10U;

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
  for (const Owner& owner : owners()) {
    lanes_.push_back(
        {{owner.executor->makeQueue(), std::vector<Pinned>(3)}, {owner.executor->makeQueue(), std::vector<Pinned>(2)}});
  }
}

HostTeam::~HostTeam() {
  // The driver does not know that transfers in flight need the pinned buffers.
  for (const Lane& lane : lanes_) {
    for (const Ring* ring : {&lane.up, &lane.down}) {
      for (const Pinned& pinned : ring->buffers) {
        if (pinned.data != nullptr)
          clEnqueueUnmapMemObject(ring->queue(), pinned.buffer(), pinned.data, 0, nullptr, nullptr);
      }
      clFinish(ring->queue());
    }
  }
}

void HostTeam::run(const Call& call, const PlanOptions& options) {
  call_ = asColumnMajor(call);
  schedule_.reset();
  for (Lane& lane : lanes_) lane.tilesWritten = 0;
  for (const Owner& owner : owners()) {
    if (isDouble(call.type) && !owner.executor->device().doubles)
      throw Error(CL_INVALID_DEVICE, "a device has no double precision");
  }
  schedule_ = schedule(call_, options);
  if (!schedule_) throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device has too little memory for one step");
  makeSlots(*schedule_);
  enqueue(*schedule_, options, {});
  for (std::size_t owner = 0; owner < lanes_.size(); ++owner) {
    for (Pinned& pinned : lanes_[owner].down.buffers) settle(owner, pinned);
  }
}

std::string HostTeam::names() const {
  std::string text;
  for (const Owner& owner : owners()) text += (text.empty() ? "" : " and ") + owner.executor->device().name;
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
  const std::size_t colsInPiece = std::max<std::size_t>(1, pieceBytes / (rows * bytes));
  crew_.forEach(ceilDiv(cols, colsInPiece), [&](std::size_t piece) {
    for (std::size_t col = piece * colsInPiece; col < std::min(cols, (piece + 1) * colsInPiece); ++col) {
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

void HostTeam::settle(std::size_t owner, Pinned& pinned) {
  if (pinned.transfer() != nullptr) pinned.transfer.wait();
  if (!pinned.tile) return;
  copy(*pinned.tile, pinned.data, false);
  pinned.tile.reset();
  ++lanes_[owner].tilesWritten;
}

HostTeam::Pinned& HostTeam::take(std::size_t owner, Ring& ring, std::size_t bytes) {
  settle(owner, ring.buffers.front());
  std::rotate(ring.buffers.begin(), ring.buffers.begin() + 1, ring.buffers.end());
  Pinned& pinned = ring.buffers.back();
  if (pinned.bytes >= bytes) return pinned;
  if (pinned.data != nullptr) ring.queue.enqueueUnmapMemObject(pinned.buffer, std::exchange(pinned.data, nullptr));
  pinned.bytes = std::bit_ceil(bytes);
  pinned.buffer = cl::Buffer(owners()[owner].executor->context(), CL_MEM_ALLOC_HOST_PTR, pinned.bytes);
  pinned.data = static_cast<std::byte*>(
      ring.queue.enqueueMapBuffer(pinned.buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, pinned.bytes));
  return pinned;
}

cl::Event HostTeam::fetch(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) {
  auto& [up, down, tilesWritten] = lanes_[owner];
  // A solve may read a tile that it has just finished.
  const auto isOnItsWay = [&](const Pinned& other) {
    return other.tile && other.tile->place.host == block.place.host && other.tile->place.offset == block.place.offset;
  };
  if (std::ranges::any_of(down.buffers, isOnItsWay)) {
    for (Pinned& other : down.buffers) settle(owner, other);
  }
  Pinned& pinned = take(owner, up, block.slotBytes());
  copy(block, pinned.data, true);
  const std::vector<cl::Event> waitList = waitListOf(ready);
  up.queue.enqueueWriteBuffer(slot, CL_FALSE, 0, block.slotBytes(), pinned.data, &waitList, &pinned.transfer);
  up.queue.flush();
  return pinned.transfer;
}

cl::Event HostTeam::store(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) {
  Ring& down = lanes_[owner].down;
  Pinned& pinned = take(owner, down, block.slotBytes());
  const std::vector<cl::Event> waitList = waitListOf(ready);
  down.queue.enqueueReadBuffer(slot, CL_FALSE, 0, block.slotBytes(), pinned.data, &waitList, &pinned.transfer);
  pinned.tile = block;
  down.queue.flush();
  return pinned.transfer;
}

}  // namespace kgen::sharing
