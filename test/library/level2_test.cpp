// Level 2 through the C API, against the definition and OpenBLAS.

#include "support/checks.hpp"

namespace kgen {
namespace {

class Level2 : public testing::TestWithParam<std::string> {};

TEST_P(Level2, IsRightInItsVariants) {
  const Call routine = findRoutine(GetParam());
  Random random(static_cast<unsigned>(routine.routine) * 8 + static_cast<unsigned>(routine.type));
  const auto increment = [&] { return random.among<int>({1, 1, 2, -1, -3}); };
  const std::vector<std::string> variants = variantsToTest(routine);
  for (const std::string& variant : variants) {
    for (const clblasOrder order : ordersToTest(variant == variants.back())) {
      for (const int most : {1, 20, 300, 1500}) {
        const std::size_t band = random.size(random.among<int>({3, 70, most + 2})) - 1;
        const Call call = withIncrements(
            makeCall(GetParam(), variant, random.size(most), random.size(most), band, order), increment(), increment());
        expectRight(call);
        if (most == 300 && !isNarrow(call.type)) expectAgreement(call, openblasContender);
      }
    }
  }
}

TEST_P(Level2, ReadsNothingThatAZeroScalarSpares) {
  for (const auto& [alpha, beta] : {std::pair{1.0, 0.0}, {0.0, 0.0}, {0.0, 1.0}, {0.0, 2.0}}) {
    Call call = makeCall(GetParam(), variantsToTest(findRoutine(GetParam())).front(), 17, 13, 5);
    setScalars(call, alpha, beta);
    expectRight(call);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Level2, testing::ValuesIn(namesOfLevel(2)), [](const auto& each) { return each.param; });

TEST(Level2Sizes, BeyondEveryBlockAreRight) {
  for (const char* routine : {"sgemv", "ssymv", "sspmv", "strmv", "strsv", "stpsv", "sger", "ssyr2"}) {
    for (const std::string& variant : variantsToTest(findRoutine(routine)))
      expectRight(makeCall(routine, variant, 4403, 4391, 0));
  }
  for (const char* routine : {"sgbmv", "ssbmv", "stbmv", "stbsv"}) {
    for (const std::string& variant : variantsToTest(findRoutine(routine))) {
      for (const std::size_t band : {2, 700}) expectRight(makeCall(routine, variant, 9001, 8803, band));
    }
  }
  for (const char* variant : {"N", "T"}) {
    expectRight(makeCall("sgemv", variant, 3, 400003, 0));
    expectRight(makeCall("sgemv", variant, 400003, 3, 0));
  }
  for (const std::size_t rows : {8, 17, 63}) expectRight(makeCall("sgemv", "T", rows, 5003, 0));
  expectRight(makeCall("sger", "", 2, 1000003, 0));
  expectRight(withIncrements(makeCall("cgemv", "C", 7, 5003, 0), -2, 3));
}

// Reference BLAS never multiplies by what lies outside the triangle or band, so an infinity in x does not spread.
TEST(Level2Values, AnInfinityReachesOnlyTheRowsThatUseIt) {
  for (const auto& [routine, variant] : {std::pair{"strmv", "UNN"}, {"strmv", "LTN"}, {"sgbmv", "N"}, {"ssbmv", "U"}}) {
    HostProblem host(makeCall(routine, variant, 300, 300, 20), HostProblem::Purpose::testing);
    host.arrays[1].set(host.indexOf(1, 100), INFINITY);
    const DeviceProblem problem(host, compute().context);
    ASSERT_EQ(enqueue(problem.call), clblasSuccess);
    const std::size_t slot = host.outputSlots.front();
    const HostArray result = problem.download(compute().queue, slot);
    EXPECT_FALSE(std::isfinite(result.get(host.indexOf(slot, 100)).real()));
    for (std::size_t row = 121; row < 300; ++row)
      EXPECT_TRUE(std::isfinite(result.get(host.indexOf(slot, row)).real())) << routine << row;
  }
}

TEST(Level2Sizes, AChainedSolveIsRight) {
  Device device = profile("small");
  device.groupsMayWait = true;
  const auto executor = executorAs(device);
  for (const auto& [routine, variant] : {std::pair{"strsv", "LNN"}, {"ztbsv", "LCU"}}) {
    const Outcome outcome = expectRight(*executor, withIncrements(makeCall(routine, variant, 0, 700, 45), -2, 1));
    EXPECT_EQ(outcome.plan.launches.back().spec.operation, Operation::chained);
  }
}

TEST(Simulated, Level2IsRight) {
  const auto executor = executorAs(profile("small"));
  const std::vector<std::pair<const char*, const char*>> cases{
      {"sgemv", "N"},   {"cgemv", "C"}, {"hgemv", "T"},   {"dgbmv", "T"},   {"ssymv", "L"},
      {"zhpmv", "U"},   {"chbmv", "L"}, {"strmv", "UNU"}, {"strsv", "LNN"}, {"ctpsv", "LCN"},
      {"dtbsv", "UNU"}, {"cgerc", ""},  {"zhpr2", "L"}};
  for (const auto& [routine, variant] : cases) {
    for (const std::size_t n : {3, 150})
      expectRight(*executor, withIncrements(makeCall(routine, variant, n + 9, n, 11), -2, 1));
  }
  expectRight(*executor, makeCall("sgemv", "N", 5, 3000, 0));
}

TEST(RankUpdate, IsRightBeyondOneBlockOfRows) {
  for (const char* triangle : {"U", "L"}) expectRight(makeCall("zhpr2", triangle, 0, 4200, 0));
}

// A float that has reached 2^24 takes no more ones.
TEST(Gemv, ALongRowDoesNotSaturate) {
  constexpr std::size_t n = std::size_t{5} << 24U;
  const cl::Buffer ones(compute().context, CL_MEM_READ_WRITE, 4 * n);
  const cl::Buffer y(compute().context, CL_MEM_READ_WRITE, 4);
  compute().queue.enqueueFillBuffer(ones, 1.0F, 0, 4 * n);
  ASSERT_EQ(clblasSgemv(clblasColumnMajor, clblasNoTrans, 1, n, 1, ones(), 0, 1, ones(), 0, 1, 0, y(), 0, 1, 1,
                        &compute().queue(), 0, nullptr, nullptr),
            clblasSuccess);
  float sum = 0;
  compute().queue.enqueueReadBuffer(y, CL_TRUE, 0, 4, &sum);
  EXPECT_NEAR(sum, n, 1000);
}

}  // namespace
}  // namespace kgen
