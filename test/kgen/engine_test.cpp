// The kernels of the matrix engines: in the portable spelling on any CPU, and for real on a device that has them.

#include "support/checks.hpp"

namespace kgen {
namespace {

struct Case {
  const char* routine;
  const char* variant;
  const char* strategy;
  bool isAligned = false;
  const char* device = "h100";
  std::size_t batch = 1;
};

/// With a whole tile and partial ones, and K once round the ring.
void expectImitationRight(const Case& each) {
  if (hasGpuEngines()) GTEST_SKIP() << "the device runs the real instructions";
  const Strategy strategy = parseStrategy(each.strategy);
  Call call = makeCall(each.routine, each.variant, strategy.group.rows + 5, strategy.group.cols + 3,
                       strategy.scheme == SchemeName::usual ? strategy.groupDepth() * strategy.buffers() + 7 : 300);
  call.batch = each.batch;
  if (each.batch > 1) call.batching = Batching::strided;
  expectRight(*executorAs(imitated(each.device)), each.isAligned ? aligned(call) : call, {.strategy = strategy});
}

using Imitated = testing::TestWithParam<Case>;

TEST_P(Imitated, IsRight) { expectImitationRight(GetParam()); }

INSTANTIATE_TEST_SUITE_P(
    Engines, Imitated,
    testing::Values(Case{"dgemm", "TN", "local,g16x32,i8x16,k8,r3,mma,columns", true, "h100", 2},
                    Case{"dsymm", "LL", "local,g16x16,i16x8,k8,r2,mma", false, "a100"},
                    Case{"zherk", "UC", "local,g16x16,i8x16,k4,r2,mma,columns"},
                    Case{"ztrmm", "RLTN", "local,g8x16,i8x16,k4,r2,mma"},
                    Case{"hgemm", "NT", "panel,g32x32,i32x16,k32,r3,mma", true},
                    Case{"cgemm", "NC", "panel,g16x16,i8x16,k8,r2,mma", false, "h100", 2},
                    Case{"ssyrk", "LN", "panel,g32x128,i32x64,k16,r2,wgmma"},
                    Case{"strmm", "LUNN", "panel,g32x64,i16x64,k16,r3,wgmma"},
                    Case{"cgemm", "TN", "panel,g32x32,i16x32,k8,r2,mma,halves,columns"},
                    Case{"dsyrk", "UT", "panel,g64x32,i32x16,k32,r2,mma,residues"},
                    Case{"cgemm", "NT", "panel,g32x32,i16x16,k16,r2,wmma,halves", false, "gfx1100"},
                    Case{"bgemm", "TN", "panel,g32x48,i32x16,k16,r2,wmma,columns", true, "gfx1201"},
                    Case{"dgemm", "NN", "panel,g32x32,i32x16,k32,r2,mfma,residues", false, "gfx942"},
                    Case{"zgemm", "CN", "local,g32x16,i16x16,k4,r2,mfma", false, "gfx90a"},
                    Case{"strmm", "LLNN", "panel,g32x16,i16x16,k16,r2,dpas", false, "xe2"},
                    Case{"hgemm", "NN", "panel,g16x32,i16x16,k16,r2,mma", true, "turing"},
                    Case{"hgemm", "TN", "panel,g32x32,i32x16,k16,r2,mma", true, "v100"},
                    Case{"hgemm", "TN", "cut,g32x32,i16x16,k32,r2,mma", true},
                    Case{"bgemm", "NN", "cut,g48x64,i48x64,k32,r2,wgmma,columns", false, "h100", 2},
                    Case{"ssyrk", "LT", "cut,g32x32,i32x16,k16,r2,mma,shallow,columns", true},
                    Case{"sgemm", "TT", "cut,g32x64,i32x64,k32,r2,wgmma,fixed"},
                    Case{"bsgemm", "TN", "dots,g16x16,i16x16,k128,s2,r3,mma", true, "h100", 2},
                    Case{"hgemm", "TN", "flippeddots,g16x8,i16x8,k128,s2,r2,mma", true},
                    Case{"bsgemm", "NN", "tensor,g64x128,i64x64,k64,r2,wgmma", true},
                    Case{"hgemm", "TT", "tensor,g128x64,i128x64,k64,r2,wgmma,columns", true, "h100", 2},
                    Case{"bgemm", "TN", "panel,g64x32,i32x8,k64,avx512,normals", false, "amx", 2},
                    Case{"strmm", "RLNU", "panel,g32x64,i32x32,k32,amx", false, "amx"},
                    Case{"zherk", "LN", "panel,g32x32,i16x32,k128,amx,residues", false, "amx"}));

TEST(Simulated, EnginesAreRight) {
  expectImitationRight({"dgemm", "NN", "local,g16x16,i8x16,k4,r2,mma"});
  expectImitationRight({"bgemm", "TN", "panel,g32x16,i16x16,k16,r2,mma", true});
  expectImitationRight({"hgemm", "NN", "panel,g16x16,i16x8,k16,r2,dpas", false, "dg2"});
  expectImitationRight({"sgemm", "NT", "panel,g8x64,i8x64,k16,r2,wgmma"});
  expectImitationRight({"hgemm", "TN", "cut,g32x16,i16x16,k16,r2,mma,columns", true});
  expectImitationRight({"sgemm", "NN", "cut,g16x32,i16x16,k16,r2,mma,fixed"});
}

/// One row of A holds `ofA` and all of B holds `ofB`. Only that row's tiles may leave the engine.
void expectTinyRowToFallBack(double ofA, double ofB) {
  if (!testDevice().cpu) GTEST_SKIP() << "the device is no CPU";
  const auto executor = executorAs(testDevice().x86.amx ? testDevice() : imitated("amx"));
  Call call = makeCall("bgemm", "TN", 100, 70, 90);
  HostProblem host(call, HostProblem::Purpose::testing);
  host.forEachElement(0, [&](std::size_t /*k*/, std::size_t row, std::size_t index) {
    if (row == 70) host.arrays[0].set(index, ofA);
  });
  host.forEachElement(1, [&](std::size_t, std::size_t, std::size_t index) { host.arrays[1].set(index, ofB); });
  host.forEachElement(2, [&](std::size_t, std::size_t, std::size_t index) { host.arrays[2].set(index, 0); });
  const DeviceProblem problem(host, compute().context);
  Tally tally;
  const std::string engine = testDevice().x86.amx ? "i32x32,k64,amx" : "i32x8,k64,avx512";
  executor->run({[&](Planner& planner) { plan(planner, problem.call); },
                 {.strategy = parseStrategy("panel,g64x32," + engine + ",normals")},
                 {},
                 false,
                 &tally},
                {compute().queue()});
  expectRight(problem);
  EXPECT_TRUE(tally.describe().starts_with("3 of 6 tiles fell back to cached")) << tally.describe();
}

TEST(Engines, SubnormalBfloatsCountOnACpu) { expectTinyRowToFallBack(0x1p-130, 0x1p100); }

TEST(Engines, SubnormalProductsOfBfloatsCountOnACpu) { expectTinyRowToFallBack(0x1p-72, 0x1p-56); }

class EveryCandidate : public testing::TestWithParam<std::string> {};

TEST_P(EveryCandidate, IsRight) {
  const std::string& routine = GetParam();
  if (testDevice().engines.empty()) GTEST_SKIP() << "the device has no matrix engine";
  if (testDevice().cpu && std::getenv("KGEN_TEST_ALL") == nullptr && routine != "bsgemm" && routine != "dgemm")
    GTEST_SKIP() << "a CPU takes long to compile them all";
  const Catalog catalog(testDevice());
  Random random(1);
  for (const auto& [strategy, resources] : catalog.candidates(findRoutine(routine).type)) {
    if (!strategy.usesEngine()) continue;
    const std::string variant = strategy.takesDots() ? "TN" : random.among(variantsOf(findRoutine(routine)));
    for (const int most : {20, 700, testDevice().cpu ? 900 : 3000}) {
      const Call call = makeCall(routine, variant, random.size(most), random.size(most), random.size(most));
      expectRight(aligned(call), toString(strategy));
      if (strategy.feed != Feed::tensor && !strategy.takesDots()) expectRight(call, toString(strategy));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, EveryCandidate,
                         testing::Values("sgemm", "dgemm", "cgemm", "zgemm", "hgemm", "bsgemm", "ssyrk", "dsyrk"),
                         [](const auto& each) { return each.param; });

TEST(Engines, TheInstructionsOfSm80AreRight) {
  if (testDevice().computeCapability < 80) GTEST_SKIP() << "the device does not run sm_80's instructions";
  Device device = testDevice();
  device.engines = profile("a100").engines;
  device.engineLocalBytes = profile("a100").engineLocalBytes;
  device.floatFmaPerClock = device.doubleFmaPerClock = 1;  // So that the planner wants them.
  const auto executor = executorAs(device);
  for (const char* routine : {"sgemm", "dgemm", "zgemm", "bgemm"}) {
    const Outcome outcome = expectRight(*executor, makeCall(routine, "NT", 2050, 2040, 1030), {});
    EXPECT_TRUE(std::ranges::any_of(outcome.plan.launches, [](const Launch& launch) {
      return nameOf(launch.spec.strategy.engine) == "mma";
    })) << routine;
  }
}

TEST(Engines, TheInstructionsOfSm70AndSm75AreRight) {
  if (testDevice().computeCapability < 75) GTEST_SKIP() << "the device does not run sm_75's instructions";
  for (const char* chip : {"v100", "turing"}) {
    Device device = testDevice();
    device.engines = profile(chip).engines;
    device.engineLocalBytes = profile(chip).engineLocalBytes;
    const auto executor = executorAs(device);
    for (const char* routine : {"hgemm", "sgemm", "dgemm"}) {
      for (const auto& [strategy, resources] : executor->catalog().candidates(findRoutine(routine).type)) {
        if (strategy.usesEngine())
          expectRight(*executor, aligned(makeCall(routine, "NT", 300, 290, 1030)), {.strategy = strategy});
      }
    }
  }
}

}  // namespace
}  // namespace kgen
