// The contract of docs/accuracy.md, for each scheme: on a device's own engines, or else in the portable spelling.

#include <cfloat>
#include <ranges>
#include <regex>

#include "harness/data.hpp"
#include "harness/reference.hpp"
#include "model/scheme.hpp"
#include "model/text.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

using Fill = std::function<double(std::size_t matrix, std::size_t outer, std::size_t k)>;

struct Subject {
  const char* routine;
  const char* scheme;
  const char* imitation;  ///< A small strategy for devices without engines, if the case is to run on them.
  bool isForCpus = false;
};

class Schemes : public testing::TestWithParam<Subject> {
 protected:
  void SetUp() override {
    if (GetParam().isForCpus && !testDevice().cpu) GTEST_SKIP() << "the device is no CPU";
    if (!isReal && GetParam().imitation == nullptr) GTEST_SKIP() << "only a device with engines runs this type";
    for (const Candidate& each : executor->catalog().candidates(type) | std::views::reverse) {
      if (each.strategy.usesPlanes() && nameOf(each.strategy.scheme) == GetParam().scheme) strategy = each.strategy;
    }
    if (!isReal) strategy = parseStrategy(GetParam().imitation);
  }

  /// A product C = A * transpose(B), with values from `fill` if there is one.
  [[nodiscard]] std::unique_ptr<HostProblem> problemOf(std::size_t side, std::size_t depth,
                                                       const Fill& fill = {}) const {
    Call call = makeCall(GetParam().routine, "NT", side, side, depth);
    call.alpha = 1;
    call.beta = 0;
    auto host = std::make_unique<HostProblem>(call, HostProblem::Purpose::timing);
    for (std::size_t matrix = 0; fill && matrix < 2; ++matrix) {
      host->forEachElement(matrix, [&](std::size_t outer, std::size_t k, std::size_t index) {
        host->arrays[matrix].set(index, {fill(matrix, outer, k), isComplex(type) ? fill(matrix, outer, k) : 0});
      });
    }
    return host;
  }

  /// By the scheme, or else by the most accurate FMA strategy that it may replace.
  HostArray multiply(const HostProblem& host, bool byScheme = true, bool mayDivide = true) {
    Strategy fma = GetParam().isForCpus ? executor->catalog().candidates(type)[1].strategy
                                        : parseStrategy("local,g32x32,i4x4,k8,v2");
    while (mayDivide && schemeOf(type, strategy).isAccurate(toSigned(host.call.k), fma.parts + 1)) ++fma.parts;
    const DeviceProblem problem(host, compute().context);
    Tally tally;
    executor->run({[&](Planner& planner) { plan(planner, problem.call); },
                   {.strategy = byScheme ? strategy : fma},
                   {},
                   false,
                   &tally},
                  {compute().queue()});
    HostArray result = problem.download(compute().queue, 2);
    if (byScheme) fallbacks = tally.describe();
    return result;
  }

  /// Gives whether any tile passed the first guard.
  bool expectContractKept(const HostProblem& host, const std::string& name, bool comparesTypical = true) {
    const HostArray result = multiply(host);
    const Accuracy ours = measureAccuracy(host, {result}, 4096);
    // Any sum loses the terms that follow a huge one, so with those only a like division of K is a fair comparison.
    const Accuracy fma = measureAccuracy(host, {multiply(host, false, name != "diagonal")}, 4096);
    SCOPED_TRACE(name + ", K = " + std::to_string(host.call.k) + ": " + fallbacks);
    EXPECT_LE(ours.worst, 1);
    // A group that cuts leaves no flag. If it fell back, it has summed just as undivided FMA does.
    const bool passed = strategy.cuts() ? !(result == multiply(host, false, false)) : fallbacks.starts_with("0 of ");
    // A tile that falls back to native arithmetic has that arithmetic's error.
    const bool isNative = std::regex_search(fallbacks, std::regex("[1-9] of [1-9] tiles fell back to cached")) ||
                          !schemeOf(type, strategy).measures;
    if (comparesTypical && (passed || (!isDouble(type) && isReal && !isNative))) {
      EXPECT_LE(ours.typical, fma.typical);
    }
    return passed;
  }

  double uniform() { return std::uniform_real_distribution<double>(-1, 1)(random); }

  const bool isReal = GetParam().isForCpus ? testDevice().x86.amx : hasGpuEngines();
  const Type type = findRoutine(GetParam().routine).type;
  const std::unique_ptr<Executor> executor = executorAs(isReal ? testDevice()
                                                               : imitated(GetParam().isForCpus ? "amx"
                                                                          : isDouble(type)     ? "gfx1030"
                                                                                               : "h100"));
  Strategy strategy;
  std::string fallbacks;
  std::mt19937 random{1};
};

// One test for each scheme, since each process compiles the kernels anew.
TEST_P(Schemes, KeepTheContract) {
  const bool isJudged = schemeOf(type, strategy).admission.has_value();
  const bool measures = schemeOf(type, strategy).measures;
  std::size_t least = 1;
  while (!schemeOf(type, strategy).isAccurate(toSigned(least), 1)) ++least;
  const std::size_t side = 32;
  const bool isLong = isReal || std::getenv("KGEN_TEST_ALL") != nullptr;
  const std::vector<std::size_t> depths =
      isLong ? std::vector<std::size_t>{least, least * 4 / 3, least * 2, 856, 1024, 1536, 2056, 3456, 6144, 70000}
             : std::vector{least};

  for (const std::size_t depth : depths) {
    for (const std::string& kind : dataKinds()) {
      const auto host = problemOf(side, depth);
      reshapeData(*host, kind);
      // These sums have a few terms, or one that dwarfs the others, which FMA rounds only a few times.
      // One complex term is already a sum of two.
      const bool isShort = kind == "sparse" || kind == "triangle" || kind == "rotated" ||
                           (isComplex(type) && (kind == "diagonal" || kind == "permutation"));
      // Beside a huge term hardware drops the tiny ones. The imitation adds them, and then truncates the huge one.
      const bool isUnlikeHardware = !isReal && kind == "diagonal" && schemeOf(type, strategy).lastPairApart;
      const bool passed = expectContractKept(*host, kind, !isShort && !isUnlikeHardware);
      if (kind == "uniform" || kind == "bell" || kind == "positive" || kind == "tiny" || (kind == "rows" && measures)) {
        EXPECT_TRUE(passed) << kind << ": " << fallbacks;
      }
      if (!isDouble(type) && (isReal || !isJudged) && measures) {
        EXPECT_FALSE(fallbacks.contains("1 of 1 tiles fell back to local") ||
                     (!isComplex(type) && fallbacks.contains("1 of 1 tiles fell back to cached")))
            << kind;
      }
    }
    std::vector<double> previous(side);
    expectContractKept(*problemOf(side, depth,
                                  [&](std::size_t matrix, std::size_t outer, std::size_t k) {
                                    if (k % 2 == 0) return previous[outer] = uniform();
                                    return matrix == 0 ? previous[outer] : -previous[outer] * (1 + 1e-4 * uniform());
                                  }),
                       "cancelling");
    expectContractKept(
        *problemOf(side, depth, [&](auto...) { return std::ldexp(uniform(), static_cast<int>(16 * uniform())); }),
        "wide exponents");
  }

  // Each family gets harder with its parameter. Bisection finds the hardest that the guard admits.
  for (unsigned seed = 0; isJudged && seed < (isLong ? 40U : 4U); ++seed) {
    double admitted = 0;
    double refused = 48;
    for (int step = 0; step < 8; ++step) {
      const double bits = (admitted + refused) / 2;
      random.seed(seed);
      const auto host = problemOf(side, 1024, [&](std::size_t matrix, std::size_t /*outer*/, std::size_t k) {
        const double value = seed / 4 % 2 == 0 ? uniform() : std::abs(uniform());
        const std::array small{k % 2 == matrix ? 1.0 : 0.0, k == matrix ? 0.0 : 1.0, std::abs(uniform()),
                               matrix == 0 && k > 3 ? 1.0 : 0.0};
        return matrix == 1 && k <= 3 && seed % 4 == 3 ? 0 : value * std::exp2(-bits * small.at(seed % 4));
      });
      (expectContractKept(*host, formatted("seed {}, {} bits", seed, bits)) ? admitted : refused) = bits;
    }
    EXPECT_GT(admitted, 1) << seed;
    EXPECT_LT(refused, 48) << seed;
  }

  for (const std::size_t identity : {0, 1}) {
    auto host = problemOf(isReal ? 600 : side, 600,
                          [&](auto...) { return std::ldexp(uniform(), static_cast<int>(20 * uniform())); });
    host->forEachElement(identity, [&](std::size_t row, std::size_t col, std::size_t index) {
      host->arrays[identity].set(index, row == col ? 1 : 0);
    });
    EXPECT_EQ(measureAccuracy(*host, {multiply(*host)}, 400000).worst, 0) << "the identity";
  }

  const double large = isDouble(type) ? 4e6 : 400;
  for (const auto& largest : {std::array{100.0, 100.0}, {large, large}, {100000.0, 1.4}}) {
    const auto host =
        problemOf(side, 600, [&](std::size_t matrix, auto...) { return std::round(largest.at(matrix) * uniform()); });
    EXPECT_EQ(measureAccuracy(*host, {multiply(*host)}, 40000).worst, 0) << "integers up to " << largest[0];
  }
  const auto oneLargeTerm = problemOf(side, 600, [&](std::size_t, std::size_t, std::size_t k) {
    return k == 9 ? 2049 : std::round(30 * uniform()) * 2 + 1;
  });
  EXPECT_EQ(measureAccuracy(*oneLargeTerm, {multiply(*oneLargeTerm)}, 40000).worst, 0) << "integers of 12 bits";

  const auto nearLimit = problemOf(side, 600, [](std::size_t, std::size_t, std::size_t k) {
    return k == 0 ? 4095 : k == 1 ? 1 : 0;
  });
  EXPECT_EQ(measureAccuracy(*nearLimit, {multiply(*nearLimit)}, 40000).worst, 0) << "a sum just under 2^24";

  const double most = isDouble(type) ? DBL_MAX : FLT_MAX;
  for (const double special : {0.0, double{INFINITY}, double{NAN}, most, -most / 3}) {
    // One row of A and one column of B hold the value among zeros, so that their sums depend on nothing else.
    const std::size_t size = isReal ? 700 : side + 3;
    const auto host = problemOf(size, 600, [&](std::size_t matrix, std::size_t outer, std::size_t k) {
      if (outer != (matrix == 0 ? 20 : size - 1)) return uniform();
      return k == 77 ? special : 0;
    });
    const HostArray ours = multiply(*host);
    const HostArray fma = multiply(*host, false);
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    host->forEachElement(2, [&](std::size_t row, std::size_t col, std::size_t index) {
      const Scalar a = ours.get(index);
      const Scalar b = fma.get(index);
      ASSERT_TRUE(row == 20 || col == size - 1 ? same(a.real(), b.real()) && same(a.imag(), b.imag())
                                               : std::abs(a - b) < 1e-3)
          << special << " at " << row << ", " << col << ": " << a << " against " << b;
    });
  }

  const auto host = problemOf(isReal ? 2100 : side, 1500);
  const HostArray first = multiply(*host);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(multiply(*host) == first) << "it does not repeat bit for bit";
}

INSTANTIATE_TEST_SUITE_P(
    Each, Schemes,
    testing::Values(Subject{"sgemm", "", "panel,g32x64,i32x64,k16,r2,wgmma"}, Subject{"cgemm", "", nullptr},
                    Subject{"sgemm", "fixed", "cut,g32x32,i32x16,k16,r2,mma,fixed"},
                    Subject{"sgemm", "shallow", "panel,g32x64,i32x64,k32,r2,wgmma,shallow"},
                    Subject{"sgemm", "halves", "panel,g32x64,i32x64,k64,r2,wgmma,halves"},
                    Subject{"cgemm", "halves", nullptr}, Subject{"sgemm", "residues", nullptr},
                    Subject{"cgemm", "residues", "panel,g32x64,i32x64,k32,r2,wgmma,residues"},
                    Subject{"dgemm", "residues", "panel,g32x32,i32x16,k32,r2,dot,residues"},
                    Subject{"zgemm", "residues", "panel,g32x32,i32x16,k32,r2,dot,residues"},
                    Subject{"sgemm", "", "panel,g32x32,i32x32,k128,amx", true},
                    Subject{"sgemm", "residues", "panel,g32x32,i32x32,k128,amx,residues", true},
                    Subject{"cgemm", "residues", nullptr, true}, Subject{"dgemm", "residues", nullptr, true},
                    Subject{"zgemm", "residues", nullptr, true}),
    [](const auto& each) {
      return formatted("{}_{}{}", each.param.routine, *each.param.scheme == 0 ? "slices" : each.param.scheme,
                       each.param.isForCpus ? "_cpu" : "");
    });

}  // namespace
}  // namespace kgen
