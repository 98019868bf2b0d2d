#pragma once

#include <list>

#include "planning/plan.hpp"
#include "runtime/opencl.hpp"

namespace kgen {

/// Counts the tiles of a call that guards turn away, without waiting for it.
class Tally {
 public:
  /// Enqueues a read of the flags that a fallback obeys, and gives its event.
  cl::Event read(cl_command_queue queue, cl_mem workspace, const Launch& fallback, std::span<const cl_event> waitList);

  /// That of the last read. The tally must last until then.
  [[nodiscard]] const cl::Event& done() const { return done_; }

  /// For each fallback, such as "3 of 1024 tiles fell back to local,g128x128,i8x8,k8,v4". Empty if there was no guard.
  [[nodiscard]] std::string describe() const;

 private:
  struct Reading {
    Strategy fallback;
    std::int64_t tiles;   ///< Of each product,
    std::int64_t stride;  ///< whose flags lie so far apart.
    std::vector<cl_uint> flags;
  };

  std::list<Reading> readings_;
  cl::Event done_;
};

}  // namespace kgen
