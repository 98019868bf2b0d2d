// The generator as a library, launched with plain OpenCL calls.

#include <kgen.hpp>

#include "support/checks.hpp"

namespace kgen {
namespace {

void launch(const GemmProgram& generated, const std::vector<cl::Buffer>& operands, const cl::Buffer& extra) {
  cl::Program program(compute().context, generated.source);
  program.build("-cl-std=CL1.2 -w");
  const cl::Buffer workspace(compute().context, CL_MEM_READ_WRITE, generated.workspaceBytes + 1);
  const std::array buffers{cl::Buffer(), operands[0], operands[1], operands[2], workspace, extra};
  for (const auto& [name, arguments, global, local] : generated.launches) {
    cl::Kernel kernel(program, name.c_str());
    for (cl_uint i = 0; i < arguments.size(); ++i) {
      const auto& [kind, parameter, bytes] = arguments[i];
      kind == GemmArgument::number ? kernel.setArg(i, bytes.size(), bytes.data()) : kernel.setArg(i, buffers.at(kind));
    }
    compute().queue.enqueueNDRangeKernel(kernel, {}, {global[0], global[1], global[2]}, {local[0], local[1], local[2]});
  }
}

/// Small integers make every result exact.
void expectFused(const Call& call, const std::string& strategy) {
  SCOPED_TRACE(describe(call) + ' ' + strategy);
  HostProblem host(call, HostProblem::Purpose::timing);
  Random random(1);
  for (HostArray& array : host.arrays) {
    for (std::size_t i = 0; i < array.size(); ++i) array.set(i, Scalar(random.between(-1, 1), random.between(-1, 1)));
  }
  const auto& [a, b, c, unused, alsoUnused] = call.operands;
  const GemmProblem problem{routineName(call),
                            call.order,
                            call.transA,
                            call.transB,
                            call.m,
                            call.n,
                            call.k,
                            a.ld,
                            b.ld,
                            c.ld,
                            a.offset,
                            b.offset,
                            c.offset,
                            2,
                            -1,
                            "2 * value + k[0] * row - col",
                            {{"global const int*", "k"}}};
  const DeviceProblem device(host, compute().context);
  int three = 3;
  launch(generateGemm(problem, compute().device(), strategy), device.buffers,
         cl::Buffer(compute().context, CL_MEM_COPY_HOST_PTR, sizeof three, &three));

  HostArray expected = host.arrays[2];
  const auto element = [&](std::size_t slot, clblasTranspose transpose, std::size_t row, std::size_t col) {
    return host.arrays[slot].get(transpose == clblasNoTrans ? host.indexOf(slot, row, col)
                                                            : host.indexOf(slot, col, row));
  };
  host.forEachElement(2, [&](std::size_t row, std::size_t col, std::size_t index) {
    Scalar sum = 0;
    for (std::size_t i = 0; i < call.k; ++i) sum += element(0, call.transA, row, i) * element(1, call.transB, i, col);
    const double shift = 3 * static_cast<double>(row) - static_cast<double>(col);
    expected.set(index, 2.0 * (2.0 * sum - expected.get(index)) + Scalar(shift, shift));
  });
  const HostArray actual = device.download(compute().queue, 2);
  for (std::size_t i = 0; i < actual.size(); ++i) ASSERT_EQ(actual.get(i), expected.get(i)) << "at " << i;
}

TEST(Standalone, OneRowIsAMatrixVectorProduct) {
  Call call = aligned(makeCall("sgemm", "NN", 1, 300, 5000, clblasRowMajor));
  setScalars(call, 1, 0);
  const HostProblem host(call, HostProblem::Purpose::testing);
  const DeviceProblem device(host, compute().context);
  const auto& [a, b, c, unused, alsoUnused] = call.operands;
  GemmProblem problem;
  problem.order = clblasRowMajor;
  problem.m = call.m, problem.n = call.n, problem.k = call.k;
  problem.lda = a.ld, problem.ldb = b.ld, problem.ldc = c.ld;
  const GemmProgram program = generateGemm(problem, compute().device());
  EXPECT_TRUE(program.launches.front().kernel.starts_with("matvec"));
  launch(program, device.buffers, {});
  expectRight(device, compute().queue);
}

TEST(Standalone, AnEpilogueSeesEachElementOnceWithItsPlace) {
  expectFused(makeCall("sgemm", "NN", 37, 1, 50), "");
  expectFused(makeCall("sgemm", "NT", 37, 21, 50, clblasRowMajor), "panel,g16x12,i8x3,k16,v4");
  expectFused(makeCall("cgemm", "TN", 37, 21, 50), "flipped,g16x12,i8x4,k16,v4");
  expectFused(makeCall("hgemm", "NN", 37, 21, 50), "local,g16x16,i4x4,k4,v4,s2");
  expectFused(makeCall("sgemm", "NN", 9, 21, 300, clblasRowMajor), "direct,g4x4,i2x2,k1,p3");
}

TEST(Standalone, AnEpilogueIsFusedIntoEngineKernels) {
  if (testDevice().computeCapability < 80) GTEST_SKIP() << "the device has no matrix engine";
  expectFused(makeCall("sgemm", "NN", 300, 200, 300), "panel,g128x128,i64x32,k32,r3,mma");
  expectFused(makeCall("dgemm", "NT", 300, 200, 300), "local,g32x32,i16x16,k16,r3,mma");
}

TEST(Standalone, BadInputIsRefusedWithItsCause) {
  const auto reasonFor = [](const GemmProblem& problem, const char* profile = "h100", const char* strategy = "") {
    try {
      generateGemm(problem, profile, strategy);
    } catch (const std::invalid_argument& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  const auto expectNamed = [](const std::string& reason, const char* cause) {
    EXPECT_NE(reason.find(cause), std::string::npos) << reason;
  };
  GemmProblem problem;
  expectNamed(reasonFor(problem), "M is 0");
  problem.m = problem.n = problem.k = 512;
  EXPECT_EQ(reasonFor(problem), "");
  expectNamed(reasonFor(problem, "z80"), "profiles are");
  GemmProblem other = problem;
  other.offA = SIZE_MAX;
  expectNamed(reasonFor(other), "beyond any buffer");
  other.alpha = {0, 5};
  expectNamed(reasonFor(other), "must be real");
  expectNamed(reasonFor(problem, "h100", "panel,g128x128,i128x64,k32,r4,wgmma"), "needs the runtime");
  for (const char* text :
       {"0); } kernel void other() { (0", "value) + (1", "value // more", "value\n#define x", "(<% 1 %>)"}) {
    problem.epilogue = text;
    expectNamed(reasonFor(problem), "one expression");
  }
  problem.epilogue = "value";
  problem.extras = {{"int x, int", "y"}};
  expectNamed(reasonFor(problem), "parameter 'y'");
}

// The library has a C++ runtime of its own.
TEST(Standalone, AnExceptionIsCountedOnce) {
  EXPECT_THROW(generateGemm({}, "no such profile"), std::invalid_argument);
  EXPECT_EQ(std::uncaught_exceptions(), 0);
}

}  // namespace
}  // namespace kgen
