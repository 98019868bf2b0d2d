#pragma once

#include "sharing/crew.hpp"
#include "sharing/team.hpp"

namespace kgen::sharing {

/// Streams calls on host matrices through devices, which may be of different platforms. Blocks pass through pinned
/// memory, and a tile reaches the caller's matrix whole or not at all.
class HostTeam : public Team {
 public:
  /// Takes at most so many bytes of each device, workspace included, or else a quarter of its memory. That is divided
  /// by the number of processes that use the device.
  HostTeam(std::span<const cl::Device> devices, std::optional<std::size_t> memoryBytes, std::size_t processes = 1);
  HostTeam(const HostTeam&) = delete;
  HostTeam& operator=(const HostTeam&) = delete;
  ~HostTeam() override;

  /// Returns when the output is written. After it has thrown, only `unfinished` may be called.
  void run(const Call& call, const PlanOptions& options);

  /// Those of its devices.
  [[nodiscard]] std::string names() const;

  /// The column-major calls that complete the output of a call that failed, if they run in this order.
  [[nodiscard]] std::vector<Call> unfinished() const;

 private:
  struct Pinned {
    cl::Buffer buffer;
    std::byte* data = nullptr;
    std::size_t bytes = 0;
    cl::Event transfer;
    std::optional<Block> tile;  ///< One that has yet to reach the caller's matrix.
  };
  /// Pinned buffers that take turns, the oldest first.
  struct Ring {
    cl::CommandQueue queue;
    std::vector<Pinned> buffers;
  };
  struct Lane {
    Ring up;
    Ring down;
    std::size_t tilesWritten = 0;
  };

  Pinned& take(std::size_t owner, Ring& ring, std::size_t bytes);
  /// Waits for the buffer's transfer, and writes its tile if it has one.
  void settle(std::size_t owner, Pinned& pinned);
  void copy(const Block& block, std::byte* pinned, bool toPinned);

  [[nodiscard]] bool readsInPlace(std::size_t /*owner*/, const Argument& /*input*/) const override { return false; }
  cl::Event fetch(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) override;
  cl::Event store(std::size_t owner, const Block& block, const cl::Buffer& slot, const cl::Event& ready) override;

  std::vector<Lane> lanes_;
  Call call_;
  std::optional<Schedule> schedule_;
  Crew crew_;
};

}  // namespace kgen::sharing
