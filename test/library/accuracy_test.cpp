// The contract under which floats may be sliced for a matrix engine.

#include <cfloat>

#include "harness/reference.hpp"
#include "model/scheme.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

using Fill = std::function<double(std::size_t matrix, std::size_t outer, std::size_t k)>;

class Slices : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (testDevice().engines.empty()) GTEST_SKIP() << "the device has no matrix engine";
  }

  /// A product C = A * transpose(B) with values from `fill`.
  static std::unique_ptr<HostProblem> problemOf(std::size_t side, std::size_t depth, const Fill& fill) {
    Call call = makeCall(GetParam(), "NT", side, side, depth);
    call.alpha = 1;
    call.beta = 0;
    auto host = std::make_unique<HostProblem>(call, HostProblem::Purpose::timing);
    for (const std::size_t matrix : {0, 1}) {
      host->forEachElement(matrix, [&](std::size_t outer, std::size_t k, std::size_t index) {
        host->arrays[matrix].set(index, {fill(matrix, outer, k), isComplex(call.type) ? fill(matrix, outer, k) : 0});
      });
    }
    return host;
  }

  /// Where slices are allowed they are forced, and so is the most accurate FMA strategy that they may replace.
  static HostArray multiply(const HostProblem& host, bool engines) {
    static const auto executor = executorAs(testDevice());
    const Catalog catalog(testDevice());
    const auto depth = static_cast<std::int64_t>(host.call.k);
    PlanOptions options{.engines = engines};
    const auto slicesAreAccurate = schemeOf(Type::f32, parseStrategy("g8x8,i8x8,k8,mma")).isAccurate;
    if (slicesAreAccurate(depth, 1)) {
      options.strategy = std::ranges::find_if(catalog.candidates(host.call.type), [&](const Candidate& each) {
                           return each.strategy.usesRing() == engines;
                         })->strategy;
      while (!engines && slicesAreAccurate(depth, options.strategy->parts + 1)) ++options.strategy->parts;
    }
    const DeviceProblem problem(host, compute().context);
    executor->run({[&](Planner& planner) { plan(planner, problem.call); }, options}, {compute().queue()});
    return problem.download(compute().queue, 2);
  }

  double uniform() { return std::uniform_real_distribution<double>(-1, 1)(random_); }

 private:
  std::mt19937 random_{1};
};

TEST_P(Slices, AreWithinTheBoundAndNoWorseThanFma) {
  std::vector<double> previous(2048);
  const std::vector<std::pair<const char*, Fill>> inputs{
      {"uniform", [&](auto...) { return uniform(); }},
      {"same sign", [&](auto...) { return std::abs(uniform()); }},
      {"wide exponents", [&](auto...) { return std::ldexp(uniform(), static_cast<int>(16 * uniform())); }},
      {"badly scaled",
       [&](std::size_t matrix, std::size_t outer, std::size_t k) {
         return std::ldexp(uniform(),
                           static_cast<int>(outer % 13) + static_cast<int>(k % 21 - 10) * (matrix == 0 ? 1 : -1));
       }},
      {"cancelling", [&](std::size_t matrix, std::size_t outer, std::size_t k) {
         if (k % 2 == 0) return previous[outer] = uniform();
         return matrix == 0 ? previous[outer] : -previous[outer] * (1 + 1e-4 * uniform());
       }}};
  for (const auto& [name, fill] : inputs) {
    for (const std::size_t depth : {1, 2, 31, 255, 256, 856, 1456, 2056, 100000, 1000000}) {
      const std::size_t side = depth < 256 ? 2048 : depth < 1000000 ? 32 : 12;
      const auto host = problemOf(side, depth, fill);
      const Accuracy sliced = measureAccuracy(*host, {multiply(*host, true)}, 4096);
      const Accuracy fma = measureAccuracy(*host, {multiply(*host, false)}, 4096);
      EXPECT_LE(sliced.worst, 1) << name << ", K = " << depth;
      EXPECT_LE(sliced.typical, fma.typical) << name << ", K = " << depth;
    }
  }
}

TEST_P(Slices, MultiplyByTheIdentityExactly) {
  for (const std::size_t identity : {0, 1}) {
    auto host = problemOf(600, 600, [&](auto...) { return std::ldexp(uniform(), static_cast<int>(20 * uniform())); });
    host->forEachElement(identity, [&](std::size_t row, std::size_t col, std::size_t index) {
      host->arrays[identity].set(index, row == col ? 1 : 0);
    });
    const HostArray result = multiply(*host, true);
    host->forEachElement(2, [&](std::size_t row, std::size_t col, std::size_t index) {
      ASSERT_EQ(result.get(index), identity == 0 ? host->arrays[1].get(host->indexOf(1, col, row))
                                                 : host->arrays[0].get(host->indexOf(0, row, col)));
    });
  }
}

TEST_P(Slices, MultiplySmallIntegersExactly) {
  for (const auto& [largestOfA, largestOfB] : {std::pair{100.0, 100.0}, {400.0, 400.0}, {100000.0, 1.4}}) {
    const std::array largest{largestOfA, largestOfB};
    const auto host =
        problemOf(200, 600, [&](std::size_t matrix, auto...) { return std::round(largest.at(matrix) * uniform()); });
    EXPECT_EQ(measureAccuracy(*host, {multiply(*host, true)}, 40000).worst, 0);
  }
}

TEST_P(Slices, LeaveSpecialValuesToTheFmaKernel) {
  for (const double special :
       {double{INFINITY}, double{NAN}, double{FLT_MAX}, -FLT_MAX / 3.0, 7.0 * FLT_TRUE_MIN, double{FLT_MIN}}) {
    // One row of A and one column of B hold the value among zeros, so that their sums depend on nothing else.
    const auto host = problemOf(2048, 600, [&](std::size_t matrix, std::size_t outer, std::size_t k) {
      if (outer != (matrix == 0 ? 300 : 2047)) return uniform();
      return k % 250 == 77 ? special : 0;
    });
    const HostArray sliced = multiply(*host, true);
    const HostArray fma = multiply(*host, false);
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    host->forEachElement(2, [&](std::size_t row, std::size_t col, std::size_t index) {
      const Scalar a = sliced.get(index);
      const Scalar b = fma.get(index);
      ASSERT_TRUE(row == 300 || col == 2047 ? same(a.real(), b.real()) && same(a.imag(), b.imag())
                                            : std::abs(a - b) < 1e-3)
          << special << " at " << row << ", " << col << ": " << a << " against " << b;
    });
  }
}

TEST_P(Slices, RepeatBitForBit) {
  const auto host = problemOf(2100, 1500, [&](auto...) { return uniform(); });
  const HostArray first = multiply(*host, true);
  for (int i = 0; i < 5; ++i) EXPECT_TRUE(multiply(*host, true) == first);
}

INSTANTIATE_TEST_SUITE_P(Floats, Slices, testing::Values("sgemm", "cgemm"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace kgen
