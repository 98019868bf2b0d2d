#include "api/overlap.hpp"

#include <algorithm>
#include <numeric>

namespace kgen {
namespace {

/// The bytes of one vector or matrix, as evenly spaced lines.
struct Footprint {
  explicit Footprint(const Placed& placed) : view(placed.stored->view), element(bytesOf(view.type)) {
    const Stored& stored = *placed.stored;
    const auto step = static_cast<std::size_t>(std::abs(std::int64_t{placed.argument->increment}));
    span = width = pitch = stored.span(*placed.argument) * element;
    if (stored.form == Form::vector && step != 1) {
      width = element;
      pitch = step * element;
    } else if (stored.hasLeadingDimension()) {
      width = stored.contiguous() * element;
      pitch = placed.argument->ld * element;
    }
    isTriangle = stored.form == Form::matrix && !view.isGeneral();
  }

  [[nodiscard]] std::size_t lines() const { return (span - width) / pitch + 1; }

  /// A line's first byte, and the one after its last.
  [[nodiscard]] std::array<std::size_t, 2> line(std::size_t index) const {
    const std::size_t begin = start + index * pitch;
    if (!isTriangle) return {begin, begin + width};
    const std::size_t unit = view.structure == Structure::unitTriangular ? 1 : 0;
    if (view.lower != view.rowMajor) return {begin + (index + unit) * element, begin + width};
    return {begin, begin + (index + 1 - unit) * element};
  }

  [[nodiscard]] bool meets(const Footprint& other) const {
    if (lines() > other.lines()) return other.meets(*this);
    // Most blocks of one matrix are told apart by their place within a line.
    const std::size_t period = std::gcd(pitch, other.pitch);
    const std::size_t apart = (other.start % period + period - start % period) % period;
    if (apart >= width && period - apart >= other.width) return false;
    for (std::size_t i = 0; i < lines(); ++i) {
      const auto [begin, end] = line(i);
      for (std::size_t j = (begin - std::min(begin, other.start)) / other.pitch;
           j < other.lines() && other.start + j * other.pitch < end; ++j) {
        const auto [otherBegin, otherEnd] = other.line(j);
        if (std::max(begin, otherBegin) < std::min(end, otherEnd)) return true;
      }
    }
    return false;
  }

  View view;
  std::size_t element;
  std::size_t start = 0;
  std::size_t span = 0;
  std::size_t width = 0;
  std::size_t pitch = 0;
  bool isTriangle = false;
};

std::size_t startOf(const Call& call, const Placed& placed, std::size_t product) {
  const Argument& argument = *placed.argument;
  const std::size_t offset =
      isListed(call.batching) ? argument.offsets[product] : argument.offset + product * argument.stride;
  return placed.origin + offset * bytesOf(placed.stored->view.type);
}

}  // namespace

bool overlap(const Call& call, const Placed& first, const Placed& second) {
  if (first.root != second.root) return false;
  Footprint one(first);
  Footprint other(second);
  std::vector<std::size_t> starts(call.batch);
  for (std::size_t i = 0; i < call.batch; ++i) starts[i] = startOf(call, second, i);
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());
  // With equal strides, the first and the last product have every distance to the other operand's that any has.
  const bool inStep = call.batching == Batching::strided &&
                      first.argument->stride * one.element == second.argument->stride * other.element;
  for (std::size_t i = 0; i < call.batch; i += inStep ? std::max<std::size_t>(call.batch - 1, 1) : 1) {
    one.start = startOf(call, first, i);
    auto near = std::ranges::lower_bound(starts, one.start - std::min(one.start, other.span - 1));
    for (; near != starts.end() && *near < one.start + one.span; ++near) {
      other.start = *near;
      if (one.meets(other)) return true;
    }
  }
  return false;
}

bool outputsOverlap(const Call& call, const Stored& stored, const Argument& argument) {
  const Footprint each({&stored, &argument});
  const std::size_t span = each.span / each.element;
  const std::size_t run = each.width / each.element;
  const std::size_t ld = each.pitch / each.element;
  if (call.batching == Batching::strided) {
    for (std::size_t apart = 1; apart < call.batch && apart * argument.stride < span; ++apart) {
      const std::size_t shift = apart * argument.stride % ld;
      if (shift < run || ld - shift < run) return true;
    }
    return false;
  }
  // Sorting costs as much as a batch of small products, and programs tend to repeat one list.
  thread_local std::vector<std::size_t> lastAccepted;
  std::vector<std::size_t> sorted(argument.offsets, argument.offsets + call.batch);
  std::vector<std::size_t> question = sorted;
  question.insert(question.end(), {span, run, ld});
  if (question == lastAccepted) return false;
  std::sort(sorted.begin(), sorted.end());
  for (auto first = sorted.begin(); first + 1 != sorted.end(); ++first) {
    if (first[1] - *first >= span) continue;
    for (std::size_t line = *first; line < *first + span; line += ld) {
      const auto other = std::lower_bound(first + 1, sorted.end(), line - std::min(line, run - 1));
      if (other != sorted.end() && *other < line + run) return true;
    }
  }
  lastAccepted = std::move(question);
  return false;
}

}  // namespace kgen
