#include "runtime/workspace.hpp"

#include <algorithm>

#include "model/geometry.hpp"

namespace kgen {

cl::Buffer makeArrivals(const cl::Context& context) {
  std::array<cl_uint, mostGatheredTiles> zeros{};
  return {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros.data()};
}

cl_int WorkspacePool::Slab::status() {
  if (!busy) return CL_COMPLETE;
  if (lastUse() == nullptr) {
    lastQueue.enqueueMarkerWithWaitList(nullptr, &lastUse);
    lastQueue.flush();
  }
  const cl_int status = lastUse.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  busy = status != CL_COMPLETE;
  return status;
}

WorkspacePool::Lease::~Lease() {
  if (slab_ == nullptr) return;
  const std::lock_guard lock(pool_->mutex_);
  slab_->leased = false;
}

cl_mem WorkspacePool::Lease::arrivals() {
  if (slab_->arrivals() == nullptr) slab_->arrivals = makeArrivals(pool_->context_);
  return slab_->arrivals();
}

void WorkspacePool::Lease::usedUntil(cl::Event event, const Submission& submission) {
  if (slab_ == nullptr) return;
  if (slab_->lastQueue() != submission.queue) slab_->lastQueue = cl::CommandQueue(submission.queue, true);
  slab_->lastUse = std::move(event);
  slab_->busy = true;
  slab_->lastUseHadWaitList = !submission.waitList.empty();
}

void WorkspacePool::Lease::discard() {
  const std::lock_guard lock(pool_->mutex_);
  pool_->bytesHeld_ -= slab_->bytes;
  pool_->slabs_.remove_if([&](const Slab& slab) { return &slab == slab_; });
  slab_ = nullptr;
}

WorkspacePool::Lease WorkspacePool::acquire(std::int64_t bytes, const Submission& submission, bool essential) {
  if (bytes == 0) return {};
  const auto isAvailable = [&](Slab& slab) {
    if (slab.leased) return false;
    if (slab.isOrderedBefore(submission)) return true;
    const cl_int status = slab.status();
    // Work that was terminated may leave earlier launches running, and would fail whatever waited for it.
    if (status <= CL_COMPLETE) return status == CL_COMPLETE;
    // Waiting for the last use must add no dependency on a user's event, which might in turn depend on this call.
    return (slab.lastQueue() == submission.queue && !slab.lastUseHadWaitList) ||
           std::ranges::count(submission.waitList, slab.lastUse()) != 0;
  };
  const auto isTerminated = [](Slab& slab) { return !slab.leased && slab.status() < 0; };

  const std::lock_guard lock(mutex_);
  // The queue's own buffer comes first, since asking after another costs that one's queue a marker.
  for (const bool ownOnly : {true, false}) {
    for (Slab& slab : slabs_) {
      if (slab.bytes >= bytes && !slab.leased && (!ownOnly || slab.isOrderedBefore(submission)) && isAvailable(slab)) {
        slab.leased = true;
        return {*this, slab};
      }
    }
  }
  // A buffer that is too small gives way to one at least twice its size, so those that the driver still holds for
  // work in flight add up to less than the new one.
  std::int64_t size = bytes;
  slabs_.remove_if([&](Slab& slab) {
    const bool outgrown = slab.bytes < bytes && isAvailable(slab);
    if (!outgrown && !isTerminated(slab)) return false;
    if (outgrown && slab.busy) size = std::max(size, std::min(2 * slab.bytes, cap_));
    bytesHeld_ -= slab.bytes;
    return true;
  });
  if (bytesHeld_ + size > capsInPool * cap_ && !essential) return {};
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(clCreateBuffer(context_(), CL_MEM_READ_WRITE, static_cast<std::size_t>(size), nullptr, &status));
  if (status != CL_SUCCESS) return {};
  slabs_.push_back({std::move(buffer), size, true});
  bytesHeld_ += size;
  return {*this, slabs_.back()};
}

void WorkspacePool::releaseUnleased() {
  const std::lock_guard lock(mutex_);
  slabs_.remove_if([&](const Slab& slab) {
    if (!slab.leased) bytesHeld_ -= slab.bytes;
    return !slab.leased;
  });
}

std::int64_t WorkspacePool::bytesHeld() const {
  const std::lock_guard lock(mutex_);
  return bytesHeld_;
}

}  // namespace kgen
