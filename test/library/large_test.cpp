// Sizes beyond 2^31 and offsets beyond 2^32. They need a device that can allocate 17 GiB at once.

#include "support/checks.hpp"

namespace kgen {
namespace {

constexpr std::size_t beyond31 = (std::size_t{1} << 31U) + 5;
constexpr std::size_t beyond32 = (std::size_t{1} << 32U) + 3;
constexpr std::size_t floats = beyond32 + (1U << 24U);

class Large : public testing::Test {
 protected:
  void SetUp() override {
    if (static_cast<std::size_t>(testDevice().maxBufferBytes) < 4 * floats)
      GTEST_SKIP() << "the device has too little memory";
    if (testDevice().cpu && std::getenv("KGEN_TEST_ALL") == nullptr)
      GTEST_SKIP() << "each takes 17 GiB of the host's memory; set KGEN_TEST_ALL=1";
  }

  [[nodiscard]] cl::Buffer filled(std::size_t count, float value) const {
    cl::Buffer buffer(compute().context, CL_MEM_READ_WRITE, 4 * count);
    constexpr std::size_t piece = 1U << 28U;
    queue.enqueueFillBuffer(buffer, value, 0, 4 * std::min(count, piece));
    // NVIDIA's driver loses its context if it fills far into a buffer.
    for (std::size_t first = piece; first < count; first += piece)
      queue.enqueueCopyBuffer(buffer, buffer, 0, 4 * first, 4 * std::min(count - first, piece));
    return buffer;
  }

  template <class Value = float>
  [[nodiscard]] Value at(const cl::Buffer& buffer, std::size_t index) const {
    Value value = 0;
    queue.enqueueReadBuffer(buffer, CL_TRUE, 4 * index, 4, &value);
    return value;
  }

  void set(const cl::Buffer& buffer, std::size_t index, float value) const {
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 4 * index, 4, &value);
  }

  /// Runs a call on these buffers, with no offsets or gaps, alpha 1 and beta 0.
  static void run(Call call, const std::vector<cl::Buffer>& buffers) {
    setScalars(call, 1, 0);
    call.operands = {};
    layOut(call);
    for (std::size_t slot = 0; slot < buffers.size(); ++slot) call.operands.at(slot).buffer = buffers[slot]();
    ASSERT_EQ(enqueue(call), clblasSuccess) << describe(call) << ": " << clblasGetErrorText();
  }

  const cl::CommandQueue queue = compute().queue;
};

TEST_F(Large, EveryRoutineTakesOffsetsBeyondTwoToThe32) {
  const cl::Buffer all(compute().context, CL_MEM_READ_WRITE, 4 * floats);
  for (const Call& routine : allRoutines()) {
    if (bytesOf(routine.type) > 4) continue;
    const HostProblem host(makeCall(routineName(routine), variantsOf(routine).back(), 700, 600, 500),
                           HostProblem::Purpose::testing);
    const DeviceProblem problem(host, compute().context);
    Call call = problem.call;
    const auto start = [](std::size_t slot) { return 4 * (beyond32 + (slot << 21U)); };
    for (std::size_t slot = 0; slot < host.arrays.size(); ++slot) {
      queue.enqueueCopyBuffer(problem.buffers[slot], all, 0, start(slot), host.arrays[slot].bytes());
      call.operands.at(slot).buffer = all();
      call.operands.at(slot).offset += start(slot) / host.arrays[slot].elementBytes();
    }
    ASSERT_EQ(enqueue(call), clblasSuccess) << describe(call) << ": " << clblasGetErrorText();
    for (const std::size_t slot : host.outputSlots)
      queue.enqueueCopyBuffer(all, problem.buffers[slot], start(slot), 0, host.arrays[slot].bytes());
    expectRight(problem);
  }
}

TEST_F(Large, Vectors) {
  const cl::Buffer x = filled(beyond31, 1);
  const cl::Buffer y = filled(beyond31, 2);
  const cl::Buffer result = filled(1, 0);
  set(x, beyond31 - 2, 0x1p30F);
  run(makeCall("saxpy", "", 0, beyond31, 0), {x, y});
  EXPECT_EQ(at(y, beyond31 - 1), 3);
  run(makeCall("isamax", "", 0, beyond31, 0), {result, y});
  EXPECT_EQ(at<cl_uint>(result, 0), beyond31 - 1);
  run(makeCall("sasum", "", 0, beyond31, 0), {result, x});
  EXPECT_NEAR(at(result, 0), 0x1p31 + 0x1p30, 0x1p14);
  run(makeCall("sgemm", "NN", beyond31, 1, 1), {x, filled(1, 5), y});
  EXPECT_EQ(at(y, beyond31 - 1), 5);
}

TEST_F(Large, AFillReachesTheEnd) {
  const cl::Buffer a = filled(beyond31, 1);
  const float seven = 7;
  constexpr std::size_t rows = (std::size_t{1} << 30U) + 1;
  ASSERT_EQ(clblasFillMatrix(clblasColumnMajor, 4, a(), 1, rows, rows, 2, &seven, queue(), 0, nullptr), clblasSuccess);
  EXPECT_EQ(at(a, 0) + at(a, 2 * rows + 1), 2);
  EXPECT_EQ(at(a, 1) + at(a, rows) + at(a, 2 * rows), 21);
}

TEST_F(Large, Matrices) {
  constexpr std::size_t n = 46351;
  static_assert(n * n > beyond31);
  const cl::Buffer a = filled(n * n, 0);
  const cl::Buffer ones = filled(300 * n, 1);
  const cl::Buffer y = filled(300 * n, 0);
  run(makeCall("sgemm", "NN", n, n, 300), {ones, ones, a});
  run(makeCall("sger", "", n, n, 0), {ones, ones, a});
  EXPECT_EQ(at(a, n * n - 1), 301);
  set(a, n * n - 1, 308);
  for (const Call& call :
       {makeCall("sgemv", "N", n, n, 0), makeCall("sgemv", "T", n, n, 0), makeCall("ssymv", "L", 0, n, 0),
        makeCall("sgemm", "NN", n, 300, n), makeCall("sgemm", "TN", n, 9, n), makeCall("ssymm", "LU", n, 9, 0)}) {
    set(y, n - 1, 0);
    run(call, {a, ones, y});
    EXPECT_EQ(at(y, n - 1), 301 * n + 7) << describe(call);
  }
}

TEST_F(Large, APackedTriangleIsMultipliedAndSolved) {
  constexpr std::size_t n = 65601;
  const cl::Buffer a = filled(n * (n + 1) / 2, 1);
  const cl::Buffer x = filled(n, 1);
  for (const char* variant : {"UNN", "LNN"}) {
    run(makeCall("stpmv", variant, 0, n, 0), {a, x});
    EXPECT_EQ(at(x, 0) + at(x, n - 1), n + 1);
    run(makeCall("stpsv", variant, 0, n, 0), {a, x});
    EXPECT_EQ(at(x, 0) * at(x, n - 1), 1);
  }
}

TEST_F(Large, ADeepProduct) {
  constexpr std::size_t k = 2100000;
  const cl::Buffer ones = filled(400 * k, 1);
  const cl::Buffer c = filled(std::size_t{400} * 400, 0);
  run(makeCall("sgemm", "NT", 400, 400, k), {ones, ones, c});
  EXPECT_EQ(at(c, 400 * 400 - 1), k);
}

}  // namespace
}  // namespace kgen
