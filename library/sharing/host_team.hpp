#pragma once

#include <deque>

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

  /// Those of the devices that had a share of the last call.
  [[nodiscard]] std::string names() const;

  /// The column-major calls that complete the output of a call that failed, if they run in this order.
  [[nodiscard]] std::vector<Call> unfinished() const;

 private:
  struct Transfer {
    std::byte* pinned;
    cl::Event done{};
    std::optional<Block> tile{};  ///< One that has yet to reach the caller's matrix.
  };
  /// Pinned memory, in equal pieces that take turns.
  struct Ring {
    cl::CommandQueue queue;
    cl::Buffer buffer{};
    std::span<std::byte> memory{};
    std::size_t pieceBytes = 0;
    std::size_t taken = 0;
    std::deque<Transfer> transfers{};

    /// No transfer may be left.
    void divide(std::size_t leastBytes, std::size_t eachBytes);
  };
  struct Lane {
    Ring up;
    Ring down;
    std::size_t tilesWritten = 0;
  };

  Transfer& take(Lane& lane, Ring& ring);
  /// Waits for the oldest transfers until so many are left, and writes their tiles.
  void settle(Lane& lane, Ring& ring, std::size_t left = 0);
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
