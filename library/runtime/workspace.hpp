#pragma once

#include <list>
#include <mutex>

#include "runtime/opencl.hpp"

namespace kgen {

/// A counter for each tile of a launch that gathers, all zero.
cl::Buffer makeArrivals(const cl::Context& context);

/// Buffers that calls borrow for the launches of one plan. The host never waits for one.
class WorkspacePool {
  struct Slab {
    cl::Buffer buffer;
    std::int64_t bytes = 0;
    bool leased = false;
    bool busy = false;  ///< Whether its last use may be incomplete.
    cl::CommandQueue lastQueue{};
    /// An event costs a GPU as much as a small launch, so an in-order queue has none until another wants the buffer.
    cl::Event lastUse{};
    bool lastUseHadWaitList = false;
    cl::Buffer arrivals{};

    [[nodiscard]] bool isOrderedBefore(const Submission& next) const {
      return next.inOrder && lastQueue() == next.queue;
    }
    [[nodiscard]] cl_int status();
  };

 public:
  /// The pool holds at most this many times the cap of one call.
  static constexpr int capsInPool = 4;

  /// The sole right to enqueue work on a buffer. That work must wait for `previousUse`.
  class Lease {
   public:
    Lease() = default;
    Lease(WorkspacePool& pool, Slab& slab) : pool_(&pool), slab_(&slab) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    [[nodiscard]] cl_mem buffer() const { return slab_ == nullptr ? nullptr : slab_->buffer(); }
    /// The counters that go with the buffer; see `Role::arrivals`.
    [[nodiscard]] cl_mem arrivals();
    [[nodiscard]] cl_event previousUse(const Submission& submission) const {
      return slab_ != nullptr && slab_->busy && !slab_->isOrderedBefore(submission) ? slab_->lastUse() : nullptr;
    }
    /// Records the event after which the buffer is free again. It may be null for an in-order queue.
    void usedUntil(cl::Event event, const Submission& submission);
    /// Takes the buffer out of the pool, for when no event tells of the end of its use.
    void discard();

   private:
    WorkspacePool* pool_ = nullptr;
    Slab* slab_ = nullptr;
  };

  WorkspacePool(cl::Context context, std::int64_t cap) : context_(std::move(context)), cap_(cap) {}

  /// The lease is empty if `bytes` is zero, if the pool is full of work that this call must not wait for, or if the
  /// device has no memory.
  /// A full pool still grows for an `essential` buffer, which a plan cannot do without.
  Lease acquire(std::int64_t bytes, const Submission& submission, bool essential = false);

  /// The driver frees each buffer once the work that uses it is complete.
  void releaseUnleased();

  [[nodiscard]] std::int64_t bytesHeld() const;

 private:
  cl::Context context_;
  std::int64_t cap_;
  mutable std::mutex mutex_;
  std::list<Slab> slabs_;
  std::int64_t bytesHeld_ = 0;
};

}  // namespace kgen
