#pragma once

#include <clBLAS.h>

#include "runtime/opencl.hpp"

namespace kgen {

/// One end of a transfer: a matrix in a buffer or on the host, and the corner of the part that moves.
struct Side {
  cl_mem buffer;
  const void* host;
  std::size_t offset;
  std::size_t ld;
  std::size_t rows;
  std::size_t cols;
  std::size_t row = 0;
  std::size_t col = 0;
};

/// What moves, and when. Without `async` the work is complete when the function returns.
struct Transfer {
  clblasOrder order;
  std::size_t elementBytes;
  std::size_t rows;
  std::size_t cols;
  cl_command_queue queue;
  cl_uint waitCount;
  const cl_event* waitList;
  bool async = false;
  cl_event* event = nullptr;
};

enum class Direction { write, read, copy };

// Each throws `Error` for a bad argument.
void move(const Transfer& transfer, Direction direction, const Side& from, const Side& to);
void fill(const Transfer& transfer, const Side& to, const void* pattern);

}  // namespace kgen
