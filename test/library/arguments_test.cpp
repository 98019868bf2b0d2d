#include "support/checks.hpp"

namespace kgen {
namespace {

/// Spoils a valid call whose buffers fit exactly, and expects the status, a reason, and no change to the output.
void expectRefused(const Call& shape, clblasStatus status, const char* reason,
                   const std::function<void(Call&, Queues&)>& spoil) {
  const HostProblem host(shape, HostProblem::Purpose::timing);
  DeviceProblem problem(host, compute().context);
  cl_event event = nullptr;
  Queues queues{1, &compute().queue(), 0, nullptr, &event};
  spoil(problem.call, queues);
  EXPECT_EQ(callClblas(problem.call, queues), status) << describe(shape) << ": " << reason;
  EXPECT_NE(std::string(clblasGetErrorText()).find(reason), std::string::npos) << clblasGetErrorText();
  EXPECT_EQ(event, nullptr);
  EXPECT_TRUE(problem.download(compute().queue, host.outputSlots.front()) == host.output());
}

TEST(Arguments, EachBadOperandOfEachRoutineHasItsStatus) {
  for (const Call& routine : allRoutines()) {
    for (const clblasOrder order : {clblasColumnMajor, clblasRowMajor}) {
      const Call shape = makeCall(routineName(routine), variantsOf(routine).back(), 5, 7, 9, order);
      const auto stored = storedOperands(shape);
      for (std::size_t i = 0; i < stored.size(); ++i) {
        if (!stored[i]) continue;
        const int role =
            static_cast<int>(std::string_view("ABCXY").find(stored[i]->name == 'Z' ? 'C' : stored[i]->name));
        const auto expect = [&](clblasStatus ofA, const char* reason, const std::function<void(Argument&)>& spoil) {
          expectRefused(shape, static_cast<clblasStatus>(ofA + role), reason,
                        [&](Call& call, Queues& /*queues*/) { spoil(call.operands.at(i)); });
        };
        expect(clblasInvalidMatA, "not a buffer", [](Argument& operand) { operand.buffer = nullptr; });
        expect(clblasInsufficientMemMatA, "buffer holds", [](Argument& operand) { ++operand.offset; });
        expect(clblasInsufficientMemMatA, "buffer holds", [](Argument& operand) { operand.offset = SIZE_MAX - 1; });
        if (stored[i]->form == Form::vector) {
          expect(clblasInvalidLeadDimA, "increment", [](Argument& vector) { vector.increment = 0; });
          expect(clblasInsufficientMemMatA, "buffer holds", [](Argument& vector) { vector.increment = INT32_MIN; });
        } else if (stored[i]->hasLeadingDimension()) {
          expect(clblasInvalidLeadDimA, "leading dimension",
                 [&](Argument& matrix) { matrix.ld = stored[i]->contiguous() - 1; });
          expect(clblasInsufficientMemMatA, "buffer holds", [](Argument& matrix) { matrix.ld = SIZE_MAX / 2 + 1; });
        }
      }
    }
  }
}

TEST(Arguments, VectorsHaveTheStatusesOfXAndY) {
  const Call ger = makeCall("sger", "", 4, 4, 0);
  expectRefused(ger, clblasInvalidIncX, "X", [](Call& call, auto&) { call.operands[0].increment = 0; });
  expectRefused(ger, clblasInvalidVecY, "Y", [](Call& call, auto&) { call.operands[1].buffer = nullptr; });
  expectRefused(ger, clblasInsufficientMemMatA, "A", [](Call& call, auto&) { ++call.operands[2].ld; });
  expectRefused(makeCall("sdot", "", 0, 4, 0), clblasInsufficientMemVecY, "the result",
                [](Call& call, auto&) { ++call.operands[0].offset; });
  expectRefused(makeCall("sscal", "", 0, 4, 0), clblasInvalidCommandQueue, "no command queue",
                [](auto&, Queues& queues) { queues.count = 0; });
}

TEST(Arguments, SizesAndEnumsAreChecked) {
  const Call gemm = makeCall("sgemm", "NN", 4, 4, 4);
  expectRefused(gemm, clblasInvalidDim, "M is 0", [](Call& call, auto&) { call.m = 0; });
  expectRefused(gemm, clblasInvalidDim, "N is 0", [](Call& call, auto&) { call.n = 0; });
  expectRefused(gemm, clblasInvalidValue, "transB is 3",
                [](Call& call, auto&) { call.transB = static_cast<clblasTranspose>(3); });
  expectRefused(makeCall("dsyrk", "UN", 4, 4, 4), clblasInvalidDim, "K is 0", [](Call& call, auto&) { call.k = 0; });
  expectRefused(makeCall("csyr2k", "UT", 4, 4, 4), clblasInvalidValue, "trans must be",
                [](Call& call, auto&) { call.transA = clblasConjTrans; });
  expectRefused(makeCall("zherk", "UC", 4, 4, 4), clblasInvalidValue, "trans must be",
                [](Call& call, auto&) { call.transA = clblasTrans; });
  expectRefused(makeCall("bgemm", "NN", 4, 4, 4), clblasInvalidValue, "inputType",
                [](Call& call, auto&) { call.type = Type::f32; });
}

TEST(Arguments, RealRoutinesTakeConjTransAsTrans) {
  Call call = makeCall("ssyrk", "UT", 0, 6, 5);
  call.transA = clblasConjTrans;
  expectRight(call);
}

TEST(Arguments, QueuesAndWaitListsAreChecked) {
  const Call gemm = makeCall("sgemm", "NN", 4, 4, 4);
  cl_command_queue noQueue = nullptr;
  cl_event noEvent = nullptr;
  expectRefused(gemm, clblasInvalidValue, "no command queue", [](auto&, Queues& queues) { queues.count = 0; });
  expectRefused(gemm, clblasInvalidValue, "no command queue", [](auto&, Queues& queues) { queues.queues = nullptr; });
  expectRefused(gemm, clblasInvalidCommandQueue, "commandQueues[0]",
                [&](auto&, Queues& queues) { queues.queues = &noQueue; });
  expectRefused(gemm, clblasInvalidEventWaitList, "is null", [](auto&, Queues& queues) { queues.waitCount = 1; });
  expectRefused(gemm, clblasInvalidEventWaitList, "null event", [&](auto&, Queues& queues) {
    queues.waitCount = 1;
    queues.waitList = &noEvent;
  });
  Compute foreign(compute().device);
  expectRefused(gemm, clblasInvalidContext, "another context",
                [&](auto&, Queues& queues) { queues.queues = &foreign.queue(); });
}

TEST(Arguments, AnImageIsNotAMatrix) {
  if (compute().device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) GTEST_SKIP() << "the device has no images";
  const cl::Image2D image(compute().context, CL_MEM_READ_ONLY, {CL_RGBA, CL_FLOAT}, 64, 64);
  expectRefused(makeCall("sgemm", "NN", 4, 4, 4), clblasInvalidMatB, "not a buffer",
                [&](Call& call, auto&) { call.operands[1].buffer = image(); });
}

TEST(Arguments, BatchesAreChecked) {
  Call shape = makeCall("sgemm", "NN", 4, 4, 4);
  shape.batching = Batching::strided;
  shape.batch = 3;
  expectRefused(shape, clblasInvalidDim, "batchCount", [](Call& call, auto&) { call.batch = 0; });
  expectRefused(shape, clblasInsufficientMemMatA, "buffer holds", [](Call& call, auto&) { ++call.batch; });
  expectRefused(shape, clblasInsufficientMemMatB, "buffer holds",
                [](Call& call, auto&) { call.operands[1].stride = SIZE_MAX / 2 + 1; });
  for (const std::size_t stride : {0, 3, 4, 7, 24}) {
    expectRefused(shape, clblasInvalidValue, "overlap", [&](Call& call, auto&) { call.operands[2].stride = stride; });
  }
  shape.batching = Batching::listed;
  const std::array<std::size_t, 3> overlapping{56, 0, 20};
  const std::array<std::size_t, 3> beyond{0, 1000, 28};
  expectRefused(shape, clblasInvalidValue, "overlap",
                [&](Call& call, auto&) { call.operands[2].offsets = overlapping.data(); });
  expectRefused(shape, clblasInsufficientMemMatA, "buffer holds",
                [&](Call& call, auto&) { call.operands[0].offsets = beyond.data(); });
  expectRefused(shape, clblasInvalidValue, "offsets of B",
                [](Call& call, auto&) { call.operands[1].offsets = nullptr; });
}

TEST(Arguments, AStrategyThatDoesNotFitIsRefusedWithItsLimit) {
  EXPECT_EQ(clblasSetStrategy("fastest"), clblasInvalidValue);
  ASSERT_EQ(clblasSetStrategy("local,g1024x1024,i2x2,k8"), clblasSuccess);
  expectRefused(makeCall("sgemm", "NN", 4, 4, 4), clblasInvalidValue, "262144 work-items", [](auto&...) {});
  clblasSetStrategy(nullptr);
  EXPECT_STREQ(clblasGetErrorText(), "");
}

}  // namespace
}  // namespace kgen
