#include "api/validate.hpp"

#include <algorithm>

#include "model/integers.hpp"
#include "model/text.hpp"

namespace kgen {
namespace {

constexpr std::size_t largestBatch = (std::size_t{1} << 31U) - 1;

template <class... Args>
void require(bool holds, cl_int status, std::format_string<Args...> reason, Args&&... args) {
  if (!holds) throw Error(status, formatted(reason, std::forward<Args>(args)...));
}

/// The statuses for A, B, C, X and Y follow each other. So do the leading dimensions' and the increments'.
cl_int statusFor(const Stored& stored, clblasStatus ofA) {
  return ofA + static_cast<cl_int>(std::string_view("ABCXY").find(stored.role));
}

/// The operand as messages name it.
std::string_view nameOf(const Call& call, const Stored& stored, std::size_t slot) {
  constexpr std::array scalars{"buffer argument 1", "buffer argument 2", "buffer argument 3", "buffer argument 4",
                               "buffer argument 5"};
  if (stored.kind != 'S') return {&stored.role, 1};
  return call.isIn(Routine::dot, Routine::amax) ? "the result" : scalars.at(slot);
}

std::size_t lastOffset(const Call& call, const Argument& argument) {
  if (call.batching == Batching::listed) return *std::max_element(argument.offsets, argument.offsets + call.batch);
  return saturated(argument.offset, call.batch - 1, argument.stride);
}

/// Two products that write one element would race. Outputs may interleave, as long as they share none.
bool outputsOverlap(const Call& call, const Stored& stored, const Argument& argument) {
  const std::size_t span = stored.span(argument);
  const std::size_t run = stored.contiguous();
  if (call.batching == Batching::strided) {
    for (std::size_t apart = 1; apart < call.batch && apart * argument.stride < span; ++apart) {
      const std::size_t shift = apart * argument.stride % argument.ld;
      if (shift < run || argument.ld - shift < run) return true;
    }
    return false;
  }
  // Sorting costs as much as a batch of small products, and programs tend to repeat one list.
  thread_local std::vector<std::size_t> lastAccepted;
  std::vector<std::size_t> sorted(argument.offsets, argument.offsets + call.batch);
  std::vector<std::size_t> question = sorted;
  question.insert(question.end(), {span, run, argument.ld});
  if (question == lastAccepted) return false;
  std::sort(sorted.begin(), sorted.end());
  for (auto first = sorted.begin(); first + 1 != sorted.end(); ++first) {
    if (first[1] - *first >= span) continue;
    for (std::size_t line = *first; line < *first + span; line += argument.ld) {
      const auto other = std::lower_bound(first + 1, sorted.end(), line - std::min(line, run - 1));
      if (other != sorted.end() && *other < line + run) return true;
    }
  }
  lastAccepted = std::move(question);
  return false;
}

template <class Value>
bool query(cl_mem buffer, cl_mem_info name, Value& value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles.
  return clGetMemObjectInfo(buffer, name, sizeof(Value), &value, nullptr) == CL_SUCCESS;
}

}  // namespace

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
      call.isIn(Routine::scal, Routine::realScal) || (call.routine == Routine::trsm && call.type != Type::f64);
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

void validateShape(const Call& call) {
  const auto requireEnum = [](std::string_view name, unsigned value, unsigned count) {
    require(value < count, clblasInvalidValue, "{} is {}, which is out of range", name, static_cast<int>(value));
  };
  requireEnum("order", call.order, 2);
  requireEnum("side", call.side, 2);
  requireEnum("uplo", call.uplo, 2);
  requireEnum("transA", call.transA, 3);
  requireEnum("transB", call.transB, 3);
  requireEnum("diag", call.diag, 2);
  require(call.hasValidTranspose(), clblasInvalidValue, "trans must be clblasNoTrans or {}",
          call.isHermitian() ? "clblasConjTrans" : "clblasTrans");
  const auto requireSize = [&](char parameter, char name, std::size_t size) {
    require(size != 0 || !call.has(parameter), clblasInvalidDim, "{} is 0", name);
    require(call.level() != 2 || size <= largestSize, clblasInvalidDim, "{} is above 2^29, the limit in level 2", name);
  };
  requireSize('m', 'M', call.m);
  requireSize('n', 'N', call.n);
  if (call.isRankK()) requireSize('k', 'K', call.k);
  require(call.routine != Routine::amax || call.n <= UINT32_MAX, clblasInvalidDim,
          "N is above what the result can count");
  require(call.batch != 0 && call.batch <= largestBatch, clblasInvalidDim, "batchCount must be from 1 to {}",
          largestBatch);
  const auto stored = storedOperands(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    const Argument& argument = call.operands[i];
    const Stored& operand = *stored[i];
    if (operand.kind == 'M' || operand.kind == 'B') {
      require(argument.ld >= operand.contiguous(), statusFor(operand, clblasInvalidLeadDimA),
              "the leading dimension of {} is {}; it must be at least {}", operand.role, argument.ld,
              operand.contiguous());
    }
    require(argument.increment != 0, statusFor(operand, clblasInvalidLeadDimA), "the increment of {} is 0",
            operand.role);
    require(call.batching != Batching::listed || argument.offsets != nullptr, clblasInvalidValue,
            "the list of offsets of {} is null", operand.role);
  }
}

void validateBuffers(Call& call, cl_context context) {
  const auto stored = storedOperands(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    Argument& argument = call.operands[i];
    const std::string_view name = nameOf(call, *stored[i], i);
    cl_mem_object_type kind = 0;
    std::size_t bytes = 0;
    cl_context owner = nullptr;
    std::uintptr_t hostPointer = 0;
    require(argument.buffer != nullptr && query(argument.buffer, CL_MEM_TYPE, kind) && kind == CL_MEM_OBJECT_BUFFER &&
                query(argument.buffer, CL_MEM_SIZE, bytes) && query(argument.buffer, CL_MEM_CONTEXT, owner) &&
                query(argument.buffer, CL_MEM_HOST_PTR, hostPointer),
            statusFor(*stored[i], clblasInvalidMatA), "{} is not a buffer", name);
    require(owner == context, clblasInvalidContext, "{} belongs to another context than the queue", name);
    const std::size_t held = bytes / static_cast<std::size_t>(bytesOf(stored[i]->view.type));
    const std::size_t needed = saturated(lastOffset(call, argument), 1, stored[i]->span(argument));
    require(needed <= held, statusFor(*stored[i], clblasInsufficientMemMatA),
            "{} needs {} elements, but its buffer holds {}", name, needed, held);
    argument.bufferAligned = hostPointer % alignedBytes == 0;
    // A single line's leading dimension may be anything, but kernels multiply by it.
    if (stored[i]->strided() == 1) argument.ld = std::min(argument.ld, roundUp(held, std::size_t{alignedBytes}));
  }
  require(call.batch == 1 || !outputsOverlap(call, *stored[2], call.operands[2]), clblasInvalidValue,
          "the outputs of the batch overlap");
}

}  // namespace kgen
