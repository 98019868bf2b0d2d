// Drivers and threads with little room: short loops, and small stacks.

#include "runtime/system.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

// CI also runs these on Mesa's llvmpipe, which ends a work-item's loops after 65,535 turns.
TEST(LongLoops, AreRight) {
  Call band = makeCall("stbsv", "LNN", 0, 70001, 3);
  Call batch = makeCall("hgemm", "NT", 3, 2, 70001);
  batch.batching = Batching::strided;
  batch.batch = 2;
  for (const Call& call : {makeCall("sgemm", "NN", 512, 512, 512), makeCall("sgemv", "N", 5000, 5000, 0),
                           makeCall("saxpy", "", 0, 16'000'000, 0), makeCall("sgemv", "N", 3, 1'200'000, 0),
                           makeCall("sgemm", "NN", 9, 9, 600'000), makeCall("sdot", "", 0, 3'000'000, 0),
                           makeCall("ssymv", "L", 0, 3000, 0), makeCall("strsm", "LLNN", 300, 9, 0), band, batch}) {
    expectRight(call);
  }
}

TEST(LongLoops, ThatCannotBeCutAreRefused) {
  Device device = profile("small");
  device.mostTurns = 1 << 15;
  const Catalog catalog(device);
  for (const Call& call : {makeCall("sgemv", "N", 3, 1'200'000, 0), makeCall("sdot", "", 0, 90'000'000, 0)}) {
    Planner planner(catalog, {.workspaceLimit = 0});
    EXPECT_THROW(plan(planner, call), StrategyError) << describe(call);
  }
  EXPECT_THROW(validate(device, Type::f32, parseStrategy("walk,g8x8,i4x4,k8")), StrategyError);
}

// CI also runs this under `ulimit -s 256`, which gives the driver's threads that much.
TEST(Stacks, HoldTheKernelsAndAFirstCall) {
  compute();
  system::onStack(64 << 10, [] {
    for (const Call& call : {makeCall("sgemm", "TN", 190, 200, 210), makeCall("ssymv", "L", 0, 700, 0),
                             makeCall("strsm", "LLNN", 1100, 40, 0), makeCall("ssyr2", "L", 0, 300, 0)})
      expectRight(call);
  });
}

}  // namespace
}  // namespace kgen
