/* What kgenBLAS adds to the clBLAS interface. */
#ifndef CLBLAS_EXT_H_
#define CLBLAS_EXT_H_

#include <clBLAS.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last call failed, or "" if it did not. Valid until the thread's next call. */
const char* clblasGetErrorText(void);

typedef enum clblasArithmetic_ {
  clblasArithmeticDefault, /* Matrix engines where they are faster and no less accurate. */
  clblasArithmeticFma      /* Plain fused multiply-adds only. */
} clblasArithmetic;

/* For all threads, until clblasTeardown. It overrides the environment variable KGEN_ARITHMETIC. */
clblasStatus clblasSetArithmetic(clblasArithmetic arithmetic);

/* Makes this thread's products use a strategy, such as "local,g64x64,i4x4,k16,v4". NULL restores the library's own
 * choice. A call that the strategy does not suit fails with clblasInvalidValue. */
clblasStatus clblasSetStrategy(const char* strategy);

typedef enum clblasElementType_ { clblasHalf, clblasBfloat16, clblasFloat } clblasElementType;

/* GEMM on IEEE half-precision matrices. Sums are kept in float and rounded once. */
clblasStatus clblasHgemm(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                         size_t K, cl_float alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB,
                         size_t ldb, cl_float beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);

/* GEMV in the same way. */
clblasStatus clblasHgemv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, cl_float alpha, const cl_mem A,
                         size_t offA, size_t lda, const cl_mem X, size_t offX, int incx, cl_float beta, cl_mem Y,
                         size_t offY, int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* GEMM with half or bfloat16 A and B, float sums, and a C of any clblasElementType. */
clblasStatus clblasGemmEx(clblasElementType inputType, clblasElementType outputType, clblasOrder order,
                          clblasTranspose transA, clblasTranspose transB, size_t M, size_t N, size_t K, cl_float alpha,
                          const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                          cl_float beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);

/* batchCount products, each a stride further on in A, B and C. No two may write the same element. */
clblasStatus clblasSgemmStridedBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M,
                                       size_t N, size_t K, cl_float alpha, const cl_mem A, size_t offA, size_t lda,
                                       size_t strideA, const cl_mem B, size_t offB, size_t ldb, size_t strideB,
                                       cl_float beta, cl_mem C, size_t offC, size_t ldc, size_t strideC,
                                       size_t batchCount, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                                       cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDgemmStridedBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M,
                                       size_t N, size_t K, cl_double alpha, const cl_mem A, size_t offA, size_t lda,
                                       size_t strideA, const cl_mem B, size_t offB, size_t ldb, size_t strideB,
                                       cl_double beta, cl_mem C, size_t offC, size_t ldc, size_t strideC,
                                       size_t batchCount, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                                       cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCgemmStridedBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M,
                                       size_t N, size_t K, FloatComplex alpha, const cl_mem A, size_t offA, size_t lda,
                                       size_t strideA, const cl_mem B, size_t offB, size_t ldb, size_t strideB,
                                       FloatComplex beta, cl_mem C, size_t offC, size_t ldc, size_t strideC,
                                       size_t batchCount, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                                       cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZgemmStridedBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M,
                                       size_t N, size_t K, DoubleComplex alpha, const cl_mem A, size_t offA, size_t lda,
                                       size_t strideA, const cl_mem B, size_t offB, size_t ldb, size_t strideB,
                                       DoubleComplex beta, cl_mem C, size_t offC, size_t ldc, size_t strideC,
                                       size_t batchCount, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                                       cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHgemmStridedBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M,
                                       size_t N, size_t K, cl_float alpha, const cl_mem A, size_t offA, size_t lda,
                                       size_t strideA, const cl_mem B, size_t offB, size_t ldb, size_t strideB,
                                       cl_float beta, cl_mem C, size_t offC, size_t ldc, size_t strideC,
                                       size_t batchCount, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                                       cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasGemmExStridedBatched(clblasElementType inputType, clblasElementType outputType, clblasOrder order,
                                        clblasTranspose transA, clblasTranspose transB, size_t M, size_t N, size_t K,
                                        cl_float alpha, const cl_mem A, size_t offA, size_t lda, size_t strideA,
                                        const cl_mem B, size_t offB, size_t ldb, size_t strideB, cl_float beta,
                                        cl_mem C, size_t offC, size_t ldc, size_t strideC, size_t batchCount,
                                        cl_uint numCommandQueues, cl_command_queue* commandQueues,
                                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* batchCount products at the offsets in three host arrays, which are read during the call. */
clblasStatus clblasSgemmBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                                size_t K, cl_float alpha, const cl_mem A, const size_t* offsetsA, size_t lda,
                                const cl_mem B, const size_t* offsetsB, size_t ldb, cl_float beta, cl_mem C,
                                const size_t* offsetsC, size_t ldc, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDgemmBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                                size_t K, cl_double alpha, const cl_mem A, const size_t* offsetsA, size_t lda,
                                const cl_mem B, const size_t* offsetsB, size_t ldb, cl_double beta, cl_mem C,
                                const size_t* offsetsC, size_t ldc, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCgemmBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                                size_t K, FloatComplex alpha, const cl_mem A, const size_t* offsetsA, size_t lda,
                                const cl_mem B, const size_t* offsetsB, size_t ldb, FloatComplex beta, cl_mem C,
                                const size_t* offsetsC, size_t ldc, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZgemmBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                                size_t K, DoubleComplex alpha, const cl_mem A, const size_t* offsetsA, size_t lda,
                                const cl_mem B, const size_t* offsetsB, size_t ldb, DoubleComplex beta, cl_mem C,
                                const size_t* offsetsC, size_t ldc, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHgemmBatched(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                                size_t K, cl_float alpha, const cl_mem A, const size_t* offsetsA, size_t lda,
                                const cl_mem B, const size_t* offsetsB, size_t ldb, cl_float beta, cl_mem C,
                                const size_t* offsetsC, size_t ldc, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasGemmExBatched(clblasElementType inputType, clblasElementType outputType, clblasOrder order,
                                 clblasTranspose transA, clblasTranspose transB, size_t M, size_t N, size_t K,
                                 cl_float alpha, const cl_mem A, const size_t* offsetsA, size_t lda, const cl_mem B,
                                 const size_t* offsetsB, size_t ldb, cl_float beta, cl_mem C, const size_t* offsetsC,
                                 size_t ldc, size_t batchCount, cl_uint numCommandQueues,
                                 cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                 const cl_event* eventWaitList, cl_event* events);

#ifdef __cplusplus
}
#endif

#endif
