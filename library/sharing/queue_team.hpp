#pragma once

#include "sharing/team.hpp"

namespace kgen::sharing {

/// Shares calls on buffers between a user's queues, each on a device of its own, without waiting on the host.
///
/// OpenCL leaves a buffer undefined if one queue writes it while another uses it. So owners write only their slots, and
/// a single queue on the first device makes every access to the buffer of the output.
class QueueTeam : public Team {
 public:
  explicit QueueTeam(std::vector<Owner> owners);

  /// The memory that an owner on this device has for its slots.
  static std::size_t memoryOf(const Device& device);

  /// Whether the owners would end a call sooner than the first alone. With no schedule, whether they might.
  static bool gains(std::span<const Owner> owners, const Call& call, const PlanOptions& options,
                    const Schedule& schedule = {});

  /// Gives an event that covers all the work. It is null, and nothing is enqueued, if one queue should do the call.
  /// With `always` it is shared however small it is. `start` must not be empty.
  cl::Event run(const Call& call, const PlanOptions& options, std::span<const cl_event> start, bool always = false);

  [[nodiscard]] bool hasQueues(std::span<const Owner> others) const;
  /// If so, all that follows its last call would fail too.
  [[nodiscard]] bool wasTerminated() const { return lastStatus() < CL_COMPLETE; }

 private:
  struct Lane {
    cl::CommandQueue reader;   ///< On the first device, for blocks that are only read.
    cl::CommandQueue inbound;  ///< On the owner's, to migrate its slots.
  };

  /// Makes the first owner's queue wait for all of our own.
  cl::Event join() const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] cl_int lastStatus() const;
  [[nodiscard]] bool isOutput(const Argument& place) const;
  [[nodiscard]] bool readsInPlace(std::size_t owner, const Argument& input) const override;
  cl::Event fetch(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) override;
  cl::Event store(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) override;

  std::vector<Lane> lanes_;
  cl::CommandQueue writer_;
  cl_mem outputRoot_ = nullptr;
  cl::Event lastCall_;
};

}  // namespace kgen::sharing
