#include "api/validate.hpp"

#include <algorithm>

#include "api/overlap.hpp"
#include "model/integers.hpp"
#include "model/text.hpp"

namespace kgen {
namespace {

constexpr std::size_t largestBatch = (std::size_t{1} << 31U) - 1;

/// The statuses for A, B, C, X and Y follow each other. So do the leading dimensions' and the increments'.
/// Z has those of C.
cl_int statusFor(const Stored& stored, clblasStatus ofA) {
  return ofA + (stored.name == 'Z' ? 2 : stored.name >= 'X' ? 3 + stored.name - 'X' : stored.name - 'A');
}

/// The operand as messages name it.
std::string_view nameOf(const Call& call, const Stored& stored, std::size_t slot) {
  constexpr std::array scalars{"buffer argument 1", "buffer argument 2", "buffer argument 3", "buffer argument 4",
                               "buffer argument 5"};
  if (!stored.title.empty()) return stored.title;
  if (stored.form != Form::scalars) return {&stored.name, 1};
  return call.isReduction() ? "the result" : scalars.at(slot);
}

std::size_t lastOffset(const Call& call, const Argument& argument) {
  if (isListed(call.batching)) return *std::max_element(argument.offsets, argument.offsets + call.batch);
  return saturated(argument.offset, call.batch - 1, argument.stride);
}

template <class Value>
bool query(cl_mem buffer, cl_mem_info name, Value& value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles.
  return clGetMemObjectInfo(buffer, name, sizeof(Value), &value, nullptr) == CL_SUCCESS;
}

/// Whether each element of the two operands is one that the routine reads before it writes, and needs only once.
bool worksInPlace(const Call& call, const Placed& x, const Placed& y) {
  const auto start = [&](const Placed& each) {
    return each.origin + lastOffset(call, *each.argument) * bytesOf(call.type);
  };
  using enum Routine;
  if (call.batch > 1 || start(x) != start(y)) return false;
  if (call.routine == omatcopy) return call.transA == clblasNoTrans && x.argument->ld == y.argument->ld;
  return std::ranges::contains(std::array{copy, axpy, swap, had}, call.routine) &&
         (call.n == 1 || x.argument->increment == y.argument->increment);
}

void validateImage(const Convolution& shape) {
  const auto isWithin = [](std::size_t count, std::size_t each = 1) {
    return count != 0 && each != 0 && saturated(0, count, each) <= largestSize;
  };
  require(static_cast<unsigned>(shape.mode) < 2, clblasInvalidValue, "mode is {}, which is out of range", shape.mode);
  for (const Convolution::Along& axis : {shape.y, shape.x}) {
    require(isWithin(axis.size) && isWithin(saturated(axis.size, 2, axis.padding)) && isWithin(axis.stride) &&
                isWithin(axis.taps, axis.dilation),
            clblasInvalidDim,
            "the padded image, the dilated window and the stride must each span from 1 to 2^29 pixels");
  }
  require(isWithin(shape.pixels()) && isWithin(shape.patches()) && isWithin(shape.channels, shape.window()) &&
              shape.elements() <= largestBatch,
          clblasInvalidDim,
          "an image must have from 1 to 2^29 pixels, patches and values in a patch, and under 2^31 values");
  require(shape.images != 0 && shape.images <= largestBatch, clblasInvalidDim, "batchCount must be from 1 to {}",
          largestBatch);
}

void requireApart(const Call& call, const std::array<Placed, mostOperands>& places) {
  // A reduction stores its result after it has read everything.
  if (call.isReduction()) return;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i].stored == nullptr || !places[i].stored->written) continue;
    for (std::size_t j = 0; j < places.size(); ++j) {
      const Stored* const other = places[j].stored;
      if (j == i || other == nullptr || !(other->written || other->read)) continue;
      require(!overlap(call, places[i], places[j]) || worksInPlace(call, places[i], places[j]), clblasInvalidValue,
              "{} is written, and overlaps {}", nameOf(call, *places[i].stored, i), nameOf(call, *other, j));
    }
  }
}

}  // namespace

Placed validateBuffer(const Call& call, const Stored& stored, Argument& argument, cl_context context,
                      std::size_t slot) {
  const std::string_view name = nameOf(call, stored, slot);
  cl_mem_object_type kind = 0;
  std::size_t bytes = 0;
  cl_context owner = nullptr;
  std::uintptr_t hostPointer = 0;
  cl_mem_flags flags = 0;
  Placed place{&stored, &argument};
  require(argument.buffer != nullptr && query(argument.buffer, CL_MEM_TYPE, kind) && kind == CL_MEM_OBJECT_BUFFER &&
              query(argument.buffer, CL_MEM_SIZE, bytes) && query(argument.buffer, CL_MEM_CONTEXT, owner) &&
              query(argument.buffer, CL_MEM_HOST_PTR, hostPointer) && query(argument.buffer, CL_MEM_FLAGS, flags) &&
              query(argument.buffer, CL_MEM_ASSOCIATED_MEMOBJECT, place.root) &&
              (place.root == nullptr || query(argument.buffer, CL_MEM_OFFSET, place.origin)),
          statusFor(stored, clblasInvalidMatA), "{} is not a buffer", name);
  require(owner == context, clblasInvalidContext, "{} belongs to another context than the queue", name);
  const std::size_t held = bytes / static_cast<std::size_t>(bytesOf(stored.view.type));
  const std::size_t needed = saturated(lastOffset(call, argument), 1, stored.span(argument));
  require(needed <= held, statusFor(stored, clblasInsufficientMemMatA), "{} needs {} elements, but its buffer holds {}",
          name, needed, held);
  argument.writeOnly = (flags & CL_MEM_WRITE_ONLY) != 0;
  require(!stored.written || (flags & CL_MEM_READ_ONLY) == 0, statusFor(stored, clblasInvalidMatA),
          "{} is written, but its buffer is CL_MEM_READ_ONLY", name);
  require(!argument.writeOnly || !stored.read, statusFor(stored, clblasInvalidMatA),
          "{} is read, but its buffer is CL_MEM_WRITE_ONLY", name);
  if (place.root == nullptr) place.root = argument.buffer;
  if (hostPointer != 0) place = {place.stored, &argument, nullptr, hostPointer};
  argument.bufferAligned = hostPointer % alignedBytes == 0;
  // A single line's leading dimension may be anything, but kernels multiply by it.
  if (stored.strided() == 1) argument.ld = std::min(argument.ld, roundUp(held, std::size_t{alignedBytes}));
  return place;
}

std::optional<Target> targetOf(cl_command_queue queue) {
  Target target;
  cl_command_queue_properties properties = 0;
  const auto ask = [&](cl_command_queue_info name, std::size_t size, void* value) {
    return clGetCommandQueueInfo(queue, name, size, value, nullptr) == CL_SUCCESS;
  };
  if (queue == nullptr || !ask(CL_QUEUE_CONTEXT, sizeof(cl_context), &target.context) ||
      !ask(CL_QUEUE_DEVICE, sizeof(cl_device_id), &target.device) ||
      !ask(CL_QUEUE_PROPERTIES, sizeof properties, &properties)) {
    return std::nullopt;
  }
  target.submission = {queue, (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0};
  return target;
}

Target validateQueues(const Queues& queues, const Call& call) {
  // clBLAS has another status for this in SCAL, and in TRSM other than DTRSM.
  const bool strict =
      call.traits().operation == Operation::scal || (call.routine == Routine::trsm && call.type != Type::f64);
  require(queues.count != 0 && queues.queues != nullptr, strict ? clblasInvalidCommandQueue : clblasInvalidValue,
          "there is no command queue");
  require(!strict || std::count(queues.queues + 1, queues.queues + queues.count, nullptr) == 0,
          clblasInvalidCommandQueue, "a command queue is null");
  std::optional<Target> target = targetOf(queues.queues[0]);
  if (!target) throw Error(clblasInvalidCommandQueue, "commandQueues[0] is not a command queue");
  require(queues.waitCount == 0 || queues.waitList != nullptr, clblasInvalidEventWaitList, "eventWaitList is null");
  const std::span waitList(queues.waitList, queues.waitCount);
  require(!std::ranges::contains(waitList, nullptr), clblasInvalidEventWaitList, "eventWaitList holds a null event");
  target->submission.waitList = waitList;
  return *target;
}

StoredOperands validateShape(const Call& call) {
  requireEnum("order", call.order, 2);
  requireEnum("side", call.side, 2);
  requireEnum("uplo", call.uplo, 2);
  requireEnum("transA", call.transA, 3);
  requireEnum("transB", call.transB, 3);
  requireEnum("diag", call.diag, 2);
  require(call.hasValidTranspose(), clblasInvalidValue, "trans must be clblasNoTrans or {}",
          call.isHermitian() ? "clblasConjTrans" : "clblasTrans");
  const auto requireSize = [&](Takes parameter, char name, std::size_t size) {
    require(size != 0 || !call.has(parameter), clblasInvalidDim, "{} is 0", name);
    require(call.level() == 1 || call.level() == 3 || size <= largestSize, clblasInvalidDim,
            "{} is above 2^29, the limit outside levels 1 and 3", name);
  };
  requireSize(Takes::m, 'M', call.m);
  requireSize(Takes::n, 'N', call.n);
  if (call.isRankK()) requireSize(Takes::k, 'K', call.k);
  if (call.hasImage()) validateImage(call.convolution);
  require(!call.isSearch() || call.n <= UINT32_MAX, clblasInvalidDim, "N is above what the result can count");
  require(call.batch != 0 && call.batch <= largestBatch, clblasInvalidDim, "batchCount must be from 1 to {}",
          largestBatch);
  StoredOperands stored = storedOperands(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    const Argument& argument = call.operands[i];
    const Stored& operand = *stored[i];
    if (operand.hasLeadingDimension()) {
      require(argument.ld >= operand.contiguous(), statusFor(operand, clblasInvalidLeadDimA),
              "the leading dimension of {} is {}; it must be at least {}", operand.name, argument.ld,
              operand.contiguous());
    }
    require(argument.increment != 0, statusFor(operand, clblasInvalidLeadDimA), "the increment of {} is 0",
            operand.name);
    require(!isListed(call.batching) || argument.offsets != nullptr, clblasInvalidValue,
            "the list of offsets of {} is null", operand.name);
  }
  return stored;
}

void validateBuffers(Call& call, const StoredOperands& stored, cl_context context) {
  std::array<Placed, mostOperands> places;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    try {
      places.at(i) = validateBuffer(call, *stored[i], call.operands.at(i), context, i);
    } catch (Error& error) {
      error.slot = i;
      throw;
    }
  }
  requireApart(call, places);
  const std::size_t output = call.routine == Routine::axpy ? 1 : 2;
  require(call.batch == 1 || !outputsOverlap(call, *stored[output], call.operands[output]), clblasInvalidValue,
          "the outputs of the batch overlap");
}

}  // namespace kgen
