#include "api/functions.hpp"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define PRODUCT(T, FORM) T alpha, FORM(A), VECTOR(X), T beta, VECTOR(Y)
#define PRODUCT_FIELDS(FORM) \
  .alpha = scalar(alpha), .beta = scalar(beta), .operands = {{FORM##_ARGUMENT(A), VECTOR_ARGUMENT(X), VECTOR_ARGUMENT(Y)}}
#define TRIANGLE clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t n
#define TRIANGLE_FIELDS .order = order, .uplo = uplo, .transA = trans, .diag = diag, .n = n
#define A_AND_X(FORM) .operands = {{FORM##_ARGUMENT(A), VECTOR_ARGUMENT(X)}}

#define GEMV(PREFIX, TYPE, T) \
  FUNCTION(PREFIX##gemv, gemv, TYPE, (clblasOrder order, clblasTranspose trans, size_t m, size_t n, PRODUCT(T, MATRIX)), \
           .order = order, .transA = trans, .m = m, .n = n, PRODUCT_FIELDS(MATRIX))
#define GER(PREFIX, ROUTINE, TYPE, T) \
  FUNCTION(PREFIX##ROUTINE, ROUTINE, TYPE, (clblasOrder order, size_t m, size_t n, T alpha, VECTOR(X), VECTOR(Y), MATRIX(A)), \
           .order = order, .m = m, .n = n, .alpha = scalar(alpha), \
           .operands = {{VECTOR_ARGUMENT(X), VECTOR_ARGUMENT(Y), MATRIX_ARGUMENT(A)}})

// The product and the two updates of a symmetric or Hermitian matrix, full ("sy", "he") or packed ("sp", "hp").
#define MIRRORED(PREFIX, KIND, FORM, TYPE, T, REAL) \
  FUNCTION(PREFIX##KIND##mv, KIND##mv, TYPE, (clblasOrder order, clblasUplo uplo, size_t n, PRODUCT(T, FORM)), \
           .order = order, .uplo = uplo, .n = n, PRODUCT_FIELDS(FORM)) \
  FUNCTION(PREFIX##KIND##r, KIND##r, TYPE, (clblasOrder order, clblasUplo uplo, size_t n, REAL alpha, VECTOR(X), FORM(A)), \
           .order = order, .uplo = uplo, .n = n, .alpha = alpha, .operands = {{VECTOR_ARGUMENT(X), {}, FORM##_ARGUMENT(A)}}) \
  FUNCTION(PREFIX##KIND##r2, KIND##r2, TYPE, \
           (clblasOrder order, clblasUplo uplo, size_t n, T alpha, VECTOR(X), VECTOR(Y), FORM(A)), \
           .order = order, .uplo = uplo, .n = n, .alpha = scalar(alpha), \
           .operands = {{VECTOR_ARGUMENT(X), VECTOR_ARGUMENT(Y), FORM##_ARGUMENT(A)}})

#define LEVEL2(PREFIX, FULL, BANDED, PACKED, TYPE, T, REAL) \
  GEMV(PREFIX, TYPE, T) \
  FUNCTION(PREFIX##gbmv, gbmv, TYPE, \
           (clblasOrder order, clblasTranspose trans, size_t m, size_t n, size_t kl, size_t ku, PRODUCT(T, MATRIX)), \
           .order = order, .transA = trans, .m = m, .n = n, .below = kl, .above = ku, PRODUCT_FIELDS(MATRIX)) \
  MIRRORED(PREFIX, FULL, MATRIX, TYPE, T, REAL) \
  MIRRORED(PREFIX, PACKED, FLAT, TYPE, T, REAL) \
  FUNCTION(PREFIX##BANDED##mv, BANDED##mv, TYPE, (clblasOrder order, clblasUplo uplo, size_t n, size_t k, PRODUCT(T, MATRIX)), \
           .order = order, .uplo = uplo, .n = n, .above = k, PRODUCT_FIELDS(MATRIX)) \
  FUNCTION(PREFIX##trmv, trmv, TYPE, (TRIANGLE, MATRIX(A), VECTOR(X), cl_mem), TRIANGLE_FIELDS, A_AND_X(MATRIX)) \
  FUNCTION(PREFIX##tpmv, tpmv, TYPE, (TRIANGLE, FLAT(A), VECTOR(X), cl_mem), TRIANGLE_FIELDS, A_AND_X(FLAT)) \
  FUNCTION(PREFIX##tbmv, tbmv, TYPE, (TRIANGLE, size_t k, MATRIX(A), VECTOR(X), cl_mem), \
           TRIANGLE_FIELDS, .above = k, A_AND_X(MATRIX))

#define SOLVES(PREFIX, TYPE) \
  FUNCTION(PREFIX##trsv, trsv, TYPE, (TRIANGLE, MATRIX(A), VECTOR(X)), TRIANGLE_FIELDS, A_AND_X(MATRIX)) \
  FUNCTION(PREFIX##tpsv, tpsv, TYPE, (TRIANGLE, FLAT(A), VECTOR(X)), TRIANGLE_FIELDS, A_AND_X(FLAT)) \
  FUNCTION(PREFIX##tbsv, tbsv, TYPE, (TRIANGLE, size_t k, MATRIX(A), VECTOR(X)), TRIANGLE_FIELDS, .above = k, A_AND_X(MATRIX))

LEVEL2(S, sy, sb, sp, f32, cl_float, cl_float)
LEVEL2(D, sy, sb, sp, f64, cl_double, cl_double)
LEVEL2(C, he, hb, hp, c32, FloatComplex, cl_float)
LEVEL2(Z, he, hb, hp, c64, DoubleComplex, cl_double)
GER(S, ger, f32, cl_float)
GER(D, ger, f64, cl_double)
GER(C, geru, c32, FloatComplex)
GER(C, gerc, c32, FloatComplex)
GER(Z, geru, c64, DoubleComplex)
GER(Z, gerc, c64, DoubleComplex)
LEVEL2(H, sy, sb, sp, f16, cl_float, cl_float)
GER(H, ger, f16, cl_float)
SOLVES(S, f32)
SOLVES(D, f64)
SOLVES(C, c32)
SOLVES(Z, c64)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
// clang-format on
