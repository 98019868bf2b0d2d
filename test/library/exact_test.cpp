// Results that must come out exactly, with the kernels of a CPU and those of a GPU.

#include "support/checks.hpp"

namespace kgen {
namespace {

class Exact : public testing::TestWithParam<const char*> {
 protected:
  /// Sets each stored element of A and B, and gives the output.
  HostArray run(HostProblem& host,
                const std::function<Scalar(std::size_t slot, std::size_t row, std::size_t col)>& value,
                const PlanOptions& options = {}) {
    for (const std::size_t slot : {0, 1}) {
      host.forEachElement(slot, [&](std::size_t row, std::size_t col, std::size_t index) {
        host.arrays[slot].set(index, value(slot, row, col));
      });
    }
    host.call.alpha = 1;
    const DeviceProblem problem(host, compute().context);
    executor->run({[&](Planner& planner) { plan(planner, problem.call); }, options}, {compute().queue()});
    return problem.download(compute().queue, host.outputSlots.front());
  }

  /// A triangle of ones sums B's elements on one side of the diagonal, and never meets those on the other.
  void expectInfinityContained(const char* routine, const std::string& variant, std::size_t size,
                               const PlanOptions& options = {}, std::size_t moreColumns = 0) {
    const bool left = variant[0] == 'L';
    const bool sumsEarlier = left == ((variant[1] == 'L') == (variant[2] == 'N'));
    const std::size_t place = size - 1 - size / 8;
    HostProblem host(makeCall(routine, variant, size, size + moreColumns, 0), HostProblem::Purpose::testing);
    const HostArray result = run(
        host,
        [&](std::size_t slot, std::size_t row, std::size_t col) {
          return slot == 1 && row == place && col == place ? INFINITY : 1;
        },
        options);
    host.forEachElement(1, [&](std::size_t row, std::size_t col, std::size_t index) {
      const std::size_t along = left ? row : col;
      const bool meets = (left ? col : row) == place && (sumsEarlier ? along >= place : along <= place);
      const Scalar value = result.get(index);
      ASSERT_EQ(meets ? value.real() : value,
                meets ? INFINITY : static_cast<double>(sumsEarlier ? along + 1 : size - along))
          << describe(host.call) << " at " << row << ", " << col;
    });
  }

  const std::unique_ptr<Executor> executor =
      executorAs(GetParam() == std::string("own") ? testDevice() : profile(GetParam()));
};

TEST_P(Exact, AStructuralZeroMultipliesNothing) {
  expectInfinityContained("strmm", "LLNN", 3);
  expectInfinityContained("strmm", "LLNN", 3, {.workspaceLimit = 0});
  expectInfinityContained("strmm", "LUNN", 3, {}, 300);
  expectInfinityContained("ctrmm", "RLNN", 37);
  expectInfinityContained("dtrmm", "LUNU", 300);
  expectInfinityContained("strmm", "LLNN", 531);
  if (executor->device().cpu || executor->device().engines.empty()) return;
  for (const char* routine : {"strmm", "dtrmm", "ztrmm"}) expectInfinityContained(routine, "RUNN", 2100);
}

TEST_P(Exact, AQuotientThatFitsIsFound) {
  for (const auto& [routine, variant] :
       {std::pair{"dtrsv", "LNN"}, {"stbsv", "UTN"}, {"ctpsv", "UNN"}, {"strsm", "LLNN"}, {"ztrsm", "RLNN"}}) {
    HostProblem host(makeCall(routine, variant, 120, 120, 2), HostProblem::Purpose::testing);
    const bool right = variant[0] == 'R';
    const HostArray result = run(host, [&](std::size_t slot, std::size_t row, std::size_t col) {
      const auto divisor = static_cast<double>((right ? col : row) + 1);
      return slot == 0 ? (row == col ? divisor : 0) : divisor * static_cast<double>((row + col) % 7 + 1);
    });
    host.forEachElement(1, [&](std::size_t row, std::size_t col, std::size_t index) {
      ASSERT_EQ(result.get(index), static_cast<double>((row + col) % 7 + 1)) << routine << " at " << row << ", " << col;
    });
  }
}

// A K above 2^29 is cut as this one is for a driver with short loops.
TEST(Exact16Bits, AreRoundedOnceHoweverKIsCut) {
  Device device = profile("small");
  device.mostTurns = 256;
  for (const Batching batching : {Batching::none, Batching::listed}) {
    Call call = aligned(makeCall("bgemm", "NT", 5, 3, 1000));
    call.batching = batching;
    call.batch = batching == Batching::none ? 1 : 2;
    setScalars(call, 1, 1);
    HostProblem host(call, HostProblem::Purpose::testing);
    for (const std::size_t slot : {0, 1, 2}) {
      host.forEachElement(slot, [&](std::size_t, std::size_t, std::size_t index) {
        host.arrays[slot].set(index, slot == 2 ? 65536 : 1);
      });
    }
    const DeviceProblem problem(host, compute().context);
    executorAs(device)->run({[&](Planner& planner) { plan(planner, problem.call); }, {.strategy = lastResort}},
                            {compute().queue()});
    const HostArray result = problem.download(compute().queue, 2);
    host.forEachElement(
        2, [&](std::size_t, std::size_t, std::size_t index) { ASSERT_EQ(result.get(index), 65536.0 + 1024); });
  }
}

INSTANTIATE_TEST_SUITE_P(ExactOn, Exact, testing::Values("own", "small"), [](const auto& each) { return each.param; });

}  // namespace
}  // namespace kgen
