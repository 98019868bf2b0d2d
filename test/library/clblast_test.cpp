// Our libclblast.so.1, through its C interface. clblast_programs_test.sh has programs that use the C++ one.

#include <kgenblas/clblast_c.h>
#include <kgenblas/clblast_half.h>

#include <set>

#include "harness/foreign_call.hpp"
#include "support/checks.hpp"

#define OURS(function) reinterpret_cast<decltype(&(function))>(dropInLibrary().find(#function))

namespace kgen {
namespace {

void expectRightByClblast(const Call& call) {
  const HostProblem host(call, HostProblem::Purpose::testing);
  const std::unique_ptr<Contender> ours = dropInContender(host, compute());
  ASSERT_NE(ours, nullptr) << describe(call);
  ASSERT_NO_THROW(ours->run()) << describe(call) << ": " << clblasGetErrorText();
  expectRight(host, [&](std::size_t slot) { return ours->operand(slot); });
}

/// CLBlast's interface has no bfloat16, mixed types, complex rotations or real SCAL of complex vectors.
bool isInClblast(const Call& call) {
  const bool rotates = call.routine == Routine::rot || call.routine == Routine::rotg;
  return call.type != Type::bf16 && call.outputType == call.type && call.routine != Routine::realScal &&
         !(rotates && isComplex(call.type));
}

// One table gives all precisions of a routine, so they take turns. KGEN_TEST_ALL runs them all.
TEST(Clblast, EveryRoutineIsRight) {
  std::set<Routine> done;
  std::vector<Call> routines = allRoutines();
  std::ranges::shuffle(routines, std::mt19937(1));
  for (const Call& routine : routines) {
    if (!isInClblast(routine)) continue;
    Call call = withIncrements(makeCall(routineName(routine), variantsToTest(routine).front(), 17, 13, 5), 2, 1);
    call.operands[0].offset = 2;
    const HostProblem host(call, HostProblem::Purpose::timing);
    EXPECT_NE(dropInContender(host, compute()), nullptr) << describe(call);
    if (done.insert(routine.routine).second || std::getenv("KGEN_TEST_ALL") != nullptr) expectRightByClblast(call);
  }
  expectRightByClblast(aligned(makeCall("scnrm2", "", 0, 40, 0)));
}

TEST(Clblast, EachProductOfABatchHasItsOwnScalars) {
  for (const char* routine : {"sgemm", "zgemm", "hgemm", "caxpy", "daxpy"}) {
    for (const Batching batching : {Batching::scaled, Batching::listed}) {
      const std::size_t side = testDevice().cpu ? 40 : 700;
      Call call = makeCall(routine, variantsOf(findRoutine(routine)).front(), side, side + 3, side + 5);
      call.batching = batching;
      call.batch = 7;
      expectRightByClblast(call);
    }
  }
}

TEST(Clblast, ABatchKeepsItsScalarsThroughBlocksOfK) {
  Call call = makeCall("sgemm", "NN", 9, 7, 50);
  call.batching = Batching::scaled;
  call.batch = 5;
  clblasSetStrategy("panel,g16x12,i8x3,k16,v4");
  expectRightByClblast(call);
  clblasSetStrategy(nullptr);
}

TEST(Clblast, HasItsOwnStatuses) {
  const cl::Buffer x(compute().context, CL_MEM_READ_WRITE, 64);
  const cl::Buffer y(compute().context, CL_MEM_READ_WRITE, 64);
  cl_command_queue* const queue = &compute().queue();
  EXPECT_EQ(OURS(CLBlastSasum)(4, y(), 16, x(), 0, 1, queue, nullptr), CLBlastInsufficientMemoryScalar);
  EXPECT_EQ(OURS(CLBlastSasum)(17, y(), 0, x(), 0, 1, queue, nullptr), CLBlastInsufficientMemoryX);
  EXPECT_EQ(OURS(CLBlastSdot)(4, nullptr, 0, x(), 0, 1, y(), 0, 1, queue, nullptr), CLBlastInvalidVectorScalar);
  EXPECT_EQ(OURS(CLBlastShad)(4, 1, x(), 0, 1, x(), 0, 1, 1, y(), 13, 1, queue, nullptr), CLBlastInsufficientMemoryZ);
  EXPECT_EQ(OURS(CLBlastShad)(4, 1, x(), 0, 1, x(), 0, 1, 1, y(), 0, 0, queue, nullptr), CLBlastInvalidIncrementZ);
  EXPECT_EQ(OURS(CLBlastSscal)(2, 1, x(), 0, SIZE_MAX, queue, nullptr), CLBlastInvalidIncrementX);
  EXPECT_EQ(OURS(CLBlastSscal)(0, 1, x(), 0, 1, queue, nullptr), CLBlastInvalidDimension);
  EXPECT_EQ(OURS(CLBlastSscal)(2, 1, x(), 0, 1, nullptr, nullptr), CLBlastInvalidCommandQueue);
  const float one = 1;
  const std::size_t zero = 0;
  EXPECT_EQ(OURS(CLBlastSaxpyBatched)(2, &one, x(), &zero, 1, y(), &zero, 1, 0, queue, nullptr),
            CLBlastInvalidBatchCount);
  EXPECT_EQ(OURS(CLBlastSaxpyBatched)(2, nullptr, x(), &zero, 1, y(), &zero, 1, 1, queue, nullptr),
            CLBlastInvalidValue);
  const auto gemm = [&](CLBlastTranspose transpose, std::size_t k, std::size_t ld) {
    return OURS(CLBlastSgemmWithTempBuffer)(CLBlastLayoutColMajor, transpose, CLBlastTransposeNo, 2, 2, k, 1, x(), 0, 2,
                                            x(), 0, ld, 0, y(), 0, 2, queue, nullptr, nullptr);
  };
  EXPECT_EQ(gemm(CLBlastTransposeNo, 0, 2), CLBlastInvalidDimension);
  EXPECT_EQ(gemm(CLBlastTransposeNo, 2, 1), CLBlastInvalidLeadDimB);
  EXPECT_EQ(gemm(static_cast<CLBlastTranspose>(0), 2, 2), CLBlastInvalidValue);
  // The process has one runtime, so clBLAS's side knows why.
  EXPECT_TRUE(std::string(clblasGetErrorText()).contains("transA"));
  EXPECT_NE(OURS(CLBlastFillCache)(nullptr), CLBlastSuccess);
}

TEST(Clblast, FillCacheSparesALaterCallItsBuild) {
  if (std::getenv("KGEN_TEST_ALL") == nullptr) GTEST_SKIP() << "it takes minutes";
  const TemporaryFolder folder;
  const Setting cache("CLBLAS_CACHE_PATH", folder.path.string());
  ASSERT_EQ(OURS(CLBlastFillCache)(compute().device()), CLBlastSuccess) << clblasGetErrorText();
  const auto executor = executorAs(testDevice(), DiskCache::fromEnvironment());
  for (const Call& call : {aligned(makeCall("sgemm", "TN", 256, 256, 256)), makeCall("zaxpy", "", 0, 99, 0)})
    EXPECT_EQ(expectRight(*executor, call, {}).origin, Origin::disk) << describe(call);
}

TEST(Clblast, ConvertsEveryHalfAndTruncatesFloats) {
  for (unsigned bits = 0; bits < 65536; ++bits) {
    const auto value = static_cast<half>(bits);
    const double exact = decode(Type::f16, &value).real();
    if (std::isnan(exact)) {
      ASSERT_TRUE(std::isnan(HalfToFloat(FloatToHalf(HalfToFloat(value)))));
      continue;
    }
    ASSERT_EQ(HalfToFloat(value), exact);
    ASSERT_EQ(FloatToHalf(HalfToFloat(value) * (1 + 0x1.fp-12F)), value);
  }
  EXPECT_EQ(FloatToHalf(-65536), 0xfc00);
}

}  // namespace
}  // namespace kgen
