// Seeded random calls of every routine, from several threads. KGEN_TEST_CALLS makes the run longer.

#include <atomic>
#include <cstring>
#include <thread>

#include "support/checks.hpp"

namespace kgen {
namespace {

/// Half of the sizes lie within one of a multiple of a power of two, or of three times one, where tiles end.
std::size_t sizeUpTo(Random& random, int bits) {
  const int unit = random.among<int>({1, 3}) << random.between(0, bits - 2);
  const int size = random.between(0, 1) == 0 ? unit * random.between(1, 2) + random.between(-1, 1)
                                             : random.between(1, 1 << random.between(1, bits));
  return static_cast<std::size_t>(std::max(size, 1));
}

Call randomCall(Random& random, const Call& routine, const std::string& variant, clblasOrder order) {
  const int bits = std::array{18, 9, 8, 9}.at(routine.level() - 1);
  // One side in a few is long, so that products are skinny or deep too.
  std::array sizes{sizeUpTo(random, bits), sizeUpTo(random, bits), sizeUpTo(random, bits)};
  if (routine.level() > 1 && random.between(0, 3) == 0) {
    sizes = {sizeUpTo(random, 6), sizeUpTo(random, 6), sizeUpTo(random, 6)};
    const std::size_t side = random.size(3) - 1;
    const bool isOfSquare = side < 2 && routine.routine != Routine::gemv && routine.routine != Routine::gbmv &&
                            routine.routine != Routine::gemm;
    sizes.at(side) = sizeUpTo(random, isOfSquare ? 10 : 13);
  }
  Call call =
      makeCall(routineName(routine), variant, sizes[0], sizes[1], sizes[2] - (routine.level() == 2 ? 1 : 0), order);
  const auto scalar = [&] { return random.among<Scalar>({0, 1, 1, -1, {0.75, -0.5}, {0.75, -0.5}, {-1.25, 2}}); };
  setScalars(call, scalar(), scalar());
  layOut(call, random.among<std::size_t>({0, 0, 1, 8}));
  for (Argument& argument : call.operands) {
    argument.offset = random.among<std::size_t>({0, 0, 1, 3, 16});
    argument.increment = random.among<int>({1, 1, 1, 2, -1, -3});
  }
  if (routine.routine == Routine::gemm && random.between(0, 5) == 0) {
    call.batching = random.among<Batching>({Batching::strided, Batching::listed});
    call.batch = random.size(5);
  }
  return call;
}

/// Moves an operand into a sub-buffer, or into host memory that is aligned only to its element.
void rehouse(DeviceProblem& problem, std::size_t slot, bool onHost, std::list<HostArray>& memory,
             const cl::CommandQueue& queue) {
  const HostArray& array = problem.host.arrays[slot];
  if (onHost) {
    void* const place = memory.emplace_back(array.type(), array.size() + 1).data(1);
    std::memcpy(place, array.data(), array.bytes());
    problem.buffers[slot] = cl::Buffer(compute().context, CL_MEM_USE_HOST_PTR, array.bytes(), place);
  } else {
    const cl_buffer_region region{compute().device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8, array.bytes()};
    problem.buffers[slot] = cl::Buffer(compute().context, CL_MEM_READ_WRITE, region.origin + region.size)
                                .createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    queue.enqueueWriteBuffer(problem.buffers[slot], CL_TRUE, 0, array.bytes(), array.data());
  }
  problem.call.operands.at(slot).buffer = problem.buffers[slot]();
}

/// Each part has routines of its own, so that processes can compile side by side.
using RandomCalls = testing::TestWithParam<std::size_t>;
constexpr std::size_t parts = 16;

TEST_P(RandomCalls, AreRight) {
  const std::vector<Call> routines = allRoutines();
  const int calls = callsToMake(6 * static_cast<int>(routines.size()));
  std::atomic<int> next = 0;
  const auto work = [&] {
    cl::CommandQueue queue(compute().context, compute().device);
    for (int seed = next++; seed < calls && !HasFailure(); seed = next++) {
      if (seed % routines.size() % parts != GetParam()) continue;
      SCOPED_TRACE(seed);
      Random random(static_cast<unsigned>(seed));
      const Call& routine = routines[seed % routines.size()];
      // A routine stays with one variant for a while, since each is a compile.
      Random variant(static_cast<unsigned>(seed / routines.size() / 6 * routines.size() + seed % routines.size()));
      const std::string letters = variant.among(variantsOf(routine));
      const Call call =
          randomCall(random, routine, letters, variant.among<clblasOrder>({clblasColumnMajor, clblasRowMajor}));
      const HostProblem host(call, HostProblem::Purpose::testing, static_cast<unsigned>(seed));
      std::list<HostArray> memory;
      DeviceProblem problem(host, compute().context);
      for (std::size_t slot = 0; slot < host.arrays.size(); ++slot) {
        if (const int kind = random.between(0, 7); kind < 2) rehouse(problem, slot, kind == 0, memory, queue);
      }
      ASSERT_EQ(callClblas(problem.call, {1, &queue(), 0, nullptr, nullptr}), clblasSuccess)
          << describe(call) << ": " << clblasGetErrorText();
      expectRight(problem, queue);
    }
  };
  compute();
  std::vector<std::jthread> threads(2);
  for (std::jthread& thread : threads) thread = std::jthread(work);
}

INSTANTIATE_TEST_SUITE_P(Sweep, RandomCalls, testing::Range(std::size_t{0}, parts));

// Finds each size along a line at which the planner changes its mind, and runs the sizes on both sides.
TEST(Sweep, BothSidesOfEachChangeOfStrategyAreRight) {
  const Catalog catalog(testDevice());
  int changes = 0;
  for (const auto& [m, n, k] : {std::array<std::size_t, 3>{1, 1, 1}, {1, 0, 0}, {0, 0, 8}}) {
    Call before;
    Strategy previous;
    for (std::size_t size = 1; size < 1200; ++size) {
      const Call call =
          makeCall("sgemm", "NT", m == 0 ? 40 : m * size, n == 0 ? 40 : n * size, k == 0 ? 300 : k * size);
      Planner planner(catalog, {});
      plan(planner, call);
      Strategy strategy = planner.takePlan().launches.front().strategy;
      strategy.parts = std::min(strategy.parts, 2);
      if (size > 1 && strategy != previous) {
        expectRight(before);
        expectRight(call);
        ++changes;
      }
      before = call;
      previous = strategy;
    }
  }
  EXPECT_GT(changes, 5);
}

}  // namespace
}  // namespace kgen
