#pragma once

#include "planning/call.hpp"

// A level-3 call as smaller ones. Its output is a grid of tiles, and each tile is made in steps along K.
namespace kgen::sharing {

/// The same level-3 call on the same memory, in column-major order.
Call asColumnMajor(Call call);

/// A BLAS call on blocks of the whole call's operands.
struct Step {
  Call call;
  bool endsTile = false;
};

struct BlockShape {
  std::size_t elements;   ///< The most in one block,
  std::size_t slots = 0;  ///< and about how many blocks an owner can hold.
};

/// That of a square block.
std::size_t sideOf(std::size_t elements);

/// The strips whose inputs can stay, beside those of one tile and two outputs, if K is cut into so many `depths`.
std::size_t stripsInBand(std::size_t slots, std::size_t depths);

/// Gives each owner a strip of tiles, in proportion to its speed. An owner's steps must run in order; those of
/// different owners are independent. The call must be column-major, and not a batch.
std::vector<std::vector<Step>> cutIntoSteps(const Call& call, std::span<const double> speeds, BlockShape shape);

}  // namespace kgen::sharing
