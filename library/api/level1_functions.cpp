#include "api/functions.hpp"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define X_AND_Y VECTOR_ARGUMENT(X), VECTOR_ARGUMENT(Y)
#define VECTORS(X) cl_mem X, const size_t* offsets##X, int inc##X
#define VECTORS_ARGUMENT(X) {.buffer = X, .offsets = offsets##X, .increment = inc##X}
#define SCAL(NAME, ROUTINE, TYPE, T) \
  FUNCTION(NAME, ROUTINE, TYPE, (size_t n, T alpha, VECTOR(X)), \
           .n = n, .alpha = scalar(alpha), .operands = {{VECTOR_ARGUMENT(X)}})
#define DOT(PREFIX, ROUTINE, TYPE) \
  FUNCTION(PREFIX##ROUTINE, ROUTINE, TYPE, (size_t n, FLAT(R), VECTOR(X), VECTOR(Y), cl_mem), \
           .n = n, .operands = {{FLAT_ARGUMENT(R), X_AND_Y}})
#define REDUCE(PREFIX, ROUTINE, TYPE) \
  FUNCTION(PREFIX##ROUTINE, ROUTINE, TYPE, (size_t n, FLAT(R), VECTOR(X), cl_mem), \
           .n = n, .operands = {{FLAT_ARGUMENT(R), VECTOR_ARGUMENT(X)}})

// A complex routine's name also has the letter of its real result, before, or of its real scalars, after.
#define LEVEL1(PREFIX, REAL_RESULT, TYPE, T) \
  FUNCTION(PREFIX##swap, swap, TYPE, (size_t n, VECTOR(X), VECTOR(Y)), .n = n, .operands = {{X_AND_Y}}) \
  FUNCTION(PREFIX##copy, copy, TYPE, (size_t n, VECTOR(X), VECTOR(Y)), .n = n, .operands = {{X_AND_Y}}) \
  FUNCTION(PREFIX##axpy, axpy, TYPE, (size_t n, T alpha, VECTOR(X), VECTOR(Y)), \
           .n = n, .alpha = scalar(alpha), .operands = {{X_AND_Y}}) \
  FUNCTION(PREFIX##axpyBatched, axpy, TYPE, (size_t n, T alpha, VECTORS(X), VECTORS(Y), size_t batch), \
           .n = n, .alpha = scalar(alpha), .operands = {{VECTORS_ARGUMENT(X), VECTORS_ARGUMENT(Y)}}, BATCH(listed)) \
  FUNCTION(PREFIX##had, had, TYPE, (size_t n, T alpha, VECTOR(X), VECTOR(Y), T beta, VECTOR(Z)), \
           .n = n, .alpha = scalar(alpha), .beta = scalar(beta), .operands = {{X_AND_Y, VECTOR_ARGUMENT(Z)}}) \
  SCAL(PREFIX##scal, scal, TYPE, T) \
  REDUCE(REAL_RESULT, nrm2, TYPE) \
  REDUCE(REAL_RESULT, asum, TYPE) \
  REDUCE(REAL_RESULT, sum, TYPE) \
  REDUCE(i##PREFIX, amax, TYPE) \
  REDUCE(i##PREFIX, amin, TYPE) \
  REDUCE(i##PREFIX, max, TYPE) \
  REDUCE(i##PREFIX, min, TYPE)

#define ROTATIONS(PREFIX, REAL_SCALARS, TYPE, REAL) \
  FUNCTION(REAL_SCALARS##rot, rot, TYPE, (size_t n, VECTOR(X), VECTOR(Y), REAL c, REAL s), \
           .n = n, .cosine = c, .sine = s, .operands = {{X_AND_Y}}) \
  FUNCTION(PREFIX##rotg, rotg, TYPE, (FLAT(A), FLAT(B), FLAT(C), FLAT(S)), \
           .operands = {{FLAT_ARGUMENT(A), FLAT_ARGUMENT(B), FLAT_ARGUMENT(C), FLAT_ARGUMENT(S)}})

#define REAL_LEVEL1(PREFIX, TYPE, T) \
  LEVEL1(PREFIX, PREFIX, TYPE, T) \
  ROTATIONS(PREFIX, PREFIX, TYPE, T) \
  DOT(PREFIX, dot, TYPE) \
  FUNCTION(PREFIX##rotm, rotm, TYPE, (size_t n, VECTOR(X), VECTOR(Y), FLAT(P)), \
           .n = n, .operands = {{X_AND_Y, FLAT_ARGUMENT(P)}}) \
  FUNCTION(PREFIX##rotmg, rotmg, TYPE, (FLAT(D1), FLAT(D2), FLAT(X1), FLAT(Y1), FLAT(P)), \
           .operands = {{FLAT_ARGUMENT(D1), FLAT_ARGUMENT(D2), FLAT_ARGUMENT(X1), FLAT_ARGUMENT(Y1), FLAT_ARGUMENT(P)}})

#define COMPLEX_LEVEL1(PREFIX, REAL_RESULT, REAL_SCALARS, TYPE, T, REAL) \
  LEVEL1(PREFIX, REAL_RESULT, TYPE, T) \
  ROTATIONS(PREFIX, REAL_SCALARS, TYPE, REAL) \
  DOT(PREFIX, dotu, TYPE) \
  DOT(PREFIX, dotc, TYPE) \
  SCAL(REAL_SCALARS##scal, realScal, TYPE, REAL)

LEVEL1(H, H, f16, cl_float)
DOT(H, dot, f16)
REAL_LEVEL1(S, f32, cl_float)
REAL_LEVEL1(D, f64, cl_double)
COMPLEX_LEVEL1(C, Sc, Cs, c32, FloatComplex, cl_float)
COMPLEX_LEVEL1(Z, Dz, Zd, c64, DoubleComplex, cl_double)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
// clang-format on
