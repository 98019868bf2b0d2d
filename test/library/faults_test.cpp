// Each OpenCL call fails in turn. The caller gets a status or a right answer, nothing leaks, and the next call works.

#include <cstring>
#include <set>

#include "runtime/device_query.hpp"
#include "support/checks.hpp"
#include "support/driver_spy.hpp"

namespace kgen {
namespace {

/// Runs `attempt` once for each OpenCL call that it makes, with that call failing. Gives the functions that failed.
std::set<std::string> failInTurn(const std::function<void(DriverSpy&, long failing)>& attempt) {
  std::set<std::string> functions;
  compute();
  for (long failing = 0; !testing::Test::HasFailure(); ++failing) {
    clblasTeardown();
    DriverSpy spy;
    attempt(spy, failing);
    clblasTeardown();
    EXPECT_EQ(spy.references, 0) << "after call " << failing << ", to " << spy.failed << ", failed";
    if (spy.failed.empty()) break;
    functions.insert(spy.failed);
  }
  return functions;
}

/// The second of two calls meets the fault too, when its kernels and workspace are already there.
std::set<std::string> failCallInTurn(const Call& call, const char* strategy,
                                     cl_command_queue_properties properties = 0) {
  const HostProblem host(call, HostProblem::Purpose::testing);
  cl::CommandQueue queue(compute().context, compute().device, properties);
  return failInTurn([&](DriverSpy& spy, long failing) {
    std::list<std::pair<DeviceProblem, cl::Event>> calls;
    for (int i = 0; i < 3; ++i) calls.emplace_back(DeviceProblem(host, compute().context), cl::Event());
    clblasSetStrategy(strategy);
    spy.failing = spy.calls + failing;
    for (auto& [problem, done] : calls) {
      const bool mustWork = &done == &calls.back().second;
      if (mustWork) spy.failing = -1;
      const clblasStatus status = callClblas(problem.call, {1, &queue(), 0, nullptr, &done()});
      EXPECT_EQ(status == clblasSuccess, done() != nullptr);
      EXPECT_EQ(status == clblasSuccess, *clblasGetErrorText() == '\0');
      EXPECT_TRUE(!mustWork || status == clblasSuccess)
          << "after " << spy.failed << " failed: " << clblasGetErrorText();
    }
    clblasSetStrategy(nullptr);
    queue.finish();
    for (const auto& [problem, done] : calls) {
      if (done() != nullptr) expectRight(problem);
    }
  });
}

class Faults : public testing::Test {
  const TemporaryFolder folder_;
  const Setting cache_{"CLBLAS_CACHE_PATH", folder_.path.string()};
};

TEST_F(Faults, InAProductWithWorkspace) {
  const auto functions = failCallInTurn(makeCall("sgemm", "NN", 9, 7, 200), "direct,g4x4,i2x2,k1,p2",
                                        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (const char* function :
       {"clCreateBuffer", "clCreateProgramWithBinary", "clEnqueueNDRangeKernel", "clGetEventInfo"}) {
    EXPECT_EQ(functions.count(function), 1U) << function;
  }
}

TEST_F(Faults, InAListedBatchWhoseStrategyMayChange) {
  Call call = makeCall("sgemm", "NN", 9, 7, 5);
  call.batching = Batching::listed;
  call.batch = 3;
  EXPECT_EQ(failCallInTurn(call, nullptr).count("clCreateBuffer"), 1U);
}

TEST_F(Faults, InAProductThatCannotDoWithoutWorkspace) {
  EXPECT_EQ(failCallInTurn(makeCall("strmv", "UNN", 0, 30, 0), nullptr).count("clCreateBuffer"), 1U);
}

TEST_F(Faults, InACallWithNothingToDo) {
  Call call = makeCall("saxpy", "", 0, 5, 0);
  call.alpha = 0;
  EXPECT_EQ(failCallInTurn(call, nullptr).count("clEnqueueMarkerWithWaitList"), 1U);
}

TEST_F(Faults, InTheCompiler) {
  const Setting noCache("CLBLAS_CACHE_PATH", nullDevice);
  const auto functions = failCallInTurn(makeCall("srotg", "", 0, 0, 0), nullptr);
  for (const char* function :
       {"clCreateProgramWithSource", "clBuildProgram", "clCreateCommandQueue", "clWaitForEvents"}) {
    EXPECT_EQ(functions.count(function), 1U) << function;
  }
}

TEST_F(Faults, InTransfers) {
  const auto functions = failInTurn([](DriverSpy& spy, long failing) {
    cl_command_queue queue = compute().queue();
    std::array host{1, 2, 3, 4, 5, 6, 7, 8};
    spy.failing = spy.calls + failing;
    const cl::Buffer buffer(clblasCreateMatrixFromHost(compute().context(), clblasColumnMajor, 2, 4, 4, 3, host.data(),
                                                       0, 2, queue, 0, nullptr, nullptr));
    const bool worked =
        buffer() != nullptr && clblasCopyVector(0, 4, buffer(), 0, buffer(), 0, queue, 0, nullptr) == 0 &&
        clblasCopyMatrix(clblasColumnMajor, 1, 2, 4, buffer(), 0, 3, buffer(), 6, 3, queue, 0, nullptr) == 0 &&
        clblasWriteVector(1, 4, host.data(), 7, buffer(), 0, queue, 0, nullptr) == 0 &&
        clblasCopyVector(1, 4, buffer(), 0, buffer(), 1, queue, 0, nullptr) == 0 &&
        clblasFillVector(1, 4, buffer(), 3, &host[6], queue, 0, nullptr) == 0 &&
        clblasReadMatrix(clblasColumnMajor, 2, 4, 4, buffer(), 0, 3, host.data(), 0, 2, queue, 0, nullptr) == 0 &&
        clblasReadVector(1, 4, buffer(), 4, host.data(), 7, queue, 0, nullptr) == 0;
    spy.failing = -1;
    compute().queue.finish();
    EXPECT_EQ(worked, spy.failed.empty()) << spy.failed;
    EXPECT_TRUE(!worked || host == (std::array{8, 8, 7, 4, 1, 6, 3, 4}));
  });
  EXPECT_EQ(std::ranges::count_if(functions, [](const std::string& name) { return name.starts_with("clEnqueue"); }), 8);
}

TEST_F(Faults, WithNoMemoryForWorkspaceAStrategyRunsThatNeedsNone) {
  for (const Call& call :
       {makeCall("sgemm", "TN", 1500, 1400, 1300), makeCall("sgemm", "NN", 30, 30, 90000),
        makeCall("ssymv", "L", 0, 900, 0), makeCall("sdot", "", 0, 900000, 0), makeCall("strsv", "LNN", 0, 900, 0)}) {
    const HostProblem host(call, HostProblem::Purpose::testing);
    const DeviceProblem problem(host, compute().context);
    DriverSpy spy;
    spy.refused = "clCreateBuffer";
    EXPECT_EQ(enqueue(problem.call), clblasSuccess) << describe(call) << ": " << clblasGetErrorText();
    expectRight(problem);
  }
}

TEST_F(Faults, ThatLastAWholeCallAreNamedAndThenForgotten) {
  for (const auto& [call, function] : {std::pair{makeCall("strsm", "LLNN", 8, 8, 0), "clCreateKernel"},
                                       {makeCall("sgemm", "NN", 8, 8, 8), "clCreateKernel"},
                                       {makeCall("strmv", "UNN", 0, 30, 0), "clEnqueueNDRangeKernel"}}) {
    const HostProblem host(call, HostProblem::Purpose::testing);
    const DeviceProblem problem(host, compute().context);
    if (call.level() == 2) expectRight(call);
    DriverSpy spy;
    spy.refused = function;
    EXPECT_NE(enqueue(problem.call), clblasSuccess);
    EXPECT_NE(std::string(clblasGetErrorText()).find(function), std::string::npos) << clblasGetErrorText();
    spy.refused.clear();
    expectRight(call);
  }
}

TEST_F(Faults, ADeviceWithoutDoublesRefusesThemAndRunsTheRest) {
  DriverSpy spy;
  spy.editsDevice = [](int question, void* answer) {
    if (question == CL_DEVICE_DOUBLE_FP_CONFIG) *static_cast<cl_device_fp_config*>(answer) = 0;
  };
  for (const Call& routine : allRoutines()) {
    const HostProblem host(makeCall(routineName(routine), variantsOf(routine).front(), 3, 4, 2),
                           HostProblem::Purpose::testing);
    const DeviceProblem problem(host, compute().context);
    if (isDouble(routine.type)) {
      EXPECT_EQ(enqueue(problem.call), clblasInvalidDevice) << describe(host.call);
    }
  }
  expectRight(makeCall("scnrm2", "", 0, 40, 0));
}

TEST_F(Faults, ThatPassAreNotHeldAgainstAStrategy) {
  const Call call = makeCall("sgemm", "NN", 20, 20, 20);
  const Strategy best = expectRight(*executorAs(testDevice()), call).plan.launches.front().strategy;
  const auto executor = executorAs(testDevice());
  const auto built = [&] {
    return executor->build({[&](Planner& planner) { plan(planner, call); }}).plan.launches.front().strategy;
  };
  {
    DriverSpy spy;
    spy.failing = 0;
    EXPECT_NE(built(), best);
  }
  EXPECT_EQ(built(), best);
}

TEST(Drivers, IntelsGpusAreToldOfLargeBuffers) {
  Device device = testDevice();
  DriverSpy spy;
  spy.editsDevice = [](int question, void* answer) {
    if (question == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(answer) = CL_DEVICE_TYPE_GPU;
    if (question == CL_DEVICE_GLOBAL_MEM_SIZE) *static_cast<cl_ulong*>(answer) = 16ULL << 30U;
  };
  spy.editsPlatform = [](int question, void* answer) {
    if (question == CL_PLATFORM_NAME) std::memcpy(answer, "Intel", 5);
  };
  device.buildOptions = queryDevice(compute().device).buildOptions;
  EXPECT_EQ(device.buildOptions, "-cl-intel-greater-than-4GB-buffer-required");
  // Other drivers refuse that option.
  device.buildOptions = "-DLARGE_BUFFERS";
  expectRight(*executorAs(device), makeCall("sscal", "", 0, 5, 0));
  EXPECT_TRUE(spy.buildOptions.ends_with(device.buildOptions));
}

/// Makes the device one of the embedded profile, with 64-bit integers or without.
void editAsEmbedded(int question, void* answer, bool hasLongs) {
  const auto overwrite = [&](std::string_view text) { text.copy(static_cast<char*>(answer), text.size()); };
  if (question == CL_DEVICE_PROFILE) overwrite("EMBEDDED");
  if (question == CL_DEVICE_EXTENSIONS) {
    std::fill_n(static_cast<char*>(answer), std::strlen(static_cast<char*>(answer)), ' ');
    if (hasLongs) overwrite("cles_khr_int64");
  }
}

TEST(Drivers, AnEmbeddedDeviceWithAllThatIsNeededIsUsed) {
  compute();
  clblasTeardown();
  DriverSpy spy;
  spy.editsDevice = [](int question, void* answer) { editAsEmbedded(question, answer, true); };
  EXPECT_TRUE(std::ranges::contains(matchingDevices("cpu,gpu"), compute().device));
  expectRight(makeCall("sgemm", "NT", 5, 6, 7));
  clblasTeardown();
}

TEST(Drivers, AnotherEmbeddedDeviceIsRefusedWithWhatItLacks) {
  const HostProblem host(makeCall("sscal", "", 0, 5, 0), HostProblem::Purpose::testing);
  const DeviceProblem problem(host, compute().context);
  const std::string refusal = testDevice().name + " has OpenCL's embedded profile, and lacks ";
  clblasTeardown();
  DriverSpy spy;
  spy.editsDevice = [](int question, void* answer) { editAsEmbedded(question, answer, false); };
  EXPECT_EQ(enqueue(problem.call), clblasInvalidDevice);
  EXPECT_EQ(clblasGetErrorText(), refusal + "64-bit integers (cles_khr_int64)");
  EXPECT_TRUE(matchingDevices("").empty());

  spy.editsDevice = [](int question, void* answer) {
    editAsEmbedded(question, answer, true);
    if (question == CL_DEVICE_COMPILER_AVAILABLE) *static_cast<cl_bool*>(answer) = CL_FALSE;
    if (question == CL_DEVICE_SINGLE_FP_CONFIG) *static_cast<cl_device_fp_config*>(answer) = CL_FP_ROUND_TO_ZERO;
  };
  EXPECT_EQ(enqueue(problem.call), clblasInvalidDevice);
  EXPECT_EQ(clblasGetErrorText(), refusal + "a compiler, rounding to nearest, infinities and NaNs");
}

TEST(Drivers, AnEmulatorIsUsedOnlyIfItIsNamed) {
  compute();
  DriverSpy spy;
  spy.editsDevice = [](int question, void* answer) {
    if (question == CL_DEVICE_NAME) std::memcpy(answer, "Emulate", 7);
  };
  EXPECT_TRUE(matchingDevices("").empty());
  EXPECT_TRUE(matchingDevices("cpu,gpu").empty());
  EXPECT_EQ(matchingDevices("EMULATE").size(), allDevices().size());
}

}  // namespace
}  // namespace kgen
