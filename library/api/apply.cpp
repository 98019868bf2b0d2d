#include "api/library.hpp"
#include "api/submit.hpp"
#include "api/transfer.hpp"
#include "arrays/bound_call.hpp"

clblasStatus clblasApply(const char* routine, const clblasOptions* options, cl_uint numArrays,
                         const clblasArray* arrays, cl_command_queue commandQueue, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* event) {
  using namespace kgen;
  using Work = arrays::BoundCall::Work;
  clblasStatus submitted = clblasSuccess;
  const clblasStatus status = guarded([&] {
    arrays::BoundCall bound(routine, options, {arrays, numArrays});
    if (isListed(bound.call().batching)) {
      std::size_t bytes = 0;
      require(clGetMemObjectInfo(bound.outputBuffer(), CL_MEM_SIZE, sizeof bytes, &bytes, nullptr) == CL_SUCCESS,
              bound.call().level() == 3 ? clblasInvalidMatC : clblasInvalidVecY, "the output is not a buffer");
      bound.listBatch(bytes);
    }
    const Queues queues{1, &commandQueue, numEventsInWaitList, eventWaitList, event};
    if (bound.work() == Work::call || bound.work() == Work::scaling) {
      submitted = submit(bound.call(), queues);
      return;
    }
    // A fill of no elements gives the event alone.
    constexpr cl_double2 zero{};
    const Argument& result = bound.call().operands[0];
    const auto bytes = static_cast<std::size_t>(bytesOf(arrays::typeOf(arrays[0])));
    const std::size_t count = bound.work() == Work::zero ? 1 : 0;
    fill({clblasColumnMajor, bytes, count, 1, commandQueue, numEventsInWaitList, eventWaitList, true, event},
         {result.buffer, nullptr, result.offset, 1, 1, 1}, &zero);
  });
  return status != clblasSuccess ? status : submitted;
}
