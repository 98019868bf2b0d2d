// The Fortran and CBLAS functions of level 3. Each hands a small call on as it is, and otherwise dispatches it.

#include "netlib/dispatch.hpp"
#include "netlib/system_blas.hpp"

namespace {

double size(int value) { return value; }
double size(const int* value) { return *value; }

}  // namespace

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define UNWRAP(...) __VA_ARGS__
#define BODY(NAME, ROUTINE, TYPE, CBLAS, PRODUCTS, ARGUMENTS, ALL) { \
    using namespace kgen::netlib; \
    /* A guarded static would hang a child that was forked during its initialisation. */ \
    static constinit std::atomic<decltype(&NAME)> found; \
    auto* theirs = found.load(std::memory_order_acquire); \
    if (theirs == nullptr) found = theirs = findInSystem<decltype(NAME)>(#NAME); \
    const bool isSmall = theirs != nullptr && PRODUCTS < handedOverBelow.load(std::memory_order_relaxed); \
    if (isSmall || !dispatch({kgen::Routine::ROUTINE, kgen::Type::TYPE, CBLAS}, theirs != nullptr, {UNWRAP ARGUMENTS})) \
      theirs ALL; \
  }
// Fortran passes the length of each option last. C callers leave those out, so we give our own.
#define BOTH(NAME, ROUTINE, TYPE, SHAPE, ALPHA, BETA) \
  extern "C" void NAME##_(SHAPE(const char*, const int*, const void*, const void*), SHAPE##_LENGTHS(std::size_t)) \
    BODY(NAME##_, ROUTINE, TYPE, false, SHAPE##_PRODUCTS, (SHAPE##_ARGUMENTS), (SHAPE##_ARGUMENTS, SHAPE##_LENGTHS(1))) \
  extern "C" void cblas_##NAME(int order, SHAPE(int, int, ALPHA, BETA)) \
    BODY(cblas_##NAME, ROUTINE, TYPE, true, SHAPE##_PRODUCTS, (order, SHAPE##_ARGUMENTS), (order, SHAPE##_ARGUMENTS))

#define GEMM(OPTION, INT, ALPHA, BETA) OPTION first, OPTION second, INT m, INT n, INT k, \
  ALPHA alpha, const void* a, INT lda, const void* b, INT ldb, BETA beta, void* c, INT ldc
#define GEMM_ARGUMENTS first, second, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc
#define GEMM_LENGTHS(EACH) EACH, EACH
#define GEMM_PRODUCTS size(m) * size(n) * size(k)

// SYMM and SYR2K. The two sizes are M and N, or N and K.
#define THREE(OPTION, INT, ALPHA, BETA) OPTION first, OPTION second, INT m, INT n, \
  ALPHA alpha, const void* a, INT lda, const void* b, INT ldb, BETA beta, void* c, INT ldc
#define THREE_ARGUMENTS first, second, m, n, alpha, a, lda, b, ldb, beta, c, ldc
#define THREE_LENGTHS GEMM_LENGTHS
#define THREE_PRODUCTS size(m) * size(n) * std::max(size(m), size(n))

#define RANK_K(OPTION, INT, ALPHA, BETA) OPTION uplo, OPTION trans, INT n, INT k, \
  ALPHA alpha, const void* a, INT lda, BETA beta, void* c, INT ldc
#define RANK_K_ARGUMENTS uplo, trans, n, k, alpha, a, lda, beta, c, ldc
#define RANK_K_LENGTHS GEMM_LENGTHS
#define RANK_K_PRODUCTS size(n) * size(n) * size(k)

#define TRIANGULAR(OPTION, INT, ALPHA, BETA) OPTION side, OPTION uplo, OPTION trans, OPTION diag, INT m, INT n, \
  ALPHA alpha, const void* a, INT lda, void* b, INT ldb
#define TRIANGULAR_ARGUMENTS side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb
#define TRIANGULAR_LENGTHS(EACH) EACH, EACH, EACH, EACH
#define TRIANGULAR_PRODUCTS THREE_PRODUCTS

#define MIRRORED(PREFIX, KIND, TYPE, T, OWN) \
  BOTH(PREFIX##KIND##mm, KIND##mm, TYPE, THREE, T, T) \
  BOTH(PREFIX##KIND##rk, KIND##rk, TYPE, RANK_K, OWN, OWN) \
  BOTH(PREFIX##KIND##r2k, KIND##r2k, TYPE, THREE, T, OWN)
#define PRECISION(PREFIX, TYPE, T) \
  BOTH(PREFIX##gemm, gemm, TYPE, GEMM, T, T) \
  MIRRORED(PREFIX, sy, TYPE, T, T) \
  BOTH(PREFIX##trmm, trmm, TYPE, TRIANGULAR, T, T) \
  BOTH(PREFIX##trsm, trsm, TYPE, TRIANGULAR, T, T)

PRECISION(s, f32, float)
PRECISION(d, f64, double)
PRECISION(c, c32, const void*)
PRECISION(z, c64, const void*)
MIRRORED(c, he, c32, const void*, float)
MIRRORED(z, he, c64, const void*, double)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
