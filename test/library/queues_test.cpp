#include <thread>

#include "support/checks.hpp"

namespace kgen {
namespace {

/// It packs on any device, so each call has several launches and borrows workspace.
constexpr const char* packing = "panel,g32x24,i8x4,k64,v4";

struct Problem {
  explicit Problem(unsigned seed)
      : host(makeCall("sgemm", "NN", 90 + seed, 80, 70), HostProblem::Purpose::testing, seed) {}

  cl::Event enqueueOn(cl::CommandQueue& queue, const std::vector<cl_event>& waitList = {}) const {
    cl::Event done;
    clblasSetStrategy(packing);
    EXPECT_EQ(callClblas(device.call, {1, &queue(), static_cast<cl_uint>(waitList.size()), waitList.data(), &done()}),
              clblasSuccess)
        << clblasGetErrorText();
    clblasSetStrategy(nullptr);
    return done;
  }

  HostProblem host;
  DeviceProblem device{host, compute().context};
};

cl::CommandQueue outOfOrderQueue() {
  return {compute().context, compute().device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
}

TEST(Queues, ACallReturnsAtOnceAndRunsAfterItsWaitList) {
  const Problem problem(1);
  cl::CommandQueue queue(compute().context, compute().device);
  cl::UserEvent gate(compute().context);
  const cl::Event done = problem.enqueueOn(queue, {gate()});
  queue.flush();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_GT(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE);
  gate.setStatus(CL_COMPLETE);
  done.wait();
  expectRight(problem.device);
}

TEST(Queues, OneEventCoversACallOnAnOutOfOrderQueue) {
  cl::CommandQueue queue = outOfOrderQueue();
  std::list<Problem> problems;
  std::vector<cl::Event> events;
  for (unsigned seed = 0; seed < 12; ++seed) problems.emplace_back(seed);
  events.reserve(problems.size());
  for (const Problem& problem : problems) events.push_back(problem.enqueueOn(queue));
  auto event = events.begin();
  for (const Problem& problem : problems) {
    (event++)->wait();
    expectRight(problem.device);
  }
}

TEST(Queues, ACallThatIsHeldBackDoesNotHoldUpAnotherQueue) {
  const Problem held(2);
  const Problem other(1);
  cl::CommandQueue first = outOfOrderQueue();
  cl::CommandQueue second = outOfOrderQueue();
  cl::UserEvent gate(compute().context);
  const cl::Event heldDone = held.enqueueOn(first, {gate()});
  other.enqueueOn(second).wait();
  gate.setStatus(CL_COMPLETE);
  heldDone.wait();
  expectRight(other.device);
  expectRight(held.device);
}

TEST(Queues, ThreadsShareKernelsAndWorkspace) {
  std::list<Problem> problems;
  for (unsigned seed = 0; seed < 48; ++seed) problems.emplace_back(seed);
  {
    std::vector<std::jthread> threads;
    for (const Problem& problem : problems) {
      threads.emplace_back([&problem, shares = threads.size() % 2 == 0] {
        cl::CommandQueue queue = shares ? compute().queue : cl::CommandQueue(compute().context, compute().device);
        problem.enqueueOn(queue).wait();
      });
    }
  }
  for (const Problem& problem : problems) expectRight(problem.device);
}

TEST(Queues, ThreadsMayHaveContextsOfTheirOwn) {
  const HostProblem host(makeCall("ssymv", "L", 0, 300, 0), HostProblem::Purpose::testing);
  const cl::Device device = compute().device;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      Compute own(device);
      for (int i = 0; i < 20; ++i) {
        const DeviceProblem problem(host, own.context);
        ASSERT_EQ(callClblas(problem.call, {1, &own.queue(), 0, nullptr, nullptr}), clblasSuccess)
            << clblasGetErrorText();
        expectRight(problem, own.queue);
      }
    });
  }
}

TEST(Queues, EverySlotGetsAnEventEvenWithNothingToDo) {
  const Problem problem(1);
  const cl::CommandQueue second(compute().context, compute().device);
  std::array queues{compute().queue(), second()};
  Call call = problem.device.call;
  call.alpha = 0;
  call.beta = 1;
  std::array<cl_event, 2> events{};
  ASSERT_EQ(callClblas(call, {2, queues.data(), 0, nullptr, events.data()}), clblasSuccess);
  for (cl_event event : events) EXPECT_EQ(cl::Event(event).wait(), CL_SUCCESS);
  EXPECT_TRUE(problem.device.download(compute().queue, 2) == problem.host.output());
}

TEST(Queues, TeardownLeavesQueuedWorkToFinish) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const Problem problem(seed);
    ASSERT_EQ(clblasSetup(), clblasSuccess);
    const cl::Event done = problem.enqueueOn(compute().queue);
    clblasTeardown();
    clblasTeardown();
    expectRight(problem.device);
  }
}

TEST(Queues, ACallWithNothingToDoWaitsOnlyForItsList) {
  cl::CommandQueue queue = outOfOrderQueue();
  cl::UserEvent gate(compute().context);
  const Problem unrelated(1);
  unrelated.enqueueOn(queue, {gate()});
  const cl::Buffer x(compute().context, CL_MEM_READ_WRITE, 32);
  std::array<cl::Event, 2> done;
  EXPECT_EQ(clblasSaxpy(4, 0, x(), 0, 1, x(), 4, 1, 1, &queue(), 0, nullptr, &done[0]()), clblasSuccess);
  EXPECT_EQ(clblasCopyVectorAsync(0, 4, x(), 0, x(), 4, queue(), 0, nullptr, &done[1]()), clblasSuccess);
  queue.flush();
  for (const cl::Event& event : done) {
    for (int i = 0; i < 500 && event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() != CL_COMPLETE; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    // NVIDIA's driver runs all of a queue's commands in order.
    if (testDevice().computeCapability == 0) {
      EXPECT_EQ(event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE);
    }
  }
  gate.setStatus(CL_COMPLETE);
  queue.finish();
}

}  // namespace
}  // namespace kgen
