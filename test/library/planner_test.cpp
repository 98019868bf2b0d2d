#include "kernels/generate.hpp"
#include "model/integers.hpp"
#include "model/scheme.hpp"
#include "planning/layout.hpp"
#include "planning/repertoire.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

Plan planFor(const Catalog& catalog, const Call& call, const PlanOptions& options = {}) {
  Planner planner(catalog, options);
  plan(planner, call);
  return planner.takePlan();
}

Strategy chosen(const char* device, const char* routine, std::size_t size, const PlanOptions& options = {}) {
  const Plan plan = planFor(Catalog(profile(device)), aligned(makeCall(routine, "NN", size, size, size)), options);
  return plan.launches.front().spec.strategy;
}

TEST(Planner, RegisterTilesFollowTheVectorUnit) {
  EXPECT_EQ(chosen("avx512", "sgemm", 2048).item, (Extent{64, 6}));
  EXPECT_EQ(chosen("avx2", "sgemm", 2048).item, (Extent{16, 6}));
  EXPECT_EQ(chosen("neon", "dgemm", 2048).item, (Extent{8, 6}));
  EXPECT_EQ(chosen("avx2", "zgemm", 2048).feed, Feed::panels);
}

TEST(Planner, SmallProductsTakeOneLaunch) {
  Random random(4);
  for (const char* name : {"avx512", "avx2", "h100", "amd"}) {
    const Catalog catalog(profile(name));
    for (int i = 0; i < 300; ++i) {
      const auto routine = random.among<std::string>({"sgemm", "dgemm", "zgemm", "hgemm"});
      const Call call = makeCall(routine, random.among(variantsOf(findRoutine(routine))), random.size(64),
                                 random.size(64), random.size(64));
      ASSERT_EQ(planFor(catalog, call).launches.size(), 1U) << name << ' ' << describe(call);
    }
  }
}

TEST(Planner, DeepProductsDivideKAndASideOfOneIsAMatvec) {
  for (const char* name : {"avx512", "h100"}) {
    const Catalog catalog(profile(name));
    for (const Call& deep : {makeCall("sgemm", "TN", 32, 32, 100000), makeCall("dsyrk", "LT", 0, 32, 100000)}) {
      EXPECT_GE(planFor(catalog, deep).launches.front().strategy.parts, catalog.device().units / 2) << name;
    }
    EXPECT_EQ(planFor(catalog, makeCall("cgemm", "NC", 1, 1029, 12544)).launches.front().spec.generator,
              Generator::matvec);
  }
}

TEST(Planner, RandomCallsStayWithinTheRepertoire) {
  for (const auto& [name, routines] : {std::pair{"avx2", std::vector{"sgemm", "dsyrk", "strsm", "ctbsv", "sdot"}},
                                       {"h100", {"hgemm", "dgemm", "ssymv"}}}) {
    const Catalog catalog(profile(name));
    Random random(6);
    for (const char* routine : routines) {
      const std::vector<KernelSpec> specs = repertoireOf(catalog, {}, findRoutine(routine));
      for (int i = 0; i < 1000; ++i) {
        const auto side = [&] { return random.size(1 << random.between(1, 13)); };
        const Call call = makeCall(routine, random.among(variantsOf(findRoutine(routine))), side(), side(), side(),
                                   random.among<clblasOrder>({clblasRowMajor, clblasColumnMajor}));
        for (const Launch& launch : planFor(catalog, i % 2 == 0 ? aligned(call) : call).launches)
          ASSERT_TRUE(std::ranges::contains(specs, launch.spec))
              << name << ' ' << describe(call) << ": " << toString(launch.spec.strategy)
              << describeProblem(launch.spec);
      }
    }
  }
}

TEST(Planner, ManyShapesShareFewKernels) {
  // On the H100, each of the four guarded strategies brings its measure, pack and fallbacks.
  for (const auto& [name, most] : {std::pair{"avx512", 12U}, {"h100", 36U}}) {
    const Catalog catalog(profile(name));
    Random random(5);
    std::vector<KernelSpec> specs;
    for (int i = 0; i < 1000; ++i) {
      const auto side = [&] { return 1 + random.size(1 << random.between(1, 13)); };
      for (const Launch& launch : planFor(catalog, makeCall("sgemm", "NN", side(), side(), side())).launches) {
        if (!std::ranges::contains(specs, launch.spec)) specs.push_back(launch.spec);
      }
    }
    EXPECT_LE(specs.size(), most) << name;
  }
}

TEST(Planner, AnObserverSeesTheChoiceThatACallMakes) {
  for (const char* name : {"h100", "avx2", "amd"}) {
    const Catalog catalog(profile(name));
    Random random(6);
    for (int i = 0; i < 300; ++i) {
      const auto side = [&] { return 1 + random.size(1 << random.between(1, 11)); };
      const Call call = makeCall(random.among<std::string>({"sgemm", "hgemm", "dgemm"}), "NN", side(), side(), side());
      Planner observed(catalog, {.observer = [](const Product&, const std::vector<Choice>&) {}});
      plan(observed, call);
      ASSERT_EQ(toString(observed.takePlan().launches.front().strategy),
                toString(planFor(catalog, call).launches.front().strategy))
          << name << ' ' << describe(call);
    }
  }
}

TEST(Model, OccupancyNamesItsLimit) {
  Device device = profile("h100");
  device.unitLocalBytes = 96 << 10;
  const Occupancy small = occupancyOf(device, {64, 27, 4096});
  EXPECT_EQ(small.share, 0.75);
  EXPECT_EQ(small.limit, "local memory");
  EXPECT_EQ(occupancyOf(device, {256, 31, 8192}).share, 1);
}

TEST(Model, TheRooflineNamesItsBound) {
  EXPECT_TRUE(roofline(36, 28, 200e9, 100e9).isMemoryBound());
  EXPECT_FALSE(roofline(36, 28, 300e9, 250e9).isMemoryBound());
}

TEST(Planner, EnginesAreChosenOnlyWhereTheyGain) {
  EXPECT_EQ(nameOf(chosen("h100", "sgemm", 4096).engine), "wgmma");
  EXPECT_EQ(chosen("h100", "hgemm", 4096).feed, Feed::tensor);
  EXPECT_EQ(nameOf(chosen("h100", "zgemm", 512).engine), "mma");
  EXPECT_EQ(nameOf(chosen("h100", "sgemm", 4096).scheme), "halves");
  for (const char* device : {"h100", "ada", "gfx1100"}) {
    for (const char* routine : {"dgemm", "zgemm"})
      EXPECT_EQ(nameOf(chosen(device, routine, 8192).scheme), "residues") << device;
  }
  EXPECT_EQ(nameOf(chosen("a100", "sgemm", 4096).engine), "mma");
  EXPECT_EQ(nameOf(chosen("ada", "bgemm", 4096).engine), "mma");
  EXPECT_EQ(nameOf(chosen("ada", "sgemm", 4096).engine), "fma");
  EXPECT_EQ(nameOf(chosen("ada", "dgemm", 500).engine), "fma");
  EXPECT_EQ(nameOf(chosen("h100", "sgemm", 255).engine), "fma");
  EXPECT_EQ(nameOf(chosen("h100", "dgemm", 4096, {.engines = false}).engine), "fma");
}

TEST(Planner, SlicesNeverReplaceAMoreAccurateSum) {
  const Catalog catalog(profile("h100"));
  Random random(3);
  for (int i = 0; i < 500; ++i) {
    const Call call =
        makeCall("sgemm", "NN", random.size(1500), random.size(1500), random.size(1 << random.between(6, 16)));
    const Strategy fma = planFor(catalog, call, {.engines = false}).launches.front().strategy;
    const Strategy chosen = planFor(catalog, call).launches.front().strategy;
    EXPECT_TRUE(!chosen.usesRing() ||
                schemeOf(Type::f32, chosen)
                    .isAccurate(toSigned(call.k) / chosen.parts, ceilDiv(fma.split * fma.parts, chosen.parts)))
        << describe(call);
  }
}

TEST(Planner, EveryProfileGeneratesEveryRoutine) {
  for (const DeviceFacts& facts : deviceProfiles()) {
    const Catalog catalog{Device(facts)};
    for (const Call& routine : allRoutines()) {
      const Plan plan = planFor(catalog, makeCall(routineName(routine), variantsOf(routine).back(), 600, 500, 400));
      ASSERT_FALSE(plan.launches.empty());
      const Kernel kernel = generate(catalog.device(), plan.launches.back().spec);
      EXPECT_LE(kernel.groupItems, facts.maxGroupItems) << facts.name << ' ' << routineName(routine);
    }
  }
}

TEST(Planner, WorkspaceStaysUnderTheCapAtAnySize) {
  Random random(1);
  for (const char* name : {"avx512", "h100", "a100"}) {
    const Catalog catalog(profile(name));
    for (int i = 0; i < 200; ++i) {
      const auto side = [&] { return random.size(1 << random.between(1, 16)); };
      const Call routine = random.among(allRoutines());
      const Call call = makeCall(routineName(routine), random.among(variantsOf(routine)), side(), side(), 30 * side());
      ASSERT_LE(planFor(catalog, call).workspaceBytes, workspaceCap(catalog.device())) << describe(call);
    }
  }
}

TEST(Planner, WorkspaceIsThePackedOperandsAndACounter) {
  const Plan plan = planFor(Catalog(profile("avx512")), makeCall("sgemm", "NN", 1920, 1920, 1920));
  EXPECT_EQ(plan.workspaceBytes, 2 * 1920 * 1920 * 4 + workspaceAlignment);
}

TEST(Planner, SizesBeyondAnIntAreCutIntoLaunches) {
  const std::size_t m = (std::size_t{1} << 32U) + 5;
  std::size_t rows = 0;
  for (const Launch& launch : planFor(Catalog(profile("amd")), makeCall("sgemm", "NN", m, 1, 1)).launches) {
    EXPECT_LE(launch.sizes.m, largestSize);
    rows += static_cast<std::size_t>(launch.sizes.m);
  }
  EXPECT_EQ(rows, m);
}

TEST(Planner, LaunchesDoNotGrowWithTheBatch) {
  for (const char* name : {"avx2", "h100"}) {
    Call call = makeCall("sgemm", "NN", 512, 512, 512);
    call.batching = Batching::strided;
    for (call.batch = 1; call.batch < 1000000; call.batch *= 10)
      EXPECT_LE(planFor(Catalog(profile(name)), call).launches.size(), 7U);
  }
}

TEST(Planner, BlocksCutToFitASmallWorkspaceAreRight) {
  const auto executor = executorAs(testDevice());
  const PlanOptions options{.strategy = parseStrategy("panel,g16x12,i8x4,k32,v4"), .workspaceLimit = 16384};
  for (const auto& [routine, variant] :
       {std::pair{"sgemm", "NT"}, {"ssymm", "LU"}, {"ssyrk", "LN"}, {"strmm", "RLNN"}}) {
    const Outcome outcome = expectRight(*executor, makeCall(routine, variant, 141, 150, 300), options);
    EXPECT_LE(outcome.plan.workspaceBytes, *options.workspaceLimit);
    EXPECT_GT(outcome.plan.launches.size(), 8U);
  }
}

TEST(Planner, RoutinesRunWithNoWorkspace) {
  const auto executor = executorAs(testDevice());
  for (const auto& [routine, variant] : {std::pair{"sgemm", "TN"}, {"strmm", "LLNN"}, {"strsm", "LUNN"}}) {
    EXPECT_EQ(
        expectRight(*executor, makeCall(routine, variant, 301, 290, 280), {.workspaceLimit = 0}).plan.workspaceBytes,
        0);
  }
}

}  // namespace
}  // namespace kgen
