// Level 1 through the C API, against the definition and OpenBLAS.

#include "harness/reference.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

/// Runs a routine whose operands begin with these values, and gives its outputs.
Outputs outputsFor(const Call& call, const std::vector<std::vector<Scalar>>& values, bool byOpenblas = false) {
  HostProblem host(call, HostProblem::Purpose::timing);
  for (std::size_t slot = 0; slot < values.size(); ++slot) {
    for (std::size_t i = 0; i < values[slot].size(); ++i) host.arrays[slot].set(host.indexOf(slot, i), values[slot][i]);
  }
  const auto contender = byOpenblas ? openblasContender(host) : kgenContender(host, compute());
  contender->run();
  return outputsOf(host, *contender);
}

double reduced(std::string_view routine, const std::vector<Scalar>& x, int increment = 1) {
  const Call call = withIncrements(aligned(makeCall(routine, "", 0, x.size(), 0)), increment, increment);
  return outputsFor(call, {{}, x, routine.ends_with("dot") ? x : std::vector<Scalar>{}}).front().get(0).real();
}

class Level1 : public testing::TestWithParam<std::string> {};

TEST_P(Level1, IsRightWithAnyLengthAndIncrement) {
  for (const std::size_t n : {1, 37, 1000, 16411, 300007}) {
    for (const auto& [incx, incy] : {std::pair{1, 1}, {2, 1}, {1, -3}, {-1, -1}}) {
      const Call call = withIncrements(makeCall(GetParam(), "", 0, n, 0), incx, incy);
      expectRight(call);
      // OpenBLAS's releases differ on NRM2 with a negative increment.
      const bool isOpenblas =
          !isNarrow(call.type) &&
          !std::ranges::contains(std::array{Routine::had, Routine::sum, Routine::amin, Routine::max, Routine::min},
                                 call.routine);
      if (n == 1000 && isOpenblas && call.has(Takes::n) && (incx > 0 || call.routine != Routine::nrm2))
        expectAgreement(call, openblasContender);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Level1, testing::ValuesIn(namesOfLevel(1)), [](const auto& each) { return each.param; });

TEST(Axpy, ByZeroDoesNotReadX) {
  Call call = makeCall("daxpy", "", 0, 144, 0);
  call.alpha = 0;
  expectRight(call);
}

TEST(Rotm, FollowsEachFlag) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const HostProblem host(makeCall("srotm", "", 0, 100, 0), HostProblem::Purpose::testing, seed);
    const DeviceProblem problem(host, compute().context);
    ASSERT_EQ(enqueue(problem.call), clblasSuccess);
    expectRight(problem);
  }
}

void expectAsOpenblas(std::string_view routine, const std::vector<std::vector<Scalar>>& values) {
  const Call call = aligned(makeCall(routine, "", 0, 0, 0));
  const Outputs ours = outputsFor(call, values);
  const Outputs theirs = outputsFor(call, values, true);
  for (std::size_t output = 0; output < ours.size(); ++output) {
    for (std::size_t i = 0; i < ours[output].size(); ++i) {
      EXPECT_LE(std::abs(ours[output].get(i) - theirs[output].get(i)), 1e-6 * std::abs(theirs[output].get(i)))
          << routine << testing::PrintToString(values) << ", output " << output << ", element " << i;
    }
  }
}

TEST(Rotg, AgreesWithOpenblas) {
  for (const auto& [a, b] : {std::pair{3.0, 4.0},
                             {-4.0, 3.0},
                             {3.0, -4.0},
                             {0.0, 0.0},
                             {0.0, -2.0},
                             {2.0, 0.0},
                             {1e30, 2e30},
                             {3e-30, 1e-30}}) {
    for (const char* routine : {"srotg", "drotg"}) expectAsOpenblas(routine, {{a}, {b}});
  }
  for (const char* routine : {"crotg", "zrotg"}) expectAsOpenblas(routine, {{{1, -2}}, {{3, 4}}});
}

TEST(Rotmg, AgreesWithOpenblas) {
  const std::vector<std::array<double, 4>> cases{{0.1, 0.3, 1.2, 0.2},  {0.7, 0.2, 0.6, 4.2}, {4, -1, 2, 4},
                                                 {2, 1, 3, 0},          {-1, 1, 1, 1},        {4e10, 2e-2, 1e-5, 10},
                                                 {2e-10, 4e-2, 1e5, 10}};
  for (const auto& [d1, d2, x, y] : cases) {
    for (const char* routine : {"srotmg", "drotmg"}) expectAsOpenblas(routine, {{d1}, {d2}, {x}, {y}});
  }
}

TEST(Nrm2, NeitherOverflowsNorUnderflows) {
  for (const auto& [routine, least, most] : {std::tuple{"snrm2", -149, 118}, {"dznrm2", -1074, 1014}}) {
    for (int exponent = least; exponent <= most; exponent += (most - least) / 29) {
      const double unit = std::ldexp(1.0, exponent);
      EXPECT_NEAR(reduced(routine, {3 * unit, 0, -4 * unit}) / unit, 5, 1e-6) << routine << exponent;
      EXPECT_NEAR(reduced(routine, std::vector<Scalar>(160000, unit)) / unit, 400, 1e-3) << routine << exponent;
      if (exponent < most - 8) {
        EXPECT_NEAR(reduced(routine, {9 * unit, 40 * unit, std::ldexp(1.0, least - 1)}) / unit, 41, 1e-5)
            << routine << exponent;
      }
    }
  }
  // Parts on both sides of each threshold.
  for (const double unit : {0x1p-65, 0x1p42})
    EXPECT_NEAR(reduced("snrm2", {3 * unit, 4.5 * unit}) / unit, std::hypot(3, 4.5), 1e-6);
  EXPECT_TRUE(std::isinf(reduced("snrm2", {1, INFINITY, 1e-30})));
  for (const double other : {1e-30, 1.0, 1e30}) EXPECT_TRUE(std::isnan(reduced("snrm2", {other, NAN})));
}

TEST(Amax, CountsFromOneAndTakesTheFirstAmongTies) {
  EXPECT_EQ(reduced("isamax", std::vector<Scalar>(50, 0)), 1);
  std::vector<Scalar> rising(14);
  for (std::size_t i = 0; i < rising.size(); ++i) rising[i] = 1 + 0.2 * static_cast<double>(i);
  EXPECT_EQ(reduced("isamax", rising, 2), 14);
  EXPECT_EQ(reduced("icamax", {{0, 5}, {3, -3}, {-6, 0}}), 2);
  std::vector<Scalar> many(1000000, 1);
  for (const std::size_t first : {999999, 700001, 4099, 17}) {
    many[first] = -2;
    for (const char* routine : {"isamax", "izamax"}) EXPECT_EQ(reduced(routine, many), static_cast<double>(first + 1));
  }
  EXPECT_EQ(reduced("isamax", {NAN, 3}), 1);
  EXPECT_EQ(reduced("isamax", {1, NAN, 3}), 3);
}

// The error bound of a long sum is loose enough to hide a lost element. Small integers add up exactly.
TEST(Reductions, CountEveryElementOnce) {
  for (const std::size_t n : {4097, 262145, 5000011}) {
    const std::vector<Scalar> ones(n, -1);
    for (const char* routine : {"sdot", "sasum", "dzasum"})
      EXPECT_EQ(reduced(routine, ones), static_cast<double>(n)) << routine;
  }
}

TEST(Reductions, AreAsAccurateAtAnyIncrement) {
  const std::vector<Scalar> tenths(15'000'000, 0.1);
  const double strided = reduced("sdot", tenths, 2);
  EXPECT_NEAR(strided, 150000, 20);
  EXPECT_EQ(strided, reduced("sdot", tenths));
  const std::vector<Scalar> fewer(1'000'000, 0.1);
  for (const char* routine : {"sasum", "scnrm2"})
    EXPECT_EQ(reduced(routine, fewer, 3), reduced(routine, fewer)) << routine;
}

TEST(Nrm2, RunsBackwards) { EXPECT_EQ(reduced("dnrm2", {3, 4}, -1), 5); }

TEST(Reductions, RepeatBitForBit) {
  for (const char* routine : {"sdot", "scnrm2", "sgemv", "ssymv"}) {
    const Call shape = findRoutine(routine);
    const Call call = makeCall(routine, variantsOf(shape).back(), 100003,
                               shape.level() == 1    ? 3000017
                               : shape.has(Takes::m) ? 40
                                                     : 2000,
                               0);
    const Outputs first = outputsFor(call, {});
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(outputsFor(call, {}) == first) << routine;
  }
}

TEST(Simulated, Level1IsRight) {
  const auto executor = executorAs(profile("small"));
  for (const char* routine :
       {"zswap", "csscal", "saxpy", "drotm", "cdotc", "snrm2", "dzasum", "isamax", "crotg", "srotmg"}) {
    for (const std::size_t n : {5, 4500}) expectRight(*executor, withIncrements(makeCall(routine, "", 0, n, 0), 1, -2));
  }
}

}  // namespace
}  // namespace kgen
