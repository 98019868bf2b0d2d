#pragma once

#include <algorithm>

#include "runtime/executor.hpp"
#include "sharing/schedule.hpp"

namespace kgen::sharing {

/// The scheduler. Each owner fetches the blocks of its next step while it multiplies, and stores each tile that it
/// finishes. Where the blocks come from is left to a derived class. One thread may use it at a time.
class Team {
 public:
  struct Owner {
    std::shared_ptr<Executor> executor;
    cl::CommandQueue queue;  ///< For its kernels.
    bool inOrder = true;
    std::size_t memoryBytes = 0;  ///< For its slots.
  };

  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  /// Each owner's peak, in operations a second.
  static std::vector<double> speedsOf(std::span<const Owner> owners, Type type, const PlanOptions& options);

  [[nodiscard]] const std::vector<Owner>& owners() const { return owners_; }

  /// Turned off, calls only move their blocks, so that this can be timed alone.
  bool multiplies = true;

 protected:
  explicit Team(std::vector<Owner> owners) : owners_(std::move(owners)), held_(owners_.size()) {}

  [[nodiscard]] std::optional<Schedule> schedule(const Call& call, const PlanOptions& options) const;
  void makeSlots(const Schedule& schedule);
  /// Enqueues all of it. A kernel that reads in place waits for `start`.
  void enqueue(const Schedule& schedule, const PlanOptions& options, std::span<const cl_event> start);

  [[nodiscard]] virtual bool readsInPlace(std::size_t owner, const Argument& input) const = 0;
  // Each moves a block after `ready`, which may be null, and gives the event of that.
  virtual cl::Event fetch(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) = 0;
  virtual cl::Event store(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) = 0;

 private:
  struct Slot {
    cl::Buffer buffer;
    cl::Event lastUse{};
  };
  struct Held {
    std::vector<Slot> slots;
    std::size_t slotBytes = 0;
    cl::Event lastStep;
  };

  void multiply(std::size_t owner, const Visit& visit, const PlanOptions& options, std::span<const cl_event> start);

  std::vector<Owner> owners_;
  std::vector<Held> held_;
};

/// Empty if the event is null.
std::vector<cl::Event> waitListOf(const cl::Event& event);

}  // namespace kgen::sharing
