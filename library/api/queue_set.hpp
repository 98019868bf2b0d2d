#pragma once

#include "api/library.hpp"
#include "api/validate.hpp"

namespace kgen {

/// A call's queues, when it has several. The work starts after what they all hold, and they all wait for its end.
/// As in clBLAS, a further queue that is null or of another context is passed over.
class QueueSet {
 public:
  /// Enqueues the markers that the work waits for.
  QueueSet(const Queues& queues, const Target& first);

  [[nodiscard]] std::span<const cl_event> start() const { return start_; }

  /// The first queue of each device that can share the call.
  [[nodiscard]] std::vector<sharing::Team::Owner> owners(Library& library, const Call& call) const;

  /// Makes each queue wait for the end of the work, and gives the caller the events.
  void end(const cl::Event& done) const;

 private:
  const Queues& queues_;
  std::vector<std::optional<Target>> targets_;
  std::vector<cl::Event> markers_;
  std::vector<cl_event> start_;
};

}  // namespace kgen
