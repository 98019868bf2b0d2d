// Nothing grows with the number of calls, contexts or set-ups.

#include "api/library.hpp"
#include "support/checks.hpp"
#include "support/driver_spy.hpp"

namespace kgen {
namespace {

class Lifetime : public testing::Test {
  const TemporaryFolder folder_;
  const Setting cache_{"CLBLAS_CACHE_PATH", folder_.path.string()};
};

TEST_F(Lifetime, ContextsComeAndGo) {
  const HostProblem host(makeCall("strmv", "UNN", 0, 30, 0), HostProblem::Purpose::testing);
  const cl::Device device = compute().device;
  DriverSpy spy;
  // A GPU takes a good part of a second to make a context.
  const int count = testDevice().cpu ? 1000 : 12;
  long mostReferences = 0;
  for (int i = 0; i < count; ++i) {
    const cl::Context context(device);
    cl::CommandQueue queue(context, device);
    const DeviceProblem problem(host, context);
    ASSERT_EQ(callClblas(problem.call, {1, &queue(), 0, nullptr, nullptr}), clblasSuccess) << clblasGetErrorText();
    expectRight(problem, queue);
    if (i <= static_cast<int>(Library::mostExecutors)) mostReferences = std::max(mostReferences, spy.references);

    ASSERT_LE(spy.references, mostReferences);
  }
  clblasTeardown();
  EXPECT_EQ(spy.references, 0);
}

TEST_F(Lifetime, CallsLeaveNothingBehind) {
  const HostProblem host(makeCall("sgemm", "NN", 4, 4, 32), HostProblem::Purpose::timing);
  const DeviceProblem problem(host, compute().context);
  DriverSpy spy;
  clblasSetStrategy("direct,g4x4,i2x2,k1,p2");
  const auto makeCalls = [&](int count) {
    for (int i = 1; i <= count; ++i) {
      cl::Event done;
      ASSERT_EQ(callClblas(problem.call, {1, &compute().queue(), 0, nullptr, i % 2 == 0 ? &done() : nullptr}),
                clblasSuccess);
      if (i % 100 == 0) done.wait();
    }
  };
  makeCalls(5000);
  const long references = spy.references;
  const long buffers = spy.buffersMade;
  [[maybe_unused]] const double mebibytes = residentMebibytes();
  makeCalls(10 * callsToMake(3000));
  clblasSetStrategy(nullptr);
  EXPECT_EQ(spy.references, references);
  EXPECT_EQ(spy.buffersMade, buffers);
#ifndef __SANITIZE_ADDRESS__  // It holds freed memory back, and finds leaks itself.
  EXPECT_LT(residentMebibytes(), mebibytes + 4);
#endif
}

TEST_F(Lifetime, ALoopWithNoWaitUsesOneWorkspace) {
  const HostProblem host(makeCall("sgemm", "TN", 512, 8, 50000), HostProblem::Purpose::timing);
  const DeviceProblem problem(host, compute().context);
  ASSERT_EQ(enqueue(problem.call), clblasSuccess);
  DriverSpy spy;
  for (int i = 0; i < 50; ++i) ASSERT_EQ(enqueue(problem.call), clblasSuccess);
  compute().queue.finish();
  EXPECT_EQ(spy.buffersMade, 0);
}

TEST_F(Lifetime, SetUpAndTearDownRepeat) {
  const Call call = makeCall("sgemm", "NN", 9, 8, 7);
  compute();
  DriverSpy spy;
  for (int i = 0; i < 20; ++i) {
    ASSERT_EQ(clblasSetup(), clblasSuccess);
    expectRight(call);
    clblasTeardown();
    EXPECT_EQ(spy.references, 0);
  }
}

}  // namespace
}  // namespace kgen
