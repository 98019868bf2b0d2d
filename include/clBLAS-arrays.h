/* Any routine on arrays that carry their own type, shape and strides. Bindings for other languages are built on it. */
#ifndef CLBLAS_ARRAYS_H_
#define CLBLAS_ARRAYS_H_

#include <clBLAS-ext.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CLBLAS_MAX_AXES 16

typedef enum clblasArrayType_ {
  clblasArrayHalf,
  clblasArrayBfloat16,
  clblasArrayFloat,
  clblasArrayDouble,
  clblasArrayFloatComplex,
  clblasArrayDoubleComplex,
  clblasArrayUint /* The result of a search. */
} clblasArrayType;

/* As in NumPy, the offset and the strides count bytes, and the offset is that of the element whose indices are all 0.
 */
typedef struct clblasArray_ {
  cl_mem buffer;
  size_t offset;
  clblasArrayType type;
  cl_uint axes;
  size_t shape[CLBLAS_MAX_AXES];
  ptrdiff_t strides[CLBLAS_MAX_AXES];
  const size_t*
      starts; /* NULL, or in place of the first axis's stride, the elements to skip for each of its indices. */
  cl_bool conjugated;
} clblasArray;

/* What the arrays cannot say. A routine ignores the options that it does not have. */
typedef struct clblasOptions_ {
  double alpha[2]; /* The real and imaginary parts. For ROT, alpha is the cosine and beta the sine. */
  double beta[2];
  clblasUplo uplo; /* The triangle of the array, before transA. */
  clblasDiag diag;
  clblasSide side;
  clblasTranspose transA; /* In a rank-2k update, for B too. */
  clblasTranspose transB;
  clblasKernelMode mode;
  size_t below; /* GBMV's bandwidths. */
  size_t above;
  size_t padding[2]; /* Of a window on an image: down, and then across. */
  size_t stride[2];
  size_t dilation[2];
} clblasOptions;

/* Enqueues the routine with this name, such as "gemm" or "amax", on arrays in the order of its C function's buffers.
 * The precision, sizes, order and batch come from the arrays, which may be empty. A search counts from 0.
 * Beside the routine's own statuses, it returns clblasNotImplemented for a wrong type, clblasInvalidDim for a wrong
 * shape, and clblasInvalidLeadDimA for strides that BLAS cannot follow. */
clblasStatus clblasApply(const char* routine, const clblasOptions* options, cl_uint numArrays,
                         const clblasArray* arrays, cl_command_queue commandQueue, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* event);

#ifdef __cplusplus
}
#endif

#endif
