// The C functions of level 3. Each only gathers its arguments into a Level3Call.

#include "api/library.hpp"
#include "api/submit.hpp"

namespace {

using kgen::Batching;
using kgen::Routine;
using kgen::Scalar;
using kgen::Type;

Scalar scalar(double value) { return value; }
Scalar scalar(FloatComplex value) { return {CREAL(value), CIMAG(value)}; }
Scalar scalar(DoubleComplex value) { return {CREAL(value), CIMAG(value)}; }

clblasStatus submitMixed(clblasElementType input, clblasElementType output, kgen::Level3Call call,
                         const kgen::Queues& queues) {
  constexpr std::array types{Type::f16, Type::bf16, Type::f32};
  const clblasStatus status = kgen::guarded([&] {
    if (static_cast<unsigned>(input) > clblasBfloat16 || static_cast<unsigned>(output) > clblasFloat) {
      throw kgen::Error(clblasInvalidValue, "inputType must be half or bfloat16, and outputType one of those or float");
    }
    call.type = types.at(input);
    call.outputType = types.at(output);
  });
  return status == clblasSuccess ? kgen::submit(call, queues) : status;
}

}  // namespace

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define QUEUE_PARAMETERS cl_uint count, cl_command_queue* queues, cl_uint waits, const cl_event* waitList, cl_event* events
#define QUEUES {count, queues, waits, waitList, events}

// Three ways to pass a matrix, each as parameters and as a MatrixArgument.
#define SINGLE(X) cl_mem X, size_t off##X, size_t ld##X
#define SINGLE_ARGUMENT(X) {X, off##X, ld##X}
#define STRIDED(X) SINGLE(X), size_t stride##X
#define STRIDED_ARGUMENT(X) {X, off##X, ld##X, stride##X}
#define LISTED(X) cl_mem X, const size_t* offsets##X, size_t ld##X
#define LISTED_ARGUMENT(X) {X, 0, ld##X, 0, offsets##X}

#define GEMM_PARAMETERS(T, MATRIX) \
  clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t m, size_t n, size_t k, \
  T alpha, MATRIX(A), MATRIX(B), T beta, MATRIX(C)
#define GEMM_CALL(TYPE, MATRIX, BATCHING, BATCH) \
  {.type = Type::TYPE, .order = order, .transA = transA, .transB = transB, .m = m, .n = n, .k = k, \
   .alpha = scalar(alpha), .beta = scalar(beta), \
   .matrices = {{MATRIX##_ARGUMENT(A), MATRIX##_ARGUMENT(B), MATRIX##_ARGUMENT(C)}}, \
   .batching = Batching::BATCHING, .batch = BATCH}

#define GEMM(NAME, TYPE, T) \
  clblasStatus NAME(GEMM_PARAMETERS(T, SINGLE), QUEUE_PARAMETERS) { \
    return kgen::submit(GEMM_CALL(TYPE, SINGLE, none, 1), QUEUES); \
  } \
  clblasStatus NAME##StridedBatched(GEMM_PARAMETERS(T, STRIDED), size_t batch, QUEUE_PARAMETERS) { \
    return kgen::submit(GEMM_CALL(TYPE, STRIDED, strided, batch), QUEUES); \
  } \
  clblasStatus NAME##Batched(GEMM_PARAMETERS(T, LISTED), size_t batch, QUEUE_PARAMETERS) { \
    return kgen::submit(GEMM_CALL(TYPE, LISTED, listed, batch), QUEUES); \
  }

#define SYMM(PREFIX, ROUTINE, TYPE, T) \
  clblasStatus PREFIX##ROUTINE(clblasOrder order, clblasSide side, clblasUplo uplo, size_t m, size_t n, \
                               T alpha, SINGLE(A), SINGLE(B), T beta, SINGLE(C), QUEUE_PARAMETERS) { \
    return kgen::submit({.routine = Routine::ROUTINE, .type = Type::TYPE, .order = order, .side = side, .uplo = uplo, \
                         .m = m, .n = n, .alpha = scalar(alpha), .beta = scalar(beta), \
                         .matrices = {{SINGLE_ARGUMENT(A), SINGLE_ARGUMENT(B), SINGLE_ARGUMENT(C)}}}, QUEUES); \
  }

#define RANK_UPDATE_CALL(ROUTINE, TYPE, B_ARGUMENT) \
  {.routine = Routine::ROUTINE, .type = Type::TYPE, .order = order, .uplo = uplo, .transA = trans, .n = n, .k = k, \
   .alpha = scalar(alpha), .beta = scalar(beta), .matrices = {{SINGLE_ARGUMENT(A), B_ARGUMENT, SINGLE_ARGUMENT(C)}}}

#define SYRK(PREFIX, ROUTINE, TYPE, T) \
  clblasStatus PREFIX##ROUTINE(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t n, size_t k, \
                               T alpha, SINGLE(A), T beta, SINGLE(C), QUEUE_PARAMETERS) { \
    return kgen::submit(RANK_UPDATE_CALL(ROUTINE, TYPE, {}), QUEUES); \
  }

#define SYR2K(PREFIX, ROUTINE, TYPE, T, BETA) \
  clblasStatus PREFIX##ROUTINE(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t n, size_t k, \
                               T alpha, SINGLE(A), SINGLE(B), BETA beta, SINGLE(C), QUEUE_PARAMETERS) { \
    return kgen::submit(RANK_UPDATE_CALL(ROUTINE, TYPE, SINGLE_ARGUMENT(B)), QUEUES); \
  }

#define TRIANGULAR(PREFIX, ROUTINE, TYPE, T) \
  clblasStatus PREFIX##ROUTINE(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose trans, \
                               clblasDiag diag, size_t m, size_t n, T alpha, SINGLE(A), SINGLE(B), QUEUE_PARAMETERS) { \
    return kgen::submit({.routine = Routine::ROUTINE, .type = Type::TYPE, .order = order, .side = side, .uplo = uplo, \
                         .transA = trans, .diag = diag, .m = m, .n = n, .alpha = scalar(alpha), \
                         .matrices = {{SINGLE_ARGUMENT(A), SINGLE_ARGUMENT(B), {}}}}, QUEUES); \
  }

#define PRECISION(PREFIX, TYPE, T) \
  GEMM(PREFIX##gemm, TYPE, T) \
  SYMM(PREFIX, symm, TYPE, T) \
  SYRK(PREFIX, syrk, TYPE, T) \
  SYR2K(PREFIX, syr2k, TYPE, T, T) \
  TRIANGULAR(PREFIX, trmm, TYPE, T) \
  TRIANGULAR(PREFIX, trsm, TYPE, T)

#define HERMITIAN(PREFIX, TYPE, T, REAL) \
  SYMM(PREFIX, hemm, TYPE, T) \
  SYRK(PREFIX, herk, TYPE, REAL) \
  SYR2K(PREFIX, her2k, TYPE, T, REAL)

PRECISION(clblasS, f32, cl_float)
PRECISION(clblasD, f64, cl_double)
PRECISION(clblasC, c32, FloatComplex)
PRECISION(clblasZ, c64, DoubleComplex)
HERMITIAN(clblasC, c32, FloatComplex, cl_float)
HERMITIAN(clblasZ, c64, DoubleComplex, cl_double)
GEMM(clblasHgemm, f16, cl_float)

clblasStatus clblasGemmEx(clblasElementType input, clblasElementType output,
                          GEMM_PARAMETERS(cl_float, SINGLE), QUEUE_PARAMETERS) {
  return submitMixed(input, output, GEMM_CALL(f16, SINGLE, none, 1), QUEUES);
}

clblasStatus clblasGemmExStridedBatched(clblasElementType input, clblasElementType output,
                                        GEMM_PARAMETERS(cl_float, STRIDED), size_t batch, QUEUE_PARAMETERS) {
  return submitMixed(input, output, GEMM_CALL(f16, STRIDED, strided, batch), QUEUES);
}

clblasStatus clblasGemmExBatched(clblasElementType input, clblasElementType output,
                                 GEMM_PARAMETERS(cl_float, LISTED), size_t batch, QUEUE_PARAMETERS) {
  return submitMixed(input, output, GEMM_CALL(f16, LISTED, listed, batch), QUEUES);
}
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
// clang-format on
