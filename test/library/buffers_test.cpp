// What a call may do with its buffers: their flags, their least size, and operands that share one.

#include <set>

#include "support/checks.hpp"

namespace kgen {
namespace {

void giveFlags(DeviceProblem& problem, std::size_t slot, cl_mem_flags flags) {
  const HostArray& array = problem.host.arrays[slot];
  problem.buffers[slot] =
      cl::Buffer(compute().context, flags | CL_MEM_COPY_HOST_PTR, array.bytes(), const_cast<void*>(array.data()));
  problem.call.operands.at(slot).buffer = problem.buffers[slot]();
}

TEST(Buffers, FlagsThatForbidAnAccessAreRefused) {
  for (const Call& routine : allRoutines()) {
    const HostProblem host(makeCall(routineName(routine), variantsOf(routine).front(), 3, 4, 2),
                           HostProblem::Purpose::testing);
    for (std::size_t slot = 0; slot < host.stored.size(); ++slot) {
      if (!host.stored[slot]) continue;
      const bool written = host.stored[slot]->written;
      DeviceProblem problem(host, compute().context);
      giveFlags(problem, slot, written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY);
      EXPECT_NE(enqueue(problem.call), clblasSuccess) << describe(host.call);
      EXPECT_TRUE(std::string(clblasGetErrorText()).contains(written ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY"))
          << clblasGetErrorText();
    }
  }
}

// Oclgrind reports a kernel that reads a write-only buffer, or writes a read-only one.
TEST(Simulated, AWriteOnlyOutputIsNeverRead) {
  for (auto [call, strategy] : {std::pair{makeCall("sgemm", "NT", 19, 7, 40), "panel,g16x12,i8x3,k16,v4"},
                                {makeCall("cher2k", "LN", 0, 9, 5, clblasRowMajor), "direct,g4x4,i2x2,k1"},
                                {makeCall("ssbmv", "U", 0, 40, 2), ""}}) {
    call.beta = 0;
    const HostProblem host(call, HostProblem::Purpose::testing);
    DeviceProblem problem(host, compute().context);
    giveFlags(problem, 2, CL_MEM_WRITE_ONLY);
    clblasSetStrategy(strategy);
    EXPECT_EQ(enqueue(problem.call), clblasSuccess) << clblasGetErrorText();
    clblasSetStrategy(nullptr);
    expectRight(problem);
  }
}

TEST(Simulated, AReadOnlyMatrixCanBeFilled) {
  std::array<float, 5> values{};
  const cl::Buffer buffer(compute().context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
  const float one = 1;
  ASSERT_EQ(clblasFillMatrix(clblasColumnMajor, 4, buffer(), 0, 3, 2, 2, &one, compute().queue(), 0, nullptr),
            clblasSuccess);
  compute().queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
  EXPECT_EQ(values, (std::array<float, 5>{1, 1, 0, 1, 1}));
}

TEST(Buffers, AWriteOnlyOutputLargerThanTheWorkspaceIsRight) {
  Call call = makeCall("ssyr2k", "UN", 0, 530, 20);
  call.beta = 0;
  call.operands[2].writeOnly = true;
  expectRight(*executorAs(testDevice()), call, {.workspaceLimit = 1 << 19});
}

TEST(Simulated, LinesBeyondABandNeedNoStorage) {
  for (auto [m, n, order] : {std::tuple{9U, 4U, clblasRowMajor}, {30U, 90U, clblasColumnMajor}}) {
    Call call = makeCall("sgbmv", "N", m, n, 1, order);
    call.operands[0] = {.ld = 2};
    const HostProblem host(call, HostProblem::Purpose::timing);
    EXPECT_EQ(host.arrays[0].size(), order == clblasRowMajor ? 8U : 62U);
    const DeviceProblem problem(host, compute().context);
    ASSERT_EQ(enqueue(problem.call), clblasSuccess) << clblasGetErrorText();
    expectRight(problem);
    if (testDevice().computeCapability != 0) continue;
    executorAs(profile("neon"))->run({[&](Planner& planner) { plan(planner, problem.call); }}, {compute().queue()});
    compute().queue.finish();
  }
}

// All operands lie at random in one buffer. The oracle lists their elements.
TEST(Buffers, AnOutputIsRefusedJustIfItSharesAnElement) {
  const cl::Buffer buffer(compute().context, CL_MEM_READ_WRITE, 1 << 16);
  Random random(1);
  std::array<int, 2> verdicts{};
  for (int i = 0; i < 4000; ++i) {
    const auto routine =
        random.among<std::string>({"sgemm", "strsm", "ssyrk", "ssymv", "strmv", "sspr", "ssyr2", "srot"});
    Call call = makeCall(routine, random.among(variantsOf(findRoutine(routine))), random.size(4), random.size(4),
                         random.size(4), random.among<clblasOrder>({clblasColumnMajor, clblasRowMajor}));
    const std::size_t stride = 60 + random.size(9);
    for (Argument& argument : call.operands) {
      argument = {buffer(), random.size(30), random.among<std::size_t>({8, 8, 8, 5, 12})};
      argument.increment = random.among<int>({1, -1, 2, 8, -3});
    }
    if (call.routine == Routine::gemm && i % 2 == 0) {
      call.batching = random.among<Batching>({Batching::strided, Batching::listed});
      call.batch = 3;
      for (Argument& argument : call.operands) argument.stride = random.among<std::size_t>({stride, stride, 50});
    }
    HostProblem host(call, HostProblem::Purpose::timing);
    std::array<std::set<std::size_t>, 3> elements;
    for (std::size_t slot = 0; slot < elements.size(); ++slot) {
      if (!host.stored[slot]) continue;
      host.forEachElement(slot, [&](std::size_t row, std::size_t col, std::size_t index) {
        if (row != col || host.stored[slot]->view.structure != Structure::unitTriangular) elements[slot].insert(index);
      });
    }
    const std::size_t output = host.outputSlots.front();
    const bool shares = std::ranges::any_of(elements[output], [&](std::size_t index) {
      return elements[(output + 1) % 3].contains(index) || elements[(output + 2) % 3].contains(index);
    });
    bool refused = false;
    try {
      validateBuffers(host.call, host.stored, compute().context());
    } catch (const Error& error) {
      refused = std::string(error.what()).contains("overlaps");
    }
    ASSERT_EQ(refused, shares) << "case " << i << ": " << describe(call);
    ++verdicts[refused];
  }
  EXPECT_GT(std::ranges::min(verdicts), 500);
}

TEST(Buffers, OverlapIsSeenThroughASubBuffer) {
  cl::Buffer whole(compute().context, CL_MEM_READ_WRITE, 1 << 14);
  const cl_buffer_region region{1 << 13, 64};
  const cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  const auto axpy = [&](std::size_t offset) {
    return clblasSaxpy(8, 2, whole(), offset, 1, part(), 0, 1, 1, &compute().queue(), 0, nullptr, nullptr);
  };
  EXPECT_EQ(axpy(2041), clblasInvalidValue);
  EXPECT_EQ(axpy(2040), clblasSuccess);
  EXPECT_EQ(axpy(2048), clblasSuccess) << "a vector may be added to itself";
  compute().queue.finish();
}

}  // namespace
}  // namespace kgen
