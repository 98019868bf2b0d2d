#include "api/transfer.hpp"

#include <bit>
#include <climits>
#include <cstring>
#include <utility>

#include "api/library.hpp"
#include "api/validate.hpp"
#include "planning/routines.hpp"
#include "runtime/rectangle.hpp"

namespace kgen {
namespace {

void require(bool holds, const char* reason) {
  if (!holds) throw Error(clblasInvalidValue, reason);
}

/// A transfer as lines of bytes, which is how OpenCL's rectangle commands see it.
class Rectangle {
 public:
  explicit Rectangle(const Transfer& transfer)
      : transfer_(transfer),
        queue_(transfer.queue),
        target_(validateQueues({1, &queue_, transfer.waitCount, transfer.waitList, nullptr})),
        rowMajor_(transfer.order == clblasRowMajor) {
    require(static_cast<unsigned>(transfer.order) <= clblasColumnMajor, "order is out of range");
    require(transfer.elementBytes != 0, "the element size is 0");
  }

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] bool isEmpty() const { return transfer_.rows == 0 || transfer_.cols == 0; }
  [[nodiscard]] std::size_t run() const { return rowMajor_ ? transfer_.cols : transfer_.rows; }
  [[nodiscard]] std::size_t lines() const { return rowMajor_ ? transfer_.rows : transfer_.cols; }
  [[nodiscard]] std::size_t width() const { return run() * transfer_.elementBytes; }
  [[nodiscard]] std::size_t pitch(const Side& side) const {
    return (lines() == 1 ? run() : side.ld) * transfer_.elementBytes;
  }
  [[nodiscard]] bool isContiguous(const Side& side) const { return pitch(side) == width(); }
  [[nodiscard]] const cl_event* waitList() const { return transfer_.waitCount == 0 ? nullptr : transfer_.waitList; }

  static void requireInside(const Transfer& transfer, const Side& side) {
    require(side.rows < INT_MAX && side.cols < INT_MAX, "a matrix has 2^31 rows or columns, or more");
    require(side.row < side.rows && side.col < side.cols && transfer.rows <= side.rows - side.row &&
                transfer.cols <= side.cols - side.col,
            "the region is not inside its matrix");
  }

  /// The bytes before the region. Checks that all of it is inside the matrix, and the buffer if it is in one.
  [[nodiscard]] std::size_t start(const Side& side, bool onHost) const {
    requireInside(transfer_, side);
    require(lines() == 1 || side.ld >= run(), "a leading dimension is too small");
    const std::size_t first =
        saturated(saturated(side.offset, 1, rowMajor_ ? side.col : side.row), rowMajor_ ? side.row : side.col, side.ld);
    const std::size_t end =
        saturated(0, saturated(saturated(first, 1, run()), lines() - 1, side.ld), transfer_.elementBytes);
    if (onHost) require(side.host != nullptr, "a host pointer is null");
    if (!onHost && side.buffer == nullptr) throw Error(clblasInvalidMemObject, "a buffer is null");
    require(end <= (onHost ? SIZE_MAX - 1 : cl::Buffer(side.buffer, true).getInfo<CL_MEM_SIZE>()),
            "the region runs past its buffer");
    return first * transfer_.elementBytes;
  }

  void end(cl::Event done) const {
    if (done() == nullptr) done = enqueueNothing(target_.submission);
    if (!transfer_.async) done.wait();
    if (transfer_.event != nullptr) *transfer_.event = std::exchange(done(), nullptr);
  }

 private:
  const Transfer& transfer_;
  cl_command_queue queue_;
  Target target_;
  bool rowMajor_;
};

}  // namespace

void move(const Transfer& transfer, Direction direction, const Side& from, const Side& to) {
  const Rectangle rectangle(transfer);
  if (rectangle.isEmpty()) {
    if (direction == Direction::write)
      for (const Side* side : {&from, &to}) Rectangle::requireInside(transfer, *side);
    return rectangle.end({});
  }
  const ByteLines source{from.buffer, rectangle.start(from, direction == Direction::write), rectangle.pitch(from),
                         from.host};
  const ByteLines target{to.buffer, rectangle.start(to, direction == Direction::read), rectangle.pitch(to), to.host};
  rectangle.end(moveLines(transfer.queue, source, target, rectangle.width(), rectangle.lines(),
                          rectangle.target().submission.waitList));
}

void fill(const Transfer& transfer, const Side& to, const void* pattern) {
  const Rectangle rectangle(transfer);
  const std::size_t size = transfer.elementBytes;
  require(pattern != nullptr, "the pattern is null");
  if (rectangle.isEmpty()) return rectangle.end({});
  const std::size_t start = rectangle.start(to, false);
  cl::Event done;
  const std::size_t bytes = rectangle.width() * rectangle.lines();
  std::array<std::int64_t, 2> bits{};
  const bool fitsKernel = std::has_single_bit(size) && size <= sizeof bits;
  // NVIDIA's own fill can lose the context beyond 2 GiB. But a kernel must not write a read-only buffer.
  const bool contiguous = rectangle.isContiguous(to);
  if ((contiguous && (start + bytes <= INT_MAX || !fitsKernel)) ||
      (cl::Buffer(to.buffer, true).getInfo<CL_MEM_FLAGS>() & CL_MEM_READ_ONLY) != 0) {
    for (std::size_t line = 0; line < (contiguous ? 1 : rectangle.lines()); ++line) {
      const cl::Event before = std::exchange(done, {});
      check(clEnqueueFillBuffer(transfer.queue, to.buffer, pattern, size, start + line * rectangle.pitch(to),
                                contiguous ? bytes : rectangle.width(), line == 0 ? transfer.waitCount : 1,
                                line == 0 ? rectangle.waitList() : &before(), &done()),
            "clEnqueueFillBuffer");
    }
    return rectangle.end(std::move(done));
  }
  require(fitsKernel, "the element size must be 1, 2, 4, 8 or 16");
  std::memcpy(bits.data(), pattern, size);
  const auto describe = [&](Planner& planner) {
    const Operand whole{.buffer = to.buffer, .offset = toSigned(start / size), .ld = toSigned(to.ld)};
    const std::int64_t run = toSigned(rectangle.run());
    const std::int64_t lines = toSigned(rectangle.lines());
    for (std::int64_t line = 0; line < lines; line += largestSize) {
      for (std::int64_t first = 0; first < run; first += largestSize) {
        const Sizes part{std::min(run - first, largestSize), std::min(lines - line, largestSize)};
        planner.add(fillOf(whole.block(first, line), part, static_cast<int>(size), bits));
      }
    }
  };
  const Target& target = rectangle.target();
  const Job job{.describe = describe, .wantsEvent = true};
  rectangle.end(Library::instance()->executor(target.context, target.device)->run(job, target.submission).event);
}

}  // namespace kgen
