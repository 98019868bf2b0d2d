// Any valid strategy is right for any size. The Simulated suite is small enough to run under Oclgrind too.

#include "model/resources.hpp"
#include "runtime/device_query.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

Strategy randomStrategy(Random& random, const Device& device, Type type, const std::string& word) {
  for (;;) {
    Strategy strategy = parseStrategy(word + ",g1x1,i1x1,k1");
    strategy.vector = random.among<int>({1, 2, 4});
    strategy.item = {strategy.vector * random.between(1, 2), random.between(1, 4)};
    strategy.group = {strategy.item.rows * random.between(1, 5), strategy.item.cols * random.between(1, 4)};
    strategy.depth = random.between(1, strategy.isTiled() ? 4 : 20);
    strategy.split = strategy.isTiled() ? random.among<int>({1, 1, 2, 3, 8}) : 1;
    strategy.parts = random.among<int>({1, 1, 3});
    try {
      validate(device, type, strategy);
      return strategy;
    } catch (const StrategyError&) {
      continue;
    }
  }
}

/// One random routine and strategy, at sizes below, at and beyond its tile.
void expectRandomStrategyRight(Executor& executor, unsigned seed, const std::string& word) {
  Random random(seed);
  const auto routine =
      random.among<std::string>({"sgemm", "dgemm", "cgemm", "zgemm", "hgemm", "bsgemm", "chemm", "dsyrk", "strmm"});
  const std::string variant = random.among(variantsOf(findRoutine(routine)));
  const clblasOrder order = random.among<clblasOrder>({clblasColumnMajor, clblasRowMajor});
  const Strategy strategy = randomStrategy(random, executor.device(), findRoutine(routine).type, word);
  const bool alignsLines = seed % 3 == 0;
  const auto expectAt = [&](std::size_t m, std::size_t n, std::size_t k) {
    const Call call = makeCall(routine, variant, m, n, k, order);
    expectRight(executor, alignsLines ? aligned(call) : call, {.strategy = strategy});
  };
  const auto [rows, cols] = strategy.group;
  expectAt(1, 1, 1);
  expectAt(rows, cols, strategy.groupDepth());
  for (int i = 0; i < 2; ++i)
    expectAt(rows + random.size(rows + 2), cols + random.size(cols + 2), random.size(3 * strategy.groupDepth() + 2));
  expectAt(random.size(9 * rows), random.size(cols), 130 + random.size(100));
  expectAt(random.size(rows), random.size(9 * cols), 130 + random.size(100));
}

class AnyStrategy : public testing::TestWithParam<unsigned> {};

TEST_P(AnyStrategy, IsRight) {
  const std::array words{"direct", "local", "walk", "panela", "panelb", "panel", "cached", "flipped"};
  expectRandomStrategyRight(*executorAs(testDevice()), GetParam(), words.at(GetParam() % 11 % words.size()));
}

INSTANTIATE_TEST_SUITE_P(Seeded, AnyStrategy, testing::Range(100U, 124U));

TEST(Matmul, AGroupOfOneItemMayHaveLocalMemory) {
  expectRight(makeCall("sgemm", "TN", 16, 16, 16), "local,g4x4,i4x4,k4");
}

TEST(Simulated, RandomGpuStrategiesAreRight) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    expectRandomStrategyRight(*executorAs(profile("small")), seed, seed % 2 == 0 ? "local" : "direct");
  }
}

TEST(Simulated, AMergeInSeveralStepsIsRight) {
  Device device = profile("small");
  device.localBytes = 12288;
  const Strategy strategy = parseStrategy("direct,g16x8,i4x4,k2,v1,s8");
  const int perStep = estimateResources(device, Type::c64, strategy).subgroupsPerMerge;
  ASSERT_LT(perStep, strategy.subgroups());
  ASSERT_NE(strategy.subgroups() % perStep, 0);
  expectRight(*executorAs(device), makeCall("zgemm", "CN", 19, 9, 37), {.strategy = strategy});
}

TEST(Simulated, GroupsThatLeaveEarlyDoNotUpsetTheOthers) {
  for (const char* strategy : {"local,g20x3,i4x1,k4,v2,s4", "direct,g20x3,i4x1,k4,v2,s4"}) {
    expectRight(*executorAs(profile("small")), makeCall("dsyrk", "LN", 0, 45, 21),
                {.strategy = parseStrategy(strategy)});
  }
}

/// On sm_90, or else in an imitation of it.
void expectPartsGathered(const Call& call, const std::string& strategy) {
  const bool isReal = testDevice().computeCapability == 90;
  if (!testDevice().cpu && !isReal) GTEST_SKIP() << "the imitation needs a CPU";
  const auto executor = executorAs(isReal ? testDevice() : imitated("h100"));
  // The second call needs the counters as the first left them.
  for (int turn = 0; turn < 2; ++turn)
    EXPECT_EQ(expectRight(*executor, call, {.strategy = parseStrategy(strategy)}).plan.launches.size(), 1) << strategy;
}

TEST(Matmul, TheLastGroupOfATileGathersItsParts) {
  expectPartsGathered(makeCall("sgemm", "NT", 19, 11, 150), "local,g8x8,i2x2,k2,v2,s4,p19");
  expectPartsGathered(makeCall("cherk", "LN", 0, 13, 40), "local,g6x6,i3x1,k4,p3");
}

TEST(Matmul, EnginesGatherTheirPartsToo) {
  expectPartsGathered(makeCall("dgemm", "TN", 21, 40, 100), "local,g16x32,i8x16,k8,r3,mma,columns,p4");
  expectPartsGathered(aligned(makeCall("hgemm", "NN", 40, 35, 170)), "cut,g32x32,i16x16,k32,r2,mma,p3");
  expectPartsGathered(makeCall("sgemm", "NT", 40, 70, 130), "cut,g32x64,i32x64,k32,r2,wgmma,fixed,columns,p2");
  expectPartsGathered(aligned(makeCall("hgemm", "TN", 5, 37, 700)), "flippeddots,g16x8,i16x8,k128,s2,r2,mma,p3");
}

TEST(Simulated, EveryPortableGpuCandidateIsRight) {
  Device device = profile("amd");
  device.localBytes = std::min(device.localBytes, testDevice().localBytes);
  const Catalog catalog(device);
  const auto executor = executorAs(catalog.device());
  for (const auto& [strategy, resources] : catalog.candidates(Type::f32)) {
    const Call call = makeCall("sgemm", "TN", strategy.group.rows + 3, 9, strategy.groupDepth() + 1);
    expectRight(*executor, aligned(call), {.strategy = strategy});
  }
}

TEST(Simulated, TheGpuSolverAndTheCopyAreRight) {
  const auto executor = executorAs(profile("small"));
  expectRight(*executor, makeCall("strsm", "LLNN", 71, 19, 0));
  expectRight(*executor, makeCall("ctrsm", "RUCU", 9, 22, 0));
  expectRight(*executor, makeCall("dtrsm", "LUTN", 13, 5, 0, clblasRowMajor));
  expectRight(*executor, makeCall("strmm", "LUNU", 21, 10, 0));
}

TEST(Trsm, TheGpuSolversPaddingDoesNotSpoilAnInfiniteAlpha) {
  Call call = makeCall("strsm", "LUNN", 1, 3, 0);
  call.alpha = INFINITY;
  const HostProblem host(call, HostProblem::Purpose::timing);
  const DeviceProblem problem(host, compute().context);
  executorAs(profile("small"))->run({[&](Planner& planner) { plan(planner, problem.call); }}, {compute().queue()});
  const HostArray x = problem.download(compute().queue, host.outputSlots[0]);
  host.forEachElement(host.outputSlots[0], [&](std::size_t, std::size_t, std::size_t index) {
    EXPECT_TRUE(std::isinf(x.get(index).real())) << index;
  });
}

TEST(Simulated, CpuKernelsAreRight) {
  if (testDevice().computeCapability != 0)
    GTEST_SKIP() << "their private arrays, for every resident item, may not fit a GPU";

  const auto executor = executorAs(profile("neon"));
  for (const char* strategy :
       {"panel,g16x12,i8x3,k16,v4", "cached,g16x12,i8x3,k16,v4", "flipped,g16x12,i8x4,k16,v4,p2"}) {
    for (const char* variant : {"NT", "TN"}) {
      expectRight(*executor, makeCall("sgemm", variant, 19, 14, 70), {.strategy = parseStrategy(strategy)});
      // Vectors are longer than these columns, and must still stay within the operand.
      expectRight(*executor, makeCall("sgemm", variant, 1, 2, 31), {.strategy = parseStrategy(strategy)});
    }
  }
  // A shallow K makes blocks taller, but never too tall for the sums that an item keeps.
  expectRight(*executor, makeCall("sgemm", "TN", 512, 6, 17), {.strategy = parseStrategy("cached,g8x24,i8x3,k136,v4")});
  expectRight(*executor, makeCall("strsm", "LLNN", 3, 1027, 0));
  const std::vector<std::pair<const char*, const char*>> cases{{"strsm", "LLNN"}, {"sgbmv", "N"},   {"cgbmv", "C"},
                                                               {"sspmv", "U"},    {"stbsv", "LTN"}, {"cher2", "L"},
                                                               {"saxpy", ""},     {"isamax", ""}};
  for (const auto& [routine, variant] : cases) expectRight(*executor, makeCall(routine, variant, 23, 37, 9));
}

// Each vector width has its own register tile, whichever processor runs the test.
TEST(Profiles, CpuKernelsAreRight) {
  for (const char* name : {"avx512", "avx2", "neon"}) {
    const Catalog catalog(profile(name));
    const Strategy strategy = catalog.candidates(Type::c32).front().strategy;
    expectRight(*executorAs(catalog.device()), makeCall("cgemm", "NC", 101, 29, 530), {.strategy = strategy});
  }
  expectRight(*executorAs(profile("avx512")), makeCall("ctrsm", "LLCN", 6, 259, 0));
}

}  // namespace
}  // namespace kgen
