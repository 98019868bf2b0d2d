#include "support/checks.hpp"

#include <cstdlib>
#include <cstring>

#include "harness/reference.hpp"
#include "model/integers.hpp"
#include "runtime/device_query.hpp"
#include "runtime/system.hpp"

namespace kgen {
namespace {

/// Every element of a small product is checked, and a sample of a large one.
std::size_t elementsToCheck(const Level3Call& call) {
  constexpr std::size_t budget = 30'000'000;
  const std::size_t depth = call.routine == Routine::gemm || call.isRankUpdate() ? call.k : std::max(call.m, call.n);
  return std::max<std::size_t>(64, budget / (depth + 1));
}

}  // namespace

Compute& compute() {
  const std::string name = system::environment("KGEN_DEVICE");
  static Compute& instance = *new Compute(findDevice(name.empty() ? "PoCL" : name));
  return instance;
}

const Device& testDevice() {
  static const Device device = queryDevice(compute().device);
  return device;
}

Level3Call makeCall(std::string_view routine, std::string_view variant, std::size_t m, std::size_t n, std::size_t k,
                    clblasOrder order) {
  Level3Call call = findRoutine(routine);
  setVariant(call, variant);
  call.order = order;
  call.m = m;
  call.n = n;
  call.k = k;
  const bool complexAlpha = isComplex(call.type) && call.routine != Routine::herk;
  const bool complexBeta = complexAlpha && call.routine != Routine::her2k;
  call.alpha = {0.75, complexAlpha ? -0.5 : 0};
  call.beta = {call.isTriangular() ? 0 : -1.25, complexBeta && !call.isTriangular() ? 0.25 : 0};
  layOut(call, 3);
  for (std::size_t i = 0; i < call.matrices.size(); ++i) call.matrices[i].offset = 2 * i + 1;
  return call;
}

Level3Call aligned(Level3Call call) {
  const auto stored = storedMatrices(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    const std::size_t ld = roundUp(stored[i]->contiguous(), std::size_t{8});
    call.matrices[i] = {.ld = ld, .stride = ld * stored[i]->strided()};
  }
  return call;
}

void expectRight(const DeviceProblem& problem) {
  const HostProblem& host = problem.host;
  SCOPED_TRACE(describe(host.call));
  for (std::size_t matrix = 0; matrix < host.arrays.size(); ++matrix) {
    HostArray after = problem.download(compute().queue, matrix);
    if (matrix == host.call.output()) {
      EXPECT_LE(measureAccuracy(host, after, elementsToCheck(host.call)).worst, 1);
      host.forEachElement(matrix, [&](std::size_t row, std::size_t col, std::size_t index) {
        if (row == col && host.stored[matrix]->view.structure == Structure::hermitian) {
          EXPECT_EQ(after.get(index).imag(), 0);
        }
        std::memcpy(after.data(index), host.output().data(index), after.elementBytes());
      });
    }
    EXPECT_TRUE(after == host.arrays[matrix]) << "storage of matrix " << matrix << " that must not be written changed";
  }
}

clblasStatus enqueue(const Level3Call& call) { return callClblas(call, {1, &compute().queue(), 0, nullptr, nullptr}); }

void expectRight(const Level3Call& call, const std::string& strategy) {
  SCOPED_TRACE(strategy);
  const HostProblem host(call, HostProblem::Purpose::testing);
  const DeviceProblem problem(host, compute().context);
  ASSERT_EQ(clblasSetStrategy(strategy.c_str()), clblasSuccess) << clblasGetErrorText();
  EXPECT_EQ(enqueue(problem.call), clblasSuccess) << describe(call) << ": " << clblasGetErrorText();
  clblasSetStrategy(nullptr);
  expectRight(problem);
}

Outcome expectRight(Executor& executor, const Level3Call& call, const PlanOptions& options) {
  SCOPED_TRACE(options.strategy ? toString(*options.strategy) : "");
  const HostProblem host(call, HostProblem::Purpose::testing);
  const DeviceProblem problem(host, compute().context);
  Outcome outcome =
      executor.run({[&](Planner& planner) { plan(planner, problem.call); }, options}, {compute().queue()});
  expectRight(problem);
  return outcome;
}

std::unique_ptr<Executor> executorAs(const Device& description, const DiskCache& disk) {
  return std::make_unique<Executor>(compute().context, compute().device, description, disk);
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "kgen-test-XXXXXX";
  path = mkdtemp(pattern.data());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace kgen
