#include "runtime/rectangle.hpp"

#include <algorithm>

namespace kgen {
namespace {

bool overlap(const ByteLines& from, const ByteLines& to, std::size_t width, std::size_t count) {
  if (from.buffer != to.buffer) return false;
  const auto [first, second] =
      std::minmax({from, to}, [](const ByteLines& a, const ByteLines& b) { return a.start < b.start; });
  const std::size_t apart = second.start - first.start;
  if (apart >= (count - 1) * first.pitch + width) return false;
  return from.pitch != to.pitch || apart % from.pitch < width || from.pitch - apart % from.pitch < width;
}

cl::Event enqueueLines(cl_command_queue queue, const ByteLines& from, const ByteLines& to, std::size_t width,
                       std::size_t count, std::span<const cl_event> waitList) {
  using Triple = std::array<std::size_t, 3>;
  // Drivers want an origin within its line.
  const Triple fromOrigin{from.start % from.pitch, from.start / from.pitch};
  const Triple toOrigin{to.start % to.pitch, to.start / to.pitch};
  const Triple zero{};
  const Triple region{width, count, 1};
  const std::size_t bytes = width * count;
  const bool flat = count == 1 || (from.pitch == width && to.pitch == width);
  cl::Event done;
  const auto enqueue = [&](auto function, auto... arguments) {
    check(function(queue, arguments..., static_cast<cl_uint>(waitList.size()),
                   waitList.empty() ? nullptr : waitList.data(), &done()),
          "the transfer");
  };
  constexpr std::size_t noSlices = 0;
  constexpr cl_bool nonBlocking = CL_FALSE;
  if (from.buffer == nullptr) {
    const char* const host = static_cast<const char*>(from.host) + from.start;
    flat ? enqueue(clEnqueueWriteBuffer, to.buffer, nonBlocking, to.start, bytes, host)
         : enqueue(clEnqueueWriteBufferRect, to.buffer, nonBlocking, toOrigin.data(), zero.data(), region.data(),
                   to.pitch, noSlices, from.pitch, noSlices, host);
  } else if (to.buffer == nullptr) {
    char* const host = static_cast<char*>(const_cast<void*>(to.host)) + to.start;
    flat ? enqueue(clEnqueueReadBuffer, from.buffer, nonBlocking, from.start, bytes, host)
         : enqueue(clEnqueueReadBufferRect, from.buffer, nonBlocking, fromOrigin.data(), zero.data(), region.data(),
                   from.pitch, noSlices, to.pitch, noSlices, host);
  } else {
    flat ? enqueue(clEnqueueCopyBuffer, from.buffer, to.buffer, from.start, to.start, bytes)
         : enqueue(clEnqueueCopyBufferRect, from.buffer, to.buffer, fromOrigin.data(), toOrigin.data(), region.data(),
                   from.pitch, noSlices, to.pitch, noSlices);
  }
  return done;
}

}  // namespace

cl::Event moveLines(cl_command_queue queue, const ByteLines& from, const ByteLines& to, std::size_t width,
                    std::size_t count, std::span<const cl_event> waitList) {
  if (overlap(from, to, width, count)) throw Error(CL_MEM_COPY_OVERLAP, "the source and the target overlap");
  // NVIDIA's driver refuses a rectangle unless its buffer holds a whole pitch for the last line.
  const auto lacksGap = [&](const ByteLines& end) {
    return end.buffer != nullptr && end.start + count * end.pitch > cl::Buffer(end.buffer, true).getInfo<CL_MEM_SIZE>();
  };
  if (count == 1 || (!lacksGap(from) && !lacksGap(to))) return enqueueLines(queue, from, to, width, count, waitList);
  const auto last = [&](ByteLines end) {
    end.start += (count - 1) * end.pitch;
    return end;
  };
  const cl::Event others = enqueueLines(queue, from, to, width, count - 1, waitList);
  return enqueueLines(queue, last(from), last(to), width, 1, {&others(), 1});
}

}  // namespace kgen
