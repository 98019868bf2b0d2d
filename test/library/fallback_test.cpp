#include <algorithm>

#include "runtime/known_answer.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

bool usesEngine(const Outcome& outcome) {
  return std::ranges::any_of(outcome.plan.launches,
                             [](const Launch& launch) { return launch.spec.strategy.engine != Engine::fma; });
}

/// The test device with one engine, which looks so fast that the planner wants it at any size.
Device withEngine(const Instruction& instruction) {
  Device device = profile("amd");
  device.units = 1;
  device.localBytes = 32768;
  device.floatFmaPerClock = device.doubleFmaPerClock = 1;
  device.engineLocalBytes = profile("h100").engineLocalBytes;
  device.engines = {{instruction, 100000}};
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
  ASSERT_EQ(planner.takePlan().launches.front().spec.strategy.engine, Engine::mma);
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

TEST(Fallback, AnEngineThatGivesWrongAnswersIsNeverUsed) {
  if (testDevice().computeCapability < 80) GTEST_SKIP() << "the device has no matrix engine";
  Instruction wrong = ptx::mmaBf16;
  wrong.opcode = ptx::mmaF16.opcode;
  const Call call = makeCall("bgemm", "NN", 600, 500, 400);
  const TemporaryFolder folder;
  const DiskCache disk(folder.path);
  EXPECT_TRUE(usesEngine(expectRight(*executorAs(withEngine(ptx::mmaBf16), disk), call)));
  EXPECT_FALSE(usesEngine(expectRight(*executorAs(withEngine(wrong), disk), call)));
  EXPECT_EQ(expectRight(*executorAs(withEngine(wrong), disk), call).origin, Origin::disk);
}

TEST(Fallback, TheKnownAnswerTellsRightFromWrong) {
  const View general{Type::c32};
  const View hermitian{Type::c32, true, true, Structure::hermitian};
  const View unit{Type::c32, false, false, Structure::unitTriangular, true};
  const View output{Type::c32, false, false, Structure::hermitian};
  const auto executor = executorAs(testDevice());
  for (const auto& [a, b, c] : {std::array{hermitian, general, general}, {general, unit, output}}) {
    for (const bool shortened : {false, true}) {
      KnownAnswer known({.a = a, .b = b, .c = c, .strategy = lastResort});
      known.upload(compute().context);
      Product product = known.product();
      if (shortened) --product.sizes.k;
      executor->run({[&](Planner& planner) { planner.multiply(product); }}, {compute().queue()});
      EXPECT_EQ(known.isRight(compute().queue), !shortened);
    }
  }
}

TEST(Fallback, RetargetingChangesTheTargetAndRevealsHiddenLines) {
  EXPECT_EQ(retargetPtx("// PTX\n.target sm_90, texmode_independent\n\t//@wgmma.fence;\n", "sm_90a"),
            "// PTX\n.target sm_90a, texmode_independent\n\t   wgmma.fence;\n");
  EXPECT_THROW(retargetPtx("\177ELF", "sm_90a"), Error);
}

}  // namespace
}  // namespace kgen
