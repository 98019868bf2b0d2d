#include "runtime/tally.hpp"

#include <map>

#include "model/geometry.hpp"
#include "model/text.hpp"

namespace kgen {

cl::Event Tally::read(cl_command_queue queue, cl_mem workspace, const Launch& fallback,
                      std::span<const cl_event> waitList) {
  const Operand& gate = fallback[Role::gate];
  const std::int64_t tiles = tileCount(fallback.sizes, fallback.spec.gate);
  readings_.push_back({fallback.spec.strategy, tiles, gate.stride,
                       std::vector<cl_uint>(gate.stride * (fallback.sizes.batch - 1) + tiles)});
  const std::span<cl_uint> flags = readings_.back().flags;
  cl::Event event;
  check(clEnqueueReadBuffer(queue, workspace, CL_FALSE, gate.offset * sizeof(cl_uint), flags.size_bytes(), flags.data(),
                            static_cast<cl_uint>(waitList.size()), waitList.empty() ? nullptr : waitList.data(),
                            &event()),
        "clEnqueueReadBuffer");
  return done_ = event;
}

std::string Tally::describe() const {
  std::map<std::string, std::array<std::int64_t, 2>, std::greater<>> counts;
  for (const auto& [fallback, tiles, stride, flags] : readings_) {
    auto& [turnedAway, all] = counts[toString(fallback)];
    for (std::int64_t first = 0; first < std::ssize(flags); first += stride) {
      turnedAway += std::ranges::count(std::span(flags).subspan(first, tiles), 1U);
      all += tiles;
    }
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts)
    parts.push_back(formatted("{} of {} tiles fell back to {}", count[0], count[1], name));
  return joined(parts, "; ");
}

}  // namespace kgen
