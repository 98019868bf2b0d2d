#include "runtime/opencl.hpp"

#include "model/strategy.hpp"

namespace kgen {

cl::Context contextOf(cl_command_queue queue) {
  cl_context context = nullptr;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the value is a handle.
  check(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, static_cast<void*>(&context), nullptr),
        "clGetCommandQueueInfo");
  return cl::Context(context, true);
}

cl::Event enqueueMarker(cl_command_queue queue, std::span<const cl_event> waitList) {
  cl::Event event;
  check(clEnqueueMarkerWithWaitList(queue, static_cast<cl_uint>(waitList.size()),
                                    waitList.empty() ? nullptr : waitList.data(), &event()),
        "clEnqueueMarkerWithWaitList");
  return event;
}

cl::Event flushedMarker(cl_command_queue queue, std::span<const cl_event> waitList) {
  cl::Event event = enqueueMarker(queue, waitList);
  check(clFlush(queue), "clFlush");
  return event;
}

cl::Event enqueueNothing(const Submission& submission) {
  auto [queue, inOrder, waitList] = submission;
  if (inOrder) return enqueueMarker(queue, waitList);
  // A marker with no list waits for all earlier work of the queue, and on PoCL so does any marker.
  const cl::Buffer byte(contextOf(queue), CL_MEM_READ_WRITE, 1);
  cl::Event event;
  check(clEnqueueFillBuffer(queue, byte(), "", 1, 0, 1, static_cast<cl_uint>(waitList.size()),
                            waitList.empty() ? nullptr : waitList.data(), &event()),
        "clEnqueueFillBuffer");
  return event;
}

Error currentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const cl::Error& error) {
    return {error.err(), std::string(error.what()) + " failed with status " + std::to_string(error.err())};
  } catch (const StrategyError& error) {
    return {CL_INVALID_VALUE, error.what()};
  } catch (const std::bad_alloc&) {
    return {CL_OUT_OF_HOST_MEMORY, "the host is out of memory"};
  } catch (const std::exception& error) {
    return {CL_OUT_OF_RESOURCES, error.what()};
  }
}

}  // namespace kgen
