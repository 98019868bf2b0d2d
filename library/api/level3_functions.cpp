#include "api/functions.hpp"
#include "api/library.hpp"

namespace {

using kgen::scalar;

clblasStatus submitMixed(clblasElementType input, clblasElementType output, kgen::Call call,
                         const kgen::Queues& queues) {
  constexpr std::array types{kgen::Type::f16, kgen::Type::bf16, kgen::Type::f32};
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
#define SCALARS .alpha = scalar(alpha), .beta = scalar(beta)
#define ALL_THREE(FORM) .operands = {{FORM##_ARGUMENT(A), FORM##_ARGUMENT(B), FORM##_ARGUMENT(C)}}

#define GEMM_PARAMETERS(T, FORM) \
  clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t m, size_t n, size_t k, \
  T alpha, FORM(A), FORM(B), T beta, FORM(C)
#define GEMM_FIELDS(FORM) .order = order, .transA = transA, .transB = transB, .m = m, .n = n, .k = k, SCALARS, ALL_THREE(FORM)
#define GEMM(PREFIX, TYPE, T) \
  FUNCTION(PREFIX##gemm, gemm, TYPE, (GEMM_PARAMETERS(T, MATRIX)), GEMM_FIELDS(MATRIX)) \
  FUNCTION(PREFIX##gemmStridedBatched, gemm, TYPE, (GEMM_PARAMETERS(T, STRIDED), size_t batch), \
           GEMM_FIELDS(STRIDED), BATCH(strided)) \
  FUNCTION(PREFIX##gemmBatched, gemm, TYPE, (GEMM_PARAMETERS(T, LISTED), size_t batch), GEMM_FIELDS(LISTED), BATCH(listed))

#define RANK_K clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t n, size_t k
#define RANK_K_FIELDS .order = order, .uplo = uplo, .transA = trans, .n = n, .k = k, SCALARS
// The product and the two updates of a symmetric ("sy") or Hermitian ("he") matrix, whose own scalars are of type OWN.
#define MIRRORED_LEVEL3(PREFIX, KIND, TYPE, T, OWN) \
  FUNCTION(PREFIX##KIND##mm, KIND##mm, TYPE, \
           (clblasOrder order, clblasSide side, clblasUplo uplo, size_t m, size_t n, \
            T alpha, MATRIX(A), MATRIX(B), T beta, MATRIX(C)), \
           .order = order, .side = side, .uplo = uplo, .m = m, .n = n, SCALARS, ALL_THREE(MATRIX)) \
  FUNCTION(PREFIX##KIND##rk, KIND##rk, TYPE, (RANK_K, OWN alpha, MATRIX(A), OWN beta, MATRIX(C)), \
           RANK_K_FIELDS, .operands = {{MATRIX_ARGUMENT(A), {}, MATRIX_ARGUMENT(C)}}) \
  FUNCTION(PREFIX##KIND##r2k, KIND##r2k, TYPE, (RANK_K, T alpha, MATRIX(A), MATRIX(B), OWN beta, MATRIX(C)), \
           RANK_K_FIELDS, ALL_THREE(MATRIX))

#define TRIANGULAR(PREFIX, ROUTINE, TYPE, T) \
  FUNCTION(PREFIX##ROUTINE, ROUTINE, TYPE, \
           (clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, \
            size_t m, size_t n, T alpha, MATRIX(A), MATRIX(B)), \
           .order = order, .side = side, .uplo = uplo, .transA = trans, .diag = diag, .m = m, .n = n, \
           .alpha = scalar(alpha), .operands = {{MATRIX_ARGUMENT(A), MATRIX_ARGUMENT(B)}})

#define LEVEL3(PREFIX, TYPE, T) \
  GEMM(PREFIX, TYPE, T) \
  MIRRORED_LEVEL3(PREFIX, sy, TYPE, T, T) \
  TRIANGULAR(PREFIX, trmm, TYPE, T) \
  TRIANGULAR(PREFIX, trsm, TYPE, T)

LEVEL3(S, f32, cl_float)
LEVEL3(D, f64, cl_double)
LEVEL3(C, c32, FloatComplex)
LEVEL3(Z, c64, DoubleComplex)
MIRRORED_LEVEL3(C, he, c32, FloatComplex, cl_float)
MIRRORED_LEVEL3(Z, he, c64, DoubleComplex, cl_double)
GEMM(H, f16, cl_float)
MIRRORED_LEVEL3(H, sy, f16, cl_float, cl_float)
TRIANGULAR(H, trmm, f16, cl_float)

#define TYPES clblasElementType input, clblasElementType output

clblasStatus clblasGemmEx(TYPES, GEMM_PARAMETERS(cl_float, MATRIX), QUEUE_PARAMETERS) {
  return submitMixed(input, output, {GEMM_FIELDS(MATRIX)}, QUEUES);
}

clblasStatus clblasGemmExStridedBatched(TYPES, GEMM_PARAMETERS(cl_float, STRIDED), size_t batch, QUEUE_PARAMETERS) {
  return submitMixed(input, output, {GEMM_FIELDS(STRIDED), BATCH(strided)}, QUEUES);
}

clblasStatus clblasGemmExBatched(TYPES, GEMM_PARAMETERS(cl_float, LISTED), size_t batch, QUEUE_PARAMETERS) {
  return submitMixed(input, output, {GEMM_FIELDS(LISTED), BATCH(listed)}, QUEUES);
}
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
// clang-format on
