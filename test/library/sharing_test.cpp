// Calls that several queues share, and calls that are streamed from host memory.

#include <set>

#include "netlib/system_blas.hpp"
#include "runtime/system.hpp"
#include "sharing/host_team.hpp"
#include "support/checks.hpp"
#include "support/driver_spy.hpp"

namespace kgen {
namespace {

/// Room for a few blocks of 64 x 64 floats.
constexpr std::size_t littleMemory = 200000;

std::vector<Call> callsOfManyBlocks() {
  Call overwriting = makeCall("sgemm", "NN", 333, 170, 200, clblasRowMajor);
  overwriting.beta = 0;
  return {overwriting, makeCall("ssymm", "RL", 150, 270, 0), makeCall("ssyr2k", "UN", 0, 290, 130),
          makeCall("strmm", "LUNN", 300, 140, 0), makeCall("strsm", "LLNN", 700, 100, 0)};
}

void expectRight(const HostProblem& host, Contender& contender) {
  contender.run();
  kgen::expectRight(host, [&](std::size_t slot) { return contender.operand(slot); });
}

/// Two devices, or halves of one. A GPU can only stand in for both.
const std::vector<Compute>& pair() {
  static const auto& computes = *new std::vector<Compute>([] {
    const bool divisible = compute().device.getInfo<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>() > 1;
    const std::string name = system::environment("KGEN_DEVICE");
    return divisible ? severalDevices(name.empty() ? "PoCL" : name, 2)
                     : std::vector{compute(), Compute(compute().device, compute().context)};
  }());
  return computes;
}

TEST(Sharing, QueuesFetchAndStoreManyBlocks) {
  for (const Call& call : callsOfManyBlocks()) {
    const HostProblem host(call, HostProblem::Purpose::testing);
    expectRight(host, *queueTeamContender(host, pair(), littleMemory));
  }
}

TEST(Sharing, HostMatricesLargerThanTheDevicesAreStreamed) {
  const std::array devices{compute().device, compute().device};
  for (const Call& call : callsOfManyBlocks()) {
    const HostProblem host(call, HostProblem::Purpose::testing);
    expectRight(host, *hostTeamContender(host, devices, littleMemory));
  }
}

TEST(Sharing, DevicesWithDoublesTakeTheShareOfOneWithout) {
  const std::array devices{compute().device, compute().device};
  const HostProblem host(makeCall("dgemm", "NN", 130, 170, 90), HostProblem::Purpose::testing);
  DriverSpy spy;
  spy.editsDevice = [asked = 0](int question, void* answer) mutable {
    if (question == CL_DEVICE_DOUBLE_FP_CONFIG && asked++ == 1) *static_cast<cl_device_fp_config*>(answer) = 0;
  };
  expectRight(host, *hostTeamContender(host, devices, 2 * littleMemory));
}

TEST(Sharing, OneHostMatrixMayBeBothInputsOfSymm) {
  Call call = makeCall("ssymm", "LU", 150, 150, 0);
  call.operands[1] = call.operands[0];
  HostProblem host(call, HostProblem::Purpose::timing);
  host.arrays[1] = host.arrays[0];
  HostCopy copy(host);
  copy.call.operands[1].host = copy.call.operands[0].host;
  sharing::HostTeam(std::array{compute().device}, littleMemory).run(copy.call, {});
  kgen::expectRight(host, [&](std::size_t slot) { return copy.array(slot); });
}

TEST(Sharing, AStreamThatFailsLeavesWholeTilesAndTheStepsThatFinishIt) {
  const TemporaryFolder folder;
  const Setting cache("CLBLAS_CACHE_PATH", folder.path.string());
  const HostProblem host(makeCall("strsm", "LLNN", 250, 70, 0), HostProblem::Purpose::testing);
  std::unique_ptr<sharing::HostTeam> team;
  std::set<std::size_t> remainders;
  // The step is prime, so that the fault meets each kind of call.
  for (long failing = 0;; failing += 7) {
    if (!team) {
      team = std::make_unique<sharing::HostTeam>(std::array{compute().device}, littleMemory);
      team->run(HostCopy(host).call, {});
    }
    HostCopy copy(host);
    DriverSpy spy;
    spy.failing = failing;
    try {
      team->run(copy.call, {});
    } catch (const std::exception&) {
      remainders.insert(team->unfinished().size());
      for (const Call& step : team->unfinished()) netlib::runInSystem(step);
      team.reset();
    }
    kgen::expectRight(host, [&](std::size_t slot) { return copy.array(slot); });
    if (spy.failed.empty()) break;
  }
  EXPECT_GT(remainders.size(), 2U);
}

class SharedCall : public testing::TestWithParam<cl_command_queue_properties> {
 protected:
  void SetUp() override {
    if (pair()[0].device == pair()[1].device) GTEST_SKIP() << "there is only one device";
    for (const Compute& each : pair()) handles.push_back(queues.emplace_back(each.context, each.device, GetParam())());
  }

  // Intel's runtime can hang if an out-of-order queue is released while a worker still holds its last kernel.
  void TearDown() override {
    for (const cl::CommandQueue& queue : queues) queue.finish();
  }

  /// Gives what the library logs.
  std::string enqueueOnAll(const Call& call, const std::vector<cl_event>& waitList) {
    std::vector<cl_event> made(handles.size());
    testing::internal::CaptureStderr();
    EXPECT_EQ(callClblas(call, {static_cast<cl_uint>(handles.size()), handles.data(),
                                static_cast<cl_uint>(waitList.size()), waitList.data(), made.data()}),
              clblasSuccess)
        << clblasGetErrorText();
    events = std::vector<cl::Event>(made.begin(), made.end());
    return testing::internal::GetCapturedStderr();
  }

  const Setting logging{"KGEN_LOG", "1"};
  std::vector<cl::CommandQueue> queues;
  std::vector<cl_command_queue> handles;
  std::vector<cl::Event> events;
};

TEST_P(SharedCall, WaitsForItsListAndGivesEachQueueAnEventThatCoversIt) {
  for (const std::size_t size : {1201, 30}) {
    const HostProblem host(makeCall("sgemm", "NN", size, size + 6, size + 9), HostProblem::Purpose::testing);
    const DeviceProblem problem(host, pair()[0].context);
    cl::UserEvent gate(pair()[0].context);
    EXPECT_EQ(enqueueOnAll(problem.call, {gate()}).find("shared by 2") != std::string::npos, size > 30);
    for (std::size_t i = 0; i < events.size(); ++i) {
      EXPECT_EQ(events[i].getInfo<CL_EVENT_COMMAND_QUEUE>(), queues[i]);
      EXPECT_GT(events[i].getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_RUNNING);
    }
    gate.setStatus(CL_COMPLETE);
    events.back().wait();
    kgen::expectRight(problem, pair()[0].queue);
  }
}

TEST_P(SharedCall, MayKeepAllOperandsInOneBufferAndPassesOverANullQueue) {
  const HostProblem host(makeCall("sgemm", "NN", 1201, 1207, 1210), HostProblem::Purpose::testing);
  const DeviceProblem problem(host, pair()[0].context);
  const cl::CommandQueue& plain = pair()[0].queue;
  constexpr std::size_t apart = 8U << 20U;
  const cl::Buffer all(pair()[0].context, CL_MEM_READ_WRITE, 3 * apart);
  Call call = problem.call;
  for (std::size_t slot = 0; slot < 3; ++slot) {
    plain.enqueueCopyBuffer(problem.buffers[slot], all, 0, slot * apart, host.arrays[slot].bytes());
    call.operands.at(slot).buffer = all();
    call.operands.at(slot).offset += slot * apart / sizeof(float);
  }
  plain.finish();
  handles.push_back(nullptr);
  EXPECT_NE(enqueueOnAll(call, {}).find("shared by 2"), std::string::npos);
  events.back().wait();
  plain.enqueueCopyBuffer(all, problem.buffers[2], 2 * apart, 0, host.arrays[2].bytes());
  kgen::expectRight(problem, plain);
}

TEST_P(SharedCall, InALoopMakesItsBuffersOnceAndLeaksNothing) {
  const HostProblem host(makeCall("sgemm", "NN", 1201, 1207, 1210), HostProblem::Purpose::timing);
  const DeviceProblem problem(host, pair()[0].context);
  DriverSpy spy;
  long madeByTheFirst = 0;
  for (int round = 0; round < 4; ++round) {
    enqueueOnAll(problem.call, {});
    if (GetParam() != 0) cl::WaitForEvents(events);
    if (round == 0) madeByTheFirst = spy.buffersMade;
  }
  cl::WaitForEvents(events);
  events.clear();
  // On an out-of-order queue, each event comes from filling a buffer of one byte.
  EXPECT_EQ(spy.buffersMade, madeByTheFirst + (GetParam() != 0 ? 3 * std::ssize(handles) : 0));
  clblasTeardown();
  EXPECT_EQ(spy.references, 0);
}

TEST_P(SharedCall, ThatFailsLeavesNoWorkBeyondItsQueuesAndLeaksNothing) {
  const TemporaryFolder folder;
  const Setting cache("CLBLAS_CACHE_PATH", folder.path.string());
  Call call = makeCall("sgemm", "NN", 1201, 1207, 1210);
  call.beta = 0;
  const HostProblem host(call, HostProblem::Purpose::testing);
  const DeviceProblem problem(host, pair()[0].context);
  const auto attempt = [&] {
    return callClblas(problem.call, {static_cast<cl_uint>(handles.size()), handles.data(), 0, nullptr, nullptr});
  };
  ASSERT_NE(enqueueOnAll(problem.call, {}).find("shared by 2"), std::string::npos);
  TearDown();
  const HostArray right = problem.download(pair()[0].queue, 2);
  const Setting quiet("KGEN_LOG", "0");
  std::set<std::string> functions;
  for (long failing = 0; !HasFailure(); failing += std::getenv("KGEN_TEST_ALL") == nullptr ? 5 : 1) {
    DriverSpy spy;
    spy.failing = failing;
    const clblasStatus status = attempt();
    spy.failing = -1;
    EXPECT_TRUE(status == clblasSuccess || !spy.failed.empty());
    TearDown();
    if (status != clblasSuccess) {
      queues[0].enqueueWriteBuffer(problem.buffers[2], CL_TRUE, 0, host.output().bytes(), host.output().data());
      EXPECT_TRUE(problem.download(queues[0], 2) == host.output()) << "a tile came late after " << spy.failed;
      EXPECT_EQ(attempt(), clblasSuccess) << "after " << spy.failed << " failed: " << clblasGetErrorText();
      TearDown();
    }
    if (problem.download(queues[0], 2) != right) kgen::expectRight(problem, queues[0]);
    clblasTeardown();
    EXPECT_EQ(spy.references, 0) << "after call " << failing << ", to " << spy.failed << ", failed";
    if (spy.failed.empty()) break;
    functions.insert(spy.failed);
  }
  EXPECT_GT(functions.size(), 8U);
}

INSTANTIATE_TEST_SUITE_P(Sharing, SharedCall, testing::Values(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));

}  // namespace
}  // namespace kgen
