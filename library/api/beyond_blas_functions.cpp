#include "api/functions.hpp"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define IMAGE \
  clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t tapsY, size_t tapsX, \
  size_t padY, size_t padX, size_t strideY, size_t strideX, size_t dilationY, size_t dilationX
#define IMAGE_FIELD(IMAGES) \
  .convolution = {mode, channels, {height, tapsY, padY, strideY, dilationY}, {width, tapsX, padX, strideX, dilationX}, IMAGES}
#define FOLD(PREFIX, ROUTINE, TYPE) \
  FUNCTION(PREFIX##ROUTINE, ROUTINE, TYPE, (IMAGE, FLAT(A), FLAT(B)), \
           IMAGE_FIELD(1), .operands = {{FLAT_ARGUMENT(A), FLAT_ARGUMENT(B)}})

#define BEYOND_BLAS(PREFIX, TYPE, T) \
  FUNCTION(PREFIX##omatcopy, omatcopy, TYPE, \
           (clblasOrder order, clblasTranspose trans, size_t m, size_t n, T alpha, MATRIX(A), MATRIX(B)), \
           .order = order, .transA = trans, .m = m, .n = n, .alpha = scalar(alpha), \
           .operands = {{MATRIX_ARGUMENT(A), MATRIX_ARGUMENT(B)}}) \
  FOLD(PREFIX, im2col, TYPE) \
  FOLD(PREFIX, col2im, TYPE)

#define REAL_BEYOND_BLAS(PREFIX, TYPE, T) \
  BEYOND_BLAS(PREFIX, TYPE, T) \
  FUNCTION(PREFIX##convgemm, convgemm, TYPE, (IMAGE, size_t n, size_t images, FLAT(A), FLAT(B), FLAT(C)), \
           .n = n, IMAGE_FIELD(images), .operands = {{FLAT_ARGUMENT(A), FLAT_ARGUMENT(B), FLAT_ARGUMENT(C)}})

REAL_BEYOND_BLAS(H, f16, cl_float)
REAL_BEYOND_BLAS(S, f32, cl_float)
REAL_BEYOND_BLAS(D, f64, cl_double)
BEYOND_BLAS(C, c32, FloatComplex)
BEYOND_BLAS(Z, c64, DoubleComplex)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
// clang-format on
