#pragma once

#include "runtime/opencl.hpp"

namespace kgen {

/// Evenly spaced lines of bytes, in a buffer or else on the host.
struct ByteLines {
  cl_mem buffer;
  std::size_t start;
  std::size_t pitch;
  const void* host = nullptr;
};

/// Enqueues a copy of `count` lines of `width` bytes, and gives its event. One end at most is on the host.
cl::Event moveLines(cl_command_queue queue, const ByteLines& from, const ByteLines& to, std::size_t width,
                    std::size_t count, std::span<const cl_event> waitList);

}  // namespace kgen
