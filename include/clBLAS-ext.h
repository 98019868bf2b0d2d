/* What kgenBLAS adds to the clBLAS interface. */
#ifndef CLBLAS_EXT_H_
#define CLBLAS_EXT_H_

#include <clBLAS-layer.h>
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

/* Builds the kernels of one middling call of each routine into the disk cache. It takes minutes. */
clblasStatus clblasFillCache(cl_device_id device);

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

/* The other real routines on halves, but for the solves and rotations. Scalars are floats, and results are halves. */
clblasStatus clblasHswap(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHscal(size_t N, cl_float alpha, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasHcopy(size_t N, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHaxpy(size_t N, cl_float alpha, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHdot(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                        const cl_mem Y, size_t offY, int incy, cl_mem scratch, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasHnrm2(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHasum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiHamax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHgbmv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, size_t KL, size_t KU,
                         cl_float alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem X, size_t offX, int incx,
                         cl_float beta, cl_mem Y, size_t offY, int incy, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasHsymv(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem A, size_t offA,
                         size_t lda, const cl_mem X, size_t offX, int incx, cl_float beta, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHsbmv(clblasOrder order, clblasUplo uplo, size_t N, size_t K, cl_float alpha, const cl_mem A,
                         size_t offA, size_t lda, const cl_mem X, size_t offX, int incx, cl_float beta, cl_mem Y,
                         size_t offY, int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHspmv(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem AP, size_t offAP,
                         const cl_mem X, size_t offX, int incx, cl_float beta, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHtrmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHtbmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHtpmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHger(clblasOrder order, size_t M, size_t N, cl_float alpha, const cl_mem X, size_t offX, int incx,
                        const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                        cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                        const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHsyr(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem A, size_t offA, size_t lda, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasHspr(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem AP, size_t offAP, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHsyr2(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHspr2(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem AP, size_t offAP,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHsymm(clblasOrder order, clblasSide side, clblasUplo uplo, size_t M, size_t N, cl_float alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                         cl_float beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasHsyrk(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K, cl_float alpha,
                         const cl_mem A, size_t offA, size_t lda, cl_float beta, cl_mem C, size_t offC, size_t ldc,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHsyr2k(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K, cl_float alpha,
                          const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                          cl_float beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);
clblasStatus clblasHtrmm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, cl_float alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* The sum of the elements. That of complex elements is complex. */
clblasStatus clblasSsum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                        cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDsum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                        cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasScsum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDzsum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHsum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                        cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* As AMAX, for the least magnitude. */
clblasStatus clblasiSamin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiDamin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiCamin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiZamin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiHamin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* As AMAX, for the greatest value. Complex elements are compared by magnitude. */
clblasStatus clblasiSmax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiDmax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiCmax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiZmax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiHmax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* The same for the least. */
clblasStatus clblasiSmin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiDmin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiCmin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiZmin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiHmin(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratchBuff, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* Z = alpha X Y + beta Z, element by element. Z may be the same vector as X or Y. */
clblasStatus clblasShad(size_t N, cl_float alpha, const cl_mem X, size_t offX, int incx, const cl_mem Y, size_t offY,
                        int incy, cl_float beta, cl_mem Z, size_t offZ, int incz, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasDhad(size_t N, cl_double alpha, const cl_mem X, size_t offX, int incx, const cl_mem Y, size_t offY,
                        int incy, cl_double beta, cl_mem Z, size_t offZ, int incz, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasChad(size_t N, FloatComplex alpha, const cl_mem X, size_t offX, int incx, const cl_mem Y,
                        size_t offY, int incy, FloatComplex beta, cl_mem Z, size_t offZ, int incz,
                        cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                        const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZhad(size_t N, DoubleComplex alpha, const cl_mem X, size_t offX, int incx, const cl_mem Y,
                        size_t offY, int incy, DoubleComplex beta, cl_mem Z, size_t offZ, int incz,
                        cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                        const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHhad(size_t N, cl_float alpha, const cl_mem X, size_t offX, int incx, const cl_mem Y, size_t offY,
                        int incy, cl_float beta, cl_mem Z, size_t offZ, int incz, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);

/* AXPY on batchCount pairs of vectors, at the offsets in two host arrays. */
clblasStatus clblasSaxpyBatched(size_t N, cl_float alpha, const cl_mem X, const size_t* offsetsX, int incx, cl_mem Y,
                                const size_t* offsetsY, int incy, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDaxpyBatched(size_t N, cl_double alpha, const cl_mem X, const size_t* offsetsX, int incx, cl_mem Y,
                                const size_t* offsetsY, int incy, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCaxpyBatched(size_t N, FloatComplex alpha, const cl_mem X, const size_t* offsetsX, int incx,
                                cl_mem Y, const size_t* offsetsY, int incy, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZaxpyBatched(size_t N, DoubleComplex alpha, const cl_mem X, const size_t* offsetsX, int incx,
                                cl_mem Y, const size_t* offsetsY, int incy, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHaxpyBatched(size_t N, cl_float alpha, const cl_mem X, const size_t* offsetsX, int incx, cl_mem Y,
                                const size_t* offsetsY, int incy, size_t batchCount, cl_uint numCommandQueues,
                                cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                                const cl_event* eventWaitList, cl_event* events);

/* B = alpha op(A), where A is M x N. */
clblasStatus clblasSomatcopy(clblasOrder order, clblasTranspose trans, size_t M, size_t N, cl_float alpha,
                             const cl_mem A, size_t offA, size_t lda, cl_mem B, size_t offB, size_t ldb,
                             cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                             const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDomatcopy(clblasOrder order, clblasTranspose trans, size_t M, size_t N, cl_double alpha,
                             const cl_mem A, size_t offA, size_t lda, cl_mem B, size_t offB, size_t ldb,
                             cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                             const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasComatcopy(clblasOrder order, clblasTranspose trans, size_t M, size_t N, FloatComplex alpha,
                             const cl_mem A, size_t offA, size_t lda, cl_mem B, size_t offB, size_t ldb,
                             cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                             const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZomatcopy(clblasOrder order, clblasTranspose trans, size_t M, size_t N, DoubleComplex alpha,
                             const cl_mem A, size_t offA, size_t lda, cl_mem B, size_t offB, size_t ldb,
                             cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                             const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHomatcopy(clblasOrder order, clblasTranspose trans, size_t M, size_t N, cl_float alpha,
                             const cl_mem A, size_t offA, size_t lda, cl_mem B, size_t offB, size_t ldb,
                             cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                             const cl_event* eventWaitList, cl_event* events);

/* A true convolution reverses its kernel. Neural networks use cross-correlation. */
typedef enum clblasKernelMode_ { clblasCrossCorrelation, clblasConvolution } clblasKernelMode;

/* From an image [channel][y][x], the patches [channel][kernel y][kernel x][output y][output x]. Padding is zero. */
clblasStatus clblasSim2col(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem image, size_t offImage, cl_mem patches, size_t offPatches,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDim2col(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem image, size_t offImage, cl_mem patches, size_t offPatches,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCim2col(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem image, size_t offImage, cl_mem patches, size_t offPatches,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZim2col(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem image, size_t offImage, cl_mem patches, size_t offPatches,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHim2col(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem image, size_t offImage, cl_mem patches, size_t offPatches,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);

/* Adds each element of such patches to the pixel that it stands for. */
clblasStatus clblasScol2im(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem patches, size_t offPatches, cl_mem image, size_t offImage,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDcol2im(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem patches, size_t offPatches, cl_mem image, size_t offImage,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCcol2im(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem patches, size_t offPatches, cl_mem image, size_t offImage,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZcol2im(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem patches, size_t offPatches, cl_mem image, size_t offImage,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHcol2im(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                           size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                           size_t dilationW, const cl_mem patches, size_t offPatches, cl_mem image, size_t offImage,
                           cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                           const cl_event* eventWaitList, cl_event* events);

/* Images [image][channel][y][x] and kernels [kernel][channel][y][x] give the result [image][kernel][y][x]. */
clblasStatus clblasSconvgemm(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                             size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                             size_t dilationW, size_t numKernels, size_t batchCount, const cl_mem images,
                             size_t offImages, const cl_mem kernels, size_t offKernels, cl_mem result, size_t offResult,
                             cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                             const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDconvgemm(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                             size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                             size_t dilationW, size_t numKernels, size_t batchCount, const cl_mem images,
                             size_t offImages, const cl_mem kernels, size_t offKernels, cl_mem result, size_t offResult,
                             cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                             const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasHconvgemm(clblasKernelMode mode, size_t channels, size_t height, size_t width, size_t kernelH,
                             size_t kernelW, size_t padH, size_t padW, size_t strideH, size_t strideW, size_t dilationH,
                             size_t dilationW, size_t numKernels, size_t batchCount, const cl_mem images,
                             size_t offImages, const cl_mem kernels, size_t offKernels, cl_mem result, size_t offResult,
                             cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                             const cl_event* eventWaitList, cl_event* events);

#ifdef __cplusplus
}
#endif

#endif
