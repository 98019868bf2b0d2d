#include <algorithm>

#include "runtime/known_answer.hpp"
#include "support/checks.hpp"
#include "vendors/ptx.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

bool usesEngine(const Outcome& outcome) {
  return std::ranges::any_of(outcome.plan.launches,
                             [](const Launch& launch) { return launch.spec.strategy.usesEngine(); });
}

/// The test device with one engine, which looks so fast that the planner wants it at any size.
Device withEngine(const Instruction& instruction) {
  Device device = profile("amd");
  device.units = 1;
  device.localBytes = 32768;
  device.floatFmaPerClock = device.doubleFmaPerClock = 1;
  device.engineLocalBytes = 32768;
  device.engines = {{instruction, 100000}};
  device.enginesAreMeasured = true;
  return device;
}

TEST(Fallback, AnEngineThatDoesNotBuildGivesWayToAPortableKernel) {
  Instruction unknown = ptx::mmaF64;
  unknown.opcode = "no.such.instruction";
  const auto executor = executorAs(withEngine(unknown));
  const Call call = makeCall("dgemm", "NN", 70, 60, 50);
  const Catalog catalog(executor->device());
  Planner planner(catalog, {});
  plan(planner, call);
  ASSERT_TRUE(planner.takePlan().launches.front().spec.strategy.usesEngine());
  EXPECT_FALSE(usesEngine(expectRight(*executor, call)));
  EXPECT_EQ(expectRight(*executor, call).origin, Origin::memory);
}

TEST(Fallback, AForcedStrategyFailsWithTheBuildLog) {
  Instruction unknown = ptx::mmaF64;
  unknown.opcode = "a stray \" quote";
  try {
    expectRight(*executorAs(withEngine(unknown)), makeCall("dgemm", "NN", 9, 9, 9),
                {.strategy = parseStrategy("local,g32x32,i16x16,k16,r3,mma")});
    FAIL() << "the kernel built";
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_NE(std::string(error.what()).find("error"), std::string::npos) << error.what();
  }
}

TEST(Fallback, AnEngineWithAWrongLaneMapIsNeverUsed) {
  // The kernel takes each lane to hold other columns than the instruction gives it.
  Instruction right = ptx::mmaF64;
  right.spelling = portableSpelling;
  Instruction wrong = right;
  wrong.sumCols = {4, 8, 2};
  const Call call = makeCall("dgemm", "NN", 30, 30, 40);
  const TemporaryFolder folder;
  const DiskCache disk(folder.path);
  EXPECT_TRUE(usesEngine(expectRight(*executorAs(withEngine(right), disk), call)));
  EXPECT_FALSE(usesEngine(expectRight(*executorAs(withEngine(wrong), disk), call)));
  EXPECT_EQ(expectRight(*executorAs(withEngine(wrong), disk), call).origin, Origin::disk);
}

TEST(Fallback, AnEngineThatIsSlowerThanFmaIsNeverUsed) {
  Instruction slow = ptx::mmaF64;
  struct Dawdling : Spelling {
    using Spelling::Spelling;
    void multiplyAdd(const Tile& sum, const Tile& a, const Tile& b) override {
      ctx.line("for (volatile int turn = 0; turn < 500; ++turn) {}");
      Spelling::multiplyAdd(sum, a, b);
    }
  };
  slow.spelling = [](KgenContext& ctx) -> std::unique_ptr<Spelling> { return std::make_unique<Dawdling>(ctx); };
  Device device = withEngine(slow);
  device.enginesAreMeasured = false;
  const Call call = makeCall("dgemm", "NN", 30, 30, 40);
  const TemporaryFolder folder;
  const DiskCache disk(folder.path);
  EXPECT_FALSE(usesEngine(expectRight(*executorAs(device, disk), call)));
  const std::size_t entries = disk.entries().size();
  EXPECT_FALSE(usesEngine(expectRight(*executorAs(device, disk), call)));
  EXPECT_EQ(disk.entries().size(), entries);
  const Strategy forced = parseStrategy("local,g32x32,i16x16,k8,r2,mma");
  EXPECT_TRUE(usesEngine(expectRight(*executorAs(device, disk), call, {.strategy = forced})));
}

TEST(Fallback, TheKnownAnswerTellsRightFromWrong) {
  const View general{Type::c32};
  const View hermitian{Type::c32, true, true, Structure::hermitian};
  const View unit{Type::c32, false, false, Structure::unitTriangular, true};
  const View output{Type::c32, false, false, Structure::hermitian};
  const auto executor = executorAs(testDevice());
  for (const auto& [a, b, c] : {std::array{hermitian, general, general}, {general, unit, output}}) {
    for (const bool shortened : {false, true}) {
      const KnownAnswer known({.a = a, .b = b, .c = c, .strategy = lastResort}, compute().context);
      Product product = known.product();
      if (shortened) --product.sizes.k;
      executor->run({[&](Planner& planner) { planner.multiply(product); }}, {compute().queue()});
      EXPECT_EQ(known.isRight(compute().queue), !shortened);
    }
  }
}

TEST(Fallback, RetargetingChangesTheTargetAndRevealsHiddenLines) {
  EXPECT_EQ(ptx::retarget("// PTX\n.target sm_90, texmode_independent\n\t//@wgmma.fence;\n"),
            "// PTX\n.target sm_90a, texmode_independent\n\t   wgmma.fence;\n");
  EXPECT_THROW(ptx::retarget("\177ELF"), StrategyError);
}

}  // namespace
}  // namespace kgen
