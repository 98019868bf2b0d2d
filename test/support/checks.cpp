#include "support/checks.hpp"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "harness/platform.hpp"
#include "harness/reference.hpp"
#include "model/integers.hpp"
#include "runtime/device_query.hpp"
#include "runtime/system.hpp"
#include "vendors/dot.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

/// Every element of a small product is checked, and a sample of a large one.
std::size_t elementsToCheck(const Call& call) {
  constexpr std::size_t budget = 30'000'000;
  const std::size_t depth = call.hasImage()                                   ? 10 * call.convolution.patchSize()
                            : call.routine == Routine::gemm || call.isRankK() ? call.k
                            : call.level() == 1                               ? 1
                                                                              : std::max(call.m, call.n);
  return std::max<std::size_t>(64, budget / (depth + 1));
}

}  // namespace

Compute& compute() {
  static std::once_flag prepared;
  std::call_once(prepared, [] {
    setVariable("CLBLAS_STORAGE_PATH", nullDevice);  // The user's tuning files must not change what the tests run.
    setVariable("POCL_SIGFPE_HANDLER", "0");         // PoCL would hide a kernel's division by zero.
  });
  const std::string name = system::environment("KGEN_DEVICE");
  static Compute& instance = *new Compute(findDevice(name.empty() ? "PoCL" : name));
  return instance;
}

const Device& testDevice() {
  static const Device device = queryDevice(compute().device);
  return device;
}

Call makeCall(std::string_view routine, std::string_view variant, std::size_t m, std::size_t n, std::size_t k,
              clblasOrder order) {
  Call call = findRoutine(routine);
  setVariant(call, variant);
  call.order = order;
  call.m = m;
  call.n = n;
  call.k = k;
  setScalars(call, {0.75, -0.5}, {-1.25, 0.25});
  if (call.has(Takes::above)) call.above = k;
  if (call.has(Takes::below)) call.below = k / 2;
  if (call.hasImage()) {
    call.n = 1 + (n - 1) % 150;
    call.convolution = {call.convolution.mode,
                        1 + k % 11,
                        {1 + m % 29, 1 + k % 3, m % 3, 1 + n % 2, 1 + m / 3 % 2},
                        {1 + n % 37, 1 + k / 3 % 4, n % 3, 1 + k / 7 % 3, 1 + n / 5 % 2},
                        call.has(Takes::images) ? 1 + m % 3 : 1};
  }
  layOut(call, 3);
  for (std::size_t i = 0; i < call.operands.size(); ++i) call.operands[i].offset = 2 * i + 1;
  return call;
}

Call aligned(Call call) {
  const auto stored = storedOperands(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    const std::size_t ld = roundUp(stored[i]->contiguous(), std::size_t{8});
    call.operands[i] = {.ld = ld, .stride = ld * stored[i]->strided()};
  }
  return call;
}

void expectRight(const DeviceProblem& problem, const cl::CommandQueue& queue) {
  expectRight(problem.host, [&](std::size_t slot) { return problem.download(queue, slot); });
}

void expectRight(const HostProblem& host, const std::function<HostArray(std::size_t)>& arrayAfter) {
  SCOPED_TRACE(describe(host.call));
  Outputs outputs;
  // A rank update that changes nothing returns at once, as reference BLAS does.
  const bool touchesDiagonal = host.call.alpha != 0.0 || (host.call.level() == 3 && host.call.beta != 1.0);
  for (std::size_t slot = 0; slot < host.arrays.size(); ++slot) {
    HostArray after = arrayAfter(slot);
    if (host.stored[slot] && host.stored[slot]->written) {
      outputs.push_back(after);
      host.forEachElement(slot, [&](std::size_t row, std::size_t col, std::size_t index) {
        if (row == col && touchesDiagonal && host.stored[slot]->view.structure == Structure::hermitian) {
          EXPECT_EQ(after.get(index).imag(), 0);
        }
        std::memcpy(after.data(index), host.arrays[slot].data(index), after.elementBytes());
      });
    }
    EXPECT_TRUE(after == host.arrays[slot]) << "storage of operand " << slot << " that must not be written changed";
  }
  EXPECT_LE(measureAccuracy(host, outputs, elementsToCheck(host.call)).worst, 1);
}

void expectAgreement(const Call& call, const std::function<std::unique_ptr<Contender>(const HostProblem&)>& makePeer) {
  const HostProblem host(call, HostProblem::Purpose::timing);
  const std::unique_ptr<Contender> ours = kgenContender(host, compute());
  const std::unique_ptr<Contender> peer = makePeer(host);
  ASSERT_NE(peer, nullptr) << "the reference library is not installed, or lacks " << describe(call);
  ours->run();
  peer->run();
  // A solve has a bound on its residual only, which the peer must then meet too.
  if (call.isSolve()) {
    EXPECT_LE(measureAccuracy(host, outputsOf(host, *peer), 4096).worst, 1) << describe(call);
    EXPECT_LE(measureAccuracy(host, outputsOf(host, *ours), 4096).worst, 1) << describe(call);
  } else {
    EXPECT_LE(largestDifference(host, outputsOf(host, *ours), outputsOf(host, *peer)), 2) << describe(call);
  }
}

Call withIncrements(Call call, int first, int second) {
  const StoredOperands stored = storedOperands(call);
  for (std::size_t slot = 0; slot < stored.size(); ++slot) {
    if (stored[slot] && stored[slot]->form == Form::vector)
      call.operands[slot].increment = std::exchange(first, second);
  }
  return call;
}

std::vector<std::string> namesOfLevel(int level) {
  std::vector<std::string> names;
  for (const Call& call : allRoutines()) {
    if (call.level() == level) names.push_back(routineName(call));
  }
  return names;
}

std::vector<std::string> variantsToTest(const Call& routine) {
  std::vector<std::string> variants = variantsOf(routine);
  if (std::getenv("KGEN_TEST_ALL") != nullptr || variants.size() == 1 ||
      (routine.routine == Routine::gemm && !isNarrow(routine.type))) {
    return variants;
  }
  const bool takesOdd = isDouble(routine.type) || routine.type != routine.outputType;
  unsigned index = 0;
  std::erase_if(variants,
                [&](const std::string& /*variant*/) { return (std::popcount(index++) % 2 == 1) != takesOdd; });
  // Of many, each precision takes every other one of those again. The last letter then varies with the others.
  index = 0;
  if (variants.size() >= 4)
    std::erase_if(variants, [&](const std::string& /*variant*/) {
      return (std::popcount(index++ & 5U) % 2 == 1) != isNarrow(routine.type);
    });
  return variants;
}

std::vector<clblasOrder> ordersToTest(bool isLastVariant) {
  if (isLastVariant || std::getenv("KGEN_TEST_ALL") != nullptr) return {clblasColumnMajor, clblasRowMajor};
  return {clblasColumnMajor};
}

clblasStatus enqueue(const Call& call) { return callClblas(call, {1, &compute().queue(), 0, nullptr, nullptr}); }

void expectRight(const Call& call, const std::string& strategy) {
  SCOPED_TRACE(strategy);
  const HostProblem host(call, HostProblem::Purpose::testing);
  const DeviceProblem problem(host, compute().context);
  ASSERT_EQ(clblasSetStrategy(strategy.c_str()), clblasSuccess) << clblasGetErrorText();
  EXPECT_EQ(enqueue(problem.call), clblasSuccess) << describe(call) << ": " << clblasGetErrorText();
  clblasSetStrategy(nullptr);
  expectRight(problem);
}

Outcome expectRight(Executor& executor, const Call& call, const PlanOptions& options) {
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

Device imitated(std::string_view name) {
  Device device = profile(name);
  device.units = 2;
  device.subgroupItems = 0;
  // Oclgrind takes whatever one group reads of another's for a race.
  if (device.countArrival != nullptr)
    device.countArrival = testDevice().name.starts_with("Oclgrind") ? nullptr : countArrivalPortably;
  device.enginesAreMeasured = true;  // An imitation would lose any race.
  for (auto& [instruction, rate] : device.engines)
    instruction.spelling = instruction.engine == "dot" ? dotSpelling : portableSpelling;
  return device;
}

int callsToMake(int byDefault) {
  const std::string text = system::environment("KGEN_TEST_CALLS");
  return text.empty() ? byDefault : std::stoi(text);
}

Setting::Setting(const char* name, const std::string& value) : name_(name) {
  if (std::getenv(name) != nullptr) before_ = system::environment(name);
  setVariable(name, value);
  clblasTeardown();
}

Setting::~Setting() {
  setVariable(name_, before_);
  clblasTeardown();
}

TemporaryFolder::TemporaryFolder() {
  do {
    path = std::filesystem::temp_directory_path() / u8"kgen test \u00e9\u6771 ";
    path += std::to_string(std::random_device()());
  } while (!std::filesystem::create_directory(path));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace kgen
