#include "api/validate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/integers.hpp"

namespace kgen {
namespace {

constexpr std::array matrixNames{'A', 'B', 'C'};
constexpr std::array invalidMatrix{clblasInvalidMatA, clblasInvalidMatB, clblasInvalidMatC};
constexpr std::array invalidLd{clblasInvalidLeadDimA, clblasInvalidLeadDimB, clblasInvalidLeadDimC};
constexpr std::array tooSmall{clblasInsufficientMemMatA, clblasInsufficientMemMatB, clblasInsufficientMemMatC};
constexpr std::size_t largestBatch = (std::size_t{1} << 31U) - 1;

template <class... Args>
void require(bool holds, cl_int status, fmt::format_string<Args...> reason, Args&&... args) {
  if (!holds) throw Error(status, fmt::format(reason, std::forward<Args>(args)...));
}

/// first + count * step, or the largest size if that overflows.
std::size_t saturated(std::size_t first, std::size_t count, std::size_t step) {
  std::size_t result = 0;
  return __builtin_mul_overflow(count, step, &result) || __builtin_add_overflow(result, first, &result) ? SIZE_MAX
                                                                                                        : result;
}

std::size_t spanOf(const StoredMatrix& stored, std::size_t ld) {
  return saturated(stored.contiguous(), stored.strided() - 1, ld);
}

std::size_t lastOffset(const Level3Call& call, const MatrixArgument& argument) {
  if (call.batching == Batching::listed) return *std::max_element(argument.offsets, argument.offsets + call.batch);
  return saturated(argument.offset, call.batch - 1, argument.stride);
}

/// Two products that write one element would race. Outputs may interleave, as long as they share none.
bool outputsOverlap(const Level3Call& call, const StoredMatrix& stored, const MatrixArgument& argument) {
  const std::size_t span = spanOf(stored, argument.ld);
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

Target validateQueues(const Queues& queues) {
  require(queues.count != 0 && queues.queues != nullptr, clblasInvalidValue, "there is no command queue");
  cl_command_queue queue = queues.queues[0];
  Target target;
  cl_command_queue_properties properties = 0;
  const auto ask = [&](cl_command_queue_info name, std::size_t size, void* value) {
    require(queue != nullptr && clGetCommandQueueInfo(queue, name, size, value, nullptr) == CL_SUCCESS,
            clblasInvalidCommandQueue, "commandQueues[0] is not a command queue");
  };
  ask(CL_QUEUE_CONTEXT, sizeof(cl_context), &target.context);
  ask(CL_QUEUE_DEVICE, sizeof(cl_device_id), &target.device);
  ask(CL_QUEUE_PROPERTIES, sizeof properties, &properties);
  require(queues.waitCount == 0 || queues.waitList != nullptr, clblasInvalidEventWaitList, "eventWaitList is null");
  target.submission = {
      queue, (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0, {queues.waitList, queues.waitCount}};
  require(std::ranges::count(target.submission.waitList, nullptr) == 0, clblasInvalidEventWaitList,
          "eventWaitList holds a null event");
  return target;
}

void validateShape(const Level3Call& call) {
  const auto requireEnum = [](std::string_view name, unsigned value, unsigned count) {
    require(value < count, clblasInvalidValue, "{} is {}, which is out of range", name, static_cast<int>(value));
  };
  requireEnum("order", call.order, 2);
  requireEnum("side", call.side, 2);
  requireEnum("uplo", call.uplo, 2);
  requireEnum("transA", call.transA, 3);
  requireEnum("transB", call.transB, 3);
  requireEnum("diag", call.diag, 2);
  if (call.isRankUpdate() && isComplex(call.type)) {
    require(call.transA != (call.isHermitian() ? clblasTrans : clblasConjTrans), clblasInvalidValue,
            "trans must be clblasNoTrans or {}", call.isHermitian() ? "clblasConjTrans" : "clblasTrans");
  }
  require(call.isRankUpdate() ? call.k != 0 : call.m != 0, clblasInvalidDim, "{} is 0",
          call.isRankUpdate() ? 'K' : 'M');
  require(call.n != 0, clblasInvalidDim, "N is 0");
  require(call.batch != 0 && call.batch <= largestBatch, clblasInvalidDim, "batchCount must be from 1 to {}",
          largestBatch);
  const auto stored = storedMatrices(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    const MatrixArgument& argument = call.matrices[i];
    require(argument.ld >= stored[i]->contiguous(), invalidLd[i],
            "the leading dimension of {} is {}; it must be at least {}", matrixNames[i], argument.ld,
            stored[i]->contiguous());
    require(call.batching != Batching::listed || argument.offsets != nullptr, clblasInvalidValue,
            "the list of offsets of {} is null", matrixNames[i]);
  }
}

void validateBuffers(Level3Call& call, cl_context context) {
  const auto stored = storedMatrices(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    MatrixArgument& argument = call.matrices[i];
    cl_mem_object_type kind = 0;
    std::size_t bytes = 0;
    cl_context owner = nullptr;
    std::uintptr_t hostPointer = 0;
    require(argument.buffer != nullptr && query(argument.buffer, CL_MEM_TYPE, kind) && kind == CL_MEM_OBJECT_BUFFER &&
                query(argument.buffer, CL_MEM_SIZE, bytes) && query(argument.buffer, CL_MEM_CONTEXT, owner) &&
                query(argument.buffer, CL_MEM_HOST_PTR, hostPointer),
            invalidMatrix[i], "{} is not a buffer", matrixNames[i]);
    require(owner == context, clblasInvalidContext, "{} belongs to another context than the queue", matrixNames[i]);
    const std::size_t held = bytes / static_cast<std::size_t>(bytesOf(stored[i]->view.type));
    const std::size_t needed = saturated(lastOffset(call, argument), 1, spanOf(*stored[i], argument.ld));
    require(needed <= held, tooSmall[i], "{} needs {} elements, but its buffer holds {}", matrixNames[i], needed, held);
    argument.bufferAligned = hostPointer % alignedBytes == 0;
    // A single line's leading dimension may be anything, but kernels multiply by it.
    if (stored[i]->strided() == 1) argument.ld = std::min(argument.ld, roundUp(held, std::size_t{alignedBytes}));
  }
  require(call.batch == 1 || !outputsOverlap(call, *stored[2], call.matrices[2]), clblasInvalidValue,
          "the outputs of the batch overlap");
}

}  // namespace kgen
