#pragma once

#include "planning/call.hpp"

// Whether operands share an element. They may interleave in one buffer, as the blocks of a factorisation do.
namespace kgen {

/// An operand that fits its buffer, and where that buffer lies.
struct Placed {
  const Stored* stored = nullptr;
  const Argument* argument = nullptr;
  cl_mem root = nullptr;   ///< The buffer, or the one of which it is a part. It is null for the program's own memory.
  std::size_t origin = 0;  ///< In bytes, from the start of that.
};

bool overlap(const Call& call, const Placed& first, const Placed& second);

/// Two products of a batch that write one element would race.
bool outputsOverlap(const Call& call, const Stored& stored, const Argument& argument);

}  // namespace kgen
