// Level 3 through the C API, against the definition, OpenBLAS and CLBlast.

#include <cstring>

#include "support/checks.hpp"

namespace kgen {
namespace {

class EveryRoutine : public testing::TestWithParam<std::string> {};

TEST_P(EveryRoutine, IsRightInItsVariants) {
  const Call routine = findRoutine(GetParam());
  Random random(static_cast<unsigned>(routine.routine) * 8 + static_cast<unsigned>(routine.type));
  const std::vector<std::string> variants = variantsToTest(routine);
  for (const std::string& variant : variants) {
    for (const clblasOrder order : ordersToTest(variant == variants.back())) {
      const Call call =
          makeCall(GetParam(), variant, 130 + random.size(90), 130 + random.size(90), 100 + random.size(90), order);
      expectRight(call);
      if (!isNarrow(call.type) && order == clblasColumnMajor) expectAgreement(call, openblasContender);
    }
  }
}

TEST_P(EveryRoutine, IsRightWhenSmallAndWithSpecialScalars) {
  const std::string variant = variantsOf(findRoutine(GetParam())).front();
  expectRight(makeCall(GetParam(), variant, 1, 1, 1));
  for (const auto& [alpha, beta] : {std::pair{1.0, 0.0}, {-1.0, 1.0}, {0.0, 0.0}, {0.0, 2.0}}) {
    Call call = makeCall(GetParam(), variant, 17, 13, 5);
    setScalars(call, alpha, beta);
    expectRight(call);
  }
}

// Large enough for a GPU's planner to choose its engines and its largest tiles.
TEST_P(EveryRoutine, IsRightWhenLarge) {
  if (testDevice().cpu) GTEST_SKIP() << "a CPU runs the same kernels as at the smaller sizes";
  Random random(1);
  for (int i = 0; i < 4; ++i) {
    const Call call = makeCall(GetParam(), random.among(variantsOf(findRoutine(GetParam()))), 1500 + random.size(600),
                               1500 + random.size(600), 600 + random.size(600));
    expectRight(i % 2 == 0 ? call : aligned(call));
  }
}

INSTANTIATE_TEST_SUITE_P(Level3, EveryRoutine, testing::ValuesIn(namesOfLevel(3)),
                         [](const auto& each) { return each.param; });

TEST(Gemm, AgreesWithClblast) {
  for (const char* variant : {"NN", "TN"}) {
    expectAgreement(makeCall("sgemm", variant, 67, 45, 91),
                    [](const HostProblem& host) { return clblastContender(host, compute()); });
  }
}

TEST(Gemm, IsRightAtRandomSizes) {
  Random random(2);
  const auto side = [&] { return random.size(1 << random.between(0, 9)); };
  for (int i = 0; i < 60; ++i)
    expectRight(makeCall("sgemm", random.among<std::string>({"NN", "TT"}), side(), side(), side()));
}

TEST(Gemm, IsRightWhenSkinnyOrDeep) {
  for (const auto& [routine, variant] :
       {std::pair{"sgemm", "TN"}, {"cgemm", "NC"}, {"hgemm", "NT"}, {"bsgemm", "TT"}}) {
    for (const auto& [m, n, k] : {std::array<std::size_t, 3>{1, 700, 900},
                                  {900, 1, 700},
                                  {1, 1, 5000},
                                  {3001, 9, 500},
                                  {9, 3001, 500},
                                  {20, 23, 30011}}) {
      expectRight(makeCall(routine, variant, m, n, k));
    }
  }
}

TEST(RankK, IsRightWhenKIsDivided) {
  for (const char* routine : {"dsyrk", "cherk", "csyr2k", "zher2k"}) {
    for (const std::string& variant : variantsToTest(findRoutine(routine)))
      expectRight(makeCall(routine, variant, 0, 9, 200), "direct,g4x4,i2x2,k1,p2");
  }
  expectRight(makeCall("cher2k", "LC", 0, 21, 30011));
}

TEST(Gemm, AddsSeveralBlocksOfK) {
  for (const char* routine : {"sgemm", "zgemm", "hgemm"}) expectRight(makeCall(routine, "NN", 150, 140, 2500));
}

TEST(Gemm, WithNoKScalesC) {
  for (const double beta : {0.0, 1.0, -2.0}) {
    Call call = makeCall("sgemm", "NN", 20, 9, 0);
    call.beta = beta;
    expectRight(call);
  }
}

TEST(Gemm, RunsTheInputsThatBrokeOtherLibraries) {
  const auto expectTight = [](Call call) {
    layOut(call);
    call.beta = 0;
    expectRight(call);
  };
  for (const std::size_t n : {7, 11, 15}) expectTight(makeCall("sgemm", "TN", 1, n, 1));
  for (const auto& [m, n, k] : {std::array<std::size_t, 3>{5, 1, 300}, {10, 10, 10}, {2, 10, 60}})
    expectTight(makeCall("sgemm", "NT", m, n, k, clblasRowMajor));
}

TEST(Gemm, TakesBuffersOfHostMemoryThatIsBarelyAligned) {
  const HostProblem host(aligned(makeCall("sgemm", "NN", 200, 160, 96)), HostProblem::Purpose::testing);
  DeviceProblem problem(host, compute().context);
  std::vector<HostArray> storage;
  for (std::size_t i = 0; i < 3; ++i) {
    HostArray& array = storage.emplace_back(Type::f32, host.arrays[i].size() + 1);
    std::memcpy(array.data(1), host.arrays[i].data(), host.arrays[i].bytes());
    problem.buffers[i] = cl::Buffer(compute().context, CL_MEM_USE_HOST_PTR, host.arrays[i].bytes(), array.data(1));
    problem.call.operands[i].buffer = problem.buffers[i]();
  }
  ASSERT_EQ(enqueue(problem.call), clblasSuccess);
  expectRight(problem);
  problem.buffers.clear();
}

class Batch : public testing::TestWithParam<const char*> {};

TEST_P(Batch, IsRightStridedAndListed) {
  for (const Batching batching : {Batching::strided, Batching::listed}) {
    Call call = makeCall(GetParam(), "NT", 70, 45, 33);
    call.batching = batching;
    call.batch = 37;
    expectRight(call);
    if (testDevice().cpu) continue;
    call.m = call.n = call.k = 520;
    expectRight(aligned(call));
  }
}

INSTANTIATE_TEST_SUITE_P(Gemm, Batch, testing::Values("sgemm", "dgemm", "cgemm", "zgemm", "hgemm", "bsgemm"),
                         [](const auto& each) { return each.param; });

TEST(Gemm, ABatchWithOneProductOrASharedFactorRunsAsOneProduct) {
  const auto executor = executorAs(testDevice());
  // Rows of x times one matrix, as a layer of a network has them; and then whole matrices.
  for (const auto& [rows, batch] : {std::pair{1U, 1U}, {1U, 9U}, {5U, 3U}}) {
    for (const clblasOrder order : {clblasColumnMajor, clblasRowMajor}) {
      const bool byRows = order == clblasRowMajor;
      Call call = makeCall("sgemm", "NN", byRows ? rows : 21, byRows ? 21 : rows, 34, order);
      call.batching = Batching::strided;
      call.batch = batch;
      call.operands[byRows ? 1 : 0].stride = 0;
      const Launch first = expectRight(*executor, call, {}).plan.launches.front();
      EXPECT_EQ(first.sizes.batch, 1);
      EXPECT_EQ(first.spec.generator, batch == 1 ? Generator::matvec : Generator::matmul);
    }
  }
}

TEST(Gemm, BatchesMayShareInputsAndInterleaveOutputs) {
  Call call = makeCall("sgemm", "NT", 1, 1, 40, clblasRowMajor);
  call.batching = Batching::listed;
  call.batch = 261;
  call.operands = {{{.ld = 2560, .stride = 40}, {.ld = 160}, {.ld = 261, .stride = 1}}};
  expectRight(call);
  call = makeCall("sgemm", "NT", 3, 4, 2);
  call.batching = Batching::strided;
  call.batch = 70000;
  call.operands[2] = {.ld = 3 * call.batch, .stride = 3};
  expectRight(call);
}

TEST(Trsm, RecursesOverSeveralBlocks) {
  expectRight(makeCall("strsm", "LLNN", 2300, 150, 0));
  expectRight(makeCall("dtrsm", "RLTN", 9, 2300, 0));
}

TEST(Trsm, SolvesManyRightHandSidesOfASmallTriangle) {
  for (const std::size_t unknowns : {3, 14, 16, 101}) {
    expectRight(makeCall("strsm", "LLNN", unknowns, 5003, 0));
    expectRight(makeCall("dtrsm", "RLTN", 5003, unknowns, 0));
  }
}

TEST(Trsm, TakesATinyTriangleWithEveryCountOfUnknowns) {
  for (std::size_t unknowns = 1; unknowns <= 7; ++unknowns) {
    expectRight(makeCall("strsm", "LLNN", unknowns, 2047 + unknowns, 0));
    expectRight(makeCall("strmm", "RUNU", 300 + unknowns, unknowns, 0));
    if (unknowns <= 4) expectRight(makeCall("ztrsm", "RLCN", 257, unknowns, 0));
  }
}

TEST(Trsm, TurnsColumnsThatAreShorterThanAVector) {
  if (!testDevice().cpu) GTEST_SKIP() << "the device is no CPU";
  Device device = testDevice();
  device.vectorBytes = 64;
  const auto executor = executorAs(device);
  for (std::size_t unknowns = 8; unknowns < 16; ++unknowns) {
    const Call call = makeCall(unknowns % 2 == 0 ? "strsm" : "strmm", "LLNN", unknowns, 1000 + unknowns, 0);
    EXPECT_EQ(expectRight(*executor, call).plan.launches.at(0).spec.strategy.vector, 8);
  }
}

// A random triangle's condition number grows exponentially, so a solver that inverted blocks would fail here.
TEST(Trsm, HasASmallResidualOnIllConditionedTriangles) {
  for (const auto& [routine, size] : {std::pair{"strsm", 70U}, {"dtrsm", 600U}}) {
    HostProblem host(makeCall(routine, "LLNN", size, 140, 0), HostProblem::Purpose::testing);
    host.forEachElement(0, [&, scale = 1.5 * size](std::size_t row, std::size_t col, std::size_t index) {
      if (row != col) host.arrays[0].set(index, host.arrays[0].get(index) * scale);
    });
    // With B = A * ones the solution stays small, so the residual's bound does too.
    host.forEachElement(1, [&](std::size_t row, std::size_t /*col*/, std::size_t index) {
      Scalar sum = 0;
      for (std::size_t k = 0; k <= row; ++k) sum += host.arrays[0].get(host.indexOf(0, row, k));
      host.arrays[1].set(index, sum);
    });
    const DeviceProblem problem(host, compute().context);
    ASSERT_EQ(enqueue(problem.call), clblasSuccess);
    expectRight(problem);
  }
}

TEST(Trsm, DividesByTinyAndHugeDiagonals) {
  for (const char* routine : {"strsm", "ctrsm"}) {
    for (const double size : {0x1p-140, 0x1p-100, 0x1p100}) {
      Call call = makeCall(routine, "LUNN", 1, 1, 0);
      call.alpha = 1;
      HostProblem host(call, HostProblem::Purpose::testing);
      host.arrays[0].set(host.indexOf(0, 0, 0), {size, size});
      host.arrays[1].set(host.indexOf(1, 0, 0), {4 * size, 4 * size});
      const DeviceProblem problem(host, compute().context);
      ASSERT_EQ(enqueue(problem.call), clblasSuccess);
      EXPECT_NEAR(std::abs(problem.download(compute().queue, 1).get(host.indexOf(1, 0, 0)) - 4.0), 0, 1e-6)
          << routine << size;
    }
  }
}

TEST(Trmm, ASmallTriangleNeedsNoCopyOnACpu) {
  if (!testDevice().cpu) GTEST_SKIP() << "the device is no CPU";
  const auto executor = executorAs(testDevice());
  EXPECT_EQ(expectRight(*executor, makeCall("strmm", "RUNN", 9001, 16, 0), {}).plan.workspaceBytes, 0);
  EXPECT_EQ(expectRight(*executor, makeCall("strmm", "LLNN", 40, 50, 0), {}).plan.workspaceBytes, 0);
  Random random(7);
  for (int i = 0; i < 90; ++i) {
    const std::size_t side = random.size(200);
    const std::size_t other = random.size(1000);
    expectRight(*executor,
                i % 3 == 0 ? makeCall("strmm", "RUNN", other, side, 0)
                           : makeCall("strmm", i % 3 == 1 ? "LUNN" : "LLNN", side, other, 0),
                {});
  }
}

TEST(Trmm, IsRightBeyondTheTrianglesThatACpusSolverTakes) {
  for (const char* variant : {"LLNN", "RUNU"}) expectRight(makeCall("strmm", variant, 531, 540, 0));
}

TEST(RankTwo, AShallowUpdatePassesOverCOnce) {
  const auto executor = executorAs(testDevice());
  for (const auto& [routine, variant] : {std::pair{"ssyr2k", "UN"}, {"cher2k", "LC"}}) {
    Call call = makeCall(routine, variant, 0, 523, 19);
    setScalars(call, -2, 0.5);
    const Plan plan = expectRight(*executor, call, {.engines = false}).plan;
    EXPECT_EQ(
        std::ranges::count(plan.launches, Generator::matmul, [](const Launch& each) { return each.spec.generator; }),
        1);
  }
}

}  // namespace
}  // namespace kgen
