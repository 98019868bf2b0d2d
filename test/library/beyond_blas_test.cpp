// Copies of matrices, and convolutions.

#include "support/checks.hpp"

namespace kgen {
namespace {

Call convolution(std::string_view routine, const Convolution& shape, std::size_t kernels) {
  Call call = findRoutine(routine);
  call.convolution = shape;
  call.n = kernels;
  return call;
}

using BeyondBlas = testing::TestWithParam<std::string>;

TEST_P(BeyondBlas, IsRightInItsVariants) {
  Random random(7);
  for (const std::string& variant : variantsOf(findRoutine(GetParam()))) {
    for (int i = 0; i < 12; ++i) {
      Call call = makeCall(GetParam(), variant, random.size(300), random.size(300), random.size(300),
                           i % 2 == 0 ? clblasColumnMajor : clblasRowMajor);
      setScalars(call, random.among<Scalar>({0, 1, {0.75, -0.5}}), 0);
      expectRight(i % 3 == 0 && !testDevice().cpu ? aligned(call) : call);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, BeyondBlas, testing::ValuesIn(namesOfLevel(beyondBlas)),
                         [](const auto& each) { return each.param; });

TEST(Convgemm, IsRightOnTheLayersOfANetwork) {
  for (const char* routine : {"sconvgemm", "hconvgemm", "dconvgemm"}) {
    const std::size_t images = testDevice().cpu ? 1 : 16;
    expectRight(convolution(routine, {0, 128, {28, 3, 1}, {28, 3, 1}, images}, 128));
    expectRight(convolution(routine, {0, 3, {64, 7, 3, 2}, {64, 7, 3, 2}, images}, 64));
    expectRight(convolution(routine, {1, 512, {7, 3, 1}, {7, 3, 1}}, 32));
    if (testDevice().cpu) break;
    expectRight(convolution(routine, {0, 256, {14}, {14}, images}, 64));
  }
}

TEST(Convgemm, MultipliesManySmallImagesAsOneMatrix) {
  for (const Convolution& shape : {Convolution{1, 300, {3, 3, 1}, {3, 3, 1}, 23}, {0, 2700, {3}, {1}, 70}}) {
    const Call call = convolution("sconvgemm", shape, 130);
    const Catalog catalog(testDevice());
    Planner planner(catalog, {});
    plan(planner, call);
    EXPECT_EQ(planner.takePlan().launches.back().spec.generator, Generator::copy);
    expectRight(call);
  }
}

TEST(Convgemm, IsRightWhereTheStepsOverALinesEndAndAnImagesEndCancel) {
  expectRight(convolution("sconvgemm", {0, 2, {2, 8, 4}, {3, 8, 4}, 64}, 128));
}

TEST(Convgemm, IsRightOnManyTinyImagesOfRandomShapes) {
  Random random(3);
  const auto along = [&] {
    const std::size_t taps = random.size(6);
    return Convolution::Along{random.size(4), taps, taps / 2 + random.size(2) - 1, random.size(2)};
  };
  for (int i = 0; i < 40; ++i)
    expectRight(convolution("sconvgemm", {0, random.size(4), along(), along(), 60 + random.size(9)}, 128));
}

TEST(Convgemm, StaysABatchForAStrategyThatCannotReadPatches) {
  const Catalog catalog(profile("h100"));
  Planner planner(catalog, {.strategy = parseStrategy("tensor,g64x128,i64x64,k64,r8,wgmma")});
  plan(planner, convolution("hconvgemm", {0, 64, {4}, {4}, 256}, 512));
  EXPECT_EQ(planner.takePlan().launches.back().spec.generator, Generator::matmul);
}

TEST(Convgemm, MakesNoCopyOfThePatches) {
  const Catalog catalog(profile("ada"));
  const Call call = convolution("sconvgemm", {0, 64, {56, 3, 1}, {56, 3, 1}, 32}, 64);
  Planner planner(catalog, {});
  plan(planner, call);
  const Plan made = planner.takePlan();
  EXPECT_EQ(made.launches.size(), 1U);
  EXPECT_EQ(made.workspaceBytes, 0);
}

TEST(Convgemm, RefusesImagesThatAreEmptyOrBeyondItsLimits) {
  const HostProblem host(makeCall("sconvgemm", "X", 5, 6, 7), HostProblem::Purpose::testing);
  const DeviceProblem problem(host, compute().context);
  for (const Formal& formal : host.call.traits().signature) {
    if (formal.kind != Formal::Kind::size) continue;
    for (const std::size_t size : {std::size_t{0}, std::size_t{1} << 32U, SIZE_MAX}) {
      if (size == 0 && (formal.what == Takes::padX || formal.what == Takes::padY)) continue;
      Call call = problem.call;
      call.setSize(formal.what, size);
      EXPECT_EQ(enqueue(call), clblasInvalidDim) << describe(call);
    }
  }
}

TEST(Omatcopy, WorksInPlaceOnlyWithoutATranspose) {
  for (const char* variant : {"N", "T"}) {
    const HostProblem host(makeCall("somatcopy", variant, 40, 40, 0), HostProblem::Purpose::timing);
    const DeviceProblem problem(host, compute().context);
    Call call = problem.call;
    call.operands[1] = call.operands[0];
    EXPECT_EQ(enqueue(call), *variant == 'N' ? clblasSuccess : clblasInvalidValue);
    const std::size_t index = host.indexOf(0, 39, 2);
    const auto before = static_cast<float>(host.arrays[0].get(index).real());
    EXPECT_EQ(problem.download(compute().queue, 0).get(index).real(), *variant == 'N' ? 0.75F * before : before);
  }
}

TEST(Simulated, CopiesAndConvolutionsAreRight) {
  const auto executor = executorAs(imitated("small"));
  expectRight(*executor, makeCall("comatcopy", "C", 37, 21, 0), {});
  expectRight(*executor, aligned(makeCall("homatcopy", "T", 40, 35, 0)), {});
  for (const char* routine : {"sim2col", "scol2im", "sconvgemm"})
    expectRight(*executor, makeCall(routine, "C", 7, 9, 5), {});
  expectRight(*executorAs(imitated("avx512")), convolution("sconvgemm", {0, 2, {6, 3, 1}, {7, 3, 1}}, 3),
              {.strategy = parseStrategy("cached,g32x8,i32x4,k16,v16")});
}

TEST(Engines, MultiplyPatches) {
  const auto executor = executorAs(hasGpuEngines() ? testDevice() : imitated("h100"));
  const Convolution shape{1, 40, {6, 3, 1}, {9, 3, 1, 2}, 2};
  expectRight(*executor, convolution("sconvgemm", shape, 9),
              {.strategy = parseStrategy("panel,g32x32,i32x16,k16,r2,mma,halves")});
  expectRight(*executor, convolution("dconvgemm", shape, 9),
              {.strategy = parseStrategy("local,g16x32,i8x16,k8,r3,mma")});
}

}  // namespace
}  // namespace kgen
