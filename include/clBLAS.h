/* kgenBLAS: an independent implementation of the clBLAS 2.12 interface.
 *
 * Offsets and leading dimensions count elements. A routine enqueues its work on commandQueues[0], after the events in
 * the wait list, and returns. If `events` is not NULL, each of its numCommandQueues slots gets an event that covers
 * all the work, which the caller releases. */
#ifndef CLBLAS_H_
#define CLBLAS_H_

#if defined(__APPLE__) || defined(__MACOSX)
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <clBLAS-complex.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clblasOrder_ { clblasRowMajor, clblasColumnMajor } clblasOrder;
typedef enum clblasTranspose_ { clblasNoTrans, clblasTrans, clblasConjTrans } clblasTranspose;
typedef enum clblasUplo_ { clblasUpper, clblasLower } clblasUplo;
typedef enum clblasDiag_ { clblasUnit, clblasNonUnit } clblasDiag;
typedef enum clblasSide_ { clblasLeft, clblasRight } clblasSide;

/* Other OpenCL errors are returned unchanged. */
typedef enum clblasStatus_ {
  clblasSuccess = CL_SUCCESS,
  clblasInvalidValue = CL_INVALID_VALUE,
  clblasInvalidCommandQueue = CL_INVALID_COMMAND_QUEUE,
  clblasInvalidContext = CL_INVALID_CONTEXT,
  clblasInvalidMemObject = CL_INVALID_MEM_OBJECT,
  clblasInvalidDevice = CL_INVALID_DEVICE,
  clblasInvalidEventWaitList = CL_INVALID_EVENT_WAIT_LIST,
  clblasOutOfResources = CL_OUT_OF_RESOURCES,
  clblasOutOfHostMemory = CL_OUT_OF_HOST_MEMORY,
  clblasInvalidOperation = CL_INVALID_OPERATION,
  clblasCompilerNotAvailable = CL_COMPILER_NOT_AVAILABLE,
  clblasBuildProgramFailure = CL_BUILD_PROGRAM_FAILURE,
  clblasNotImplemented = -1024,
  clblasNotInitialized = -1023,
  clblasInvalidMatA = -1022,
  clblasInvalidMatB = -1021,
  clblasInvalidMatC = -1020,
  clblasInvalidVecX = -1019,
  clblasInvalidVecY = -1018,
  clblasInvalidDim = -1017,
  clblasInvalidLeadDimA = -1016,
  clblasInvalidLeadDimB = -1015,
  clblasInvalidLeadDimC = -1014,
  clblasInvalidIncX = -1013,
  clblasInvalidIncY = -1012,
  clblasInsufficientMemMatA = -1011,
  clblasInsufficientMemMatB = -1010,
  clblasInsufficientMemMatC = -1009,
  clblasInsufficientMemVecX = -1008,
  clblasInsufficientMemVecY = -1007
} clblasStatus;

/* The version of the interface: 2.12.0. */
clblasStatus clblasGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch);

/* Reads the environment. Optional: the first routine does it otherwise. Calls are not counted. */
clblasStatus clblasSetup(void);

/* Drops kernels, workspace and settings. It does not wait for queued work, which still completes. */
void clblasTeardown(void);

/* C = alpha op(A) op(B) + beta C. C is M x N. */
clblasStatus clblasSgemm(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                         size_t K, cl_float alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB,
                         size_t ldb, cl_float beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasDgemm(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                         size_t K, cl_double alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B,
                         size_t offB, size_t ldb, cl_double beta, cl_mem C, size_t offC, size_t ldc,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCgemm(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                         size_t K, FloatComplex alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B,
                         size_t offB, size_t ldb, FloatComplex beta, cl_mem C, size_t offC, size_t ldc,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZgemm(clblasOrder order, clblasTranspose transA, clblasTranspose transB, size_t M, size_t N,
                         size_t K, DoubleComplex alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B,
                         size_t offB, size_t ldb, DoubleComplex beta, cl_mem C, size_t offC, size_t ldc,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* C = alpha A B + beta C (left) or alpha B A + beta C (right). A is symmetric, and C is M x N. */
clblasStatus clblasSsymm(clblasOrder order, clblasSide side, clblasUplo uplo, size_t M, size_t N, cl_float alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                         cl_float beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasDsymm(clblasOrder order, clblasSide side, clblasUplo uplo, size_t M, size_t N, cl_double alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                         cl_double beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasCsymm(clblasOrder order, clblasSide side, clblasUplo uplo, size_t M, size_t N, FloatComplex alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                         FloatComplex beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasZsymm(clblasOrder order, clblasSide side, clblasUplo uplo, size_t M, size_t N, DoubleComplex alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                         DoubleComplex beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);

/* As symm, with a Hermitian A. */
clblasStatus clblasChemm(clblasOrder order, clblasSide side, clblasUplo uplo, size_t M, size_t N, FloatComplex alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                         FloatComplex beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasZhemm(clblasOrder order, clblasSide side, clblasUplo uplo, size_t M, size_t N, DoubleComplex alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                         DoubleComplex beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);

/* One triangle of C = alpha op(A) op(A)^T + beta C. op(A) is N x K. */
clblasStatus clblasSsyrk(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K, cl_float alpha,
                         const cl_mem A, size_t offA, size_t lda, cl_float beta, cl_mem C, size_t offC, size_t ldc,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDsyrk(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K, cl_double alpha,
                         const cl_mem A, size_t offA, size_t lda, cl_double beta, cl_mem C, size_t offC, size_t ldc,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCsyrk(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K,
                         FloatComplex alpha, const cl_mem A, size_t offA, size_t lda, FloatComplex beta, cl_mem C,
                         size_t offC, size_t ldc, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZsyrk(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K,
                         DoubleComplex alpha, const cl_mem A, size_t offA, size_t lda, DoubleComplex beta, cl_mem C,
                         size_t offC, size_t ldc, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* One triangle of C = alpha op(A) op(A)^H + beta C. */
clblasStatus clblasCherk(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K, cl_float alpha,
                         const cl_mem A, size_t offA, size_t lda, cl_float beta, cl_mem C, size_t offC, size_t ldc,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZherk(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K, cl_double alpha,
                         const cl_mem A, size_t offA, size_t lda, cl_double beta, cl_mem C, size_t offC, size_t ldc,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* One triangle of C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C. */
clblasStatus clblasSsyr2k(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K, cl_float alpha,
                          const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB, size_t ldb,
                          cl_float beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);
clblasStatus clblasDsyr2k(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K,
                          cl_double alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB,
                          size_t ldb, cl_double beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);
clblasStatus clblasCsyr2k(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K,
                          FloatComplex alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB,
                          size_t ldb, FloatComplex beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);
clblasStatus clblasZsyr2k(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K,
                          DoubleComplex alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB,
                          size_t ldb, DoubleComplex beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);

/* One triangle of C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C. */
clblasStatus clblasCher2k(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K,
                          FloatComplex alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB,
                          size_t ldb, cl_float beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);
clblasStatus clblasZher2k(clblasOrder order, clblasUplo uplo, clblasTranspose trans, size_t N, size_t K,
                          DoubleComplex alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem B, size_t offB,
                          size_t ldb, cl_double beta, cl_mem C, size_t offC, size_t ldc, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);

/* B = alpha op(A) B (left) or alpha B op(A) (right). A is triangular, and B is M x N. */
clblasStatus clblasStrmm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, cl_float alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDtrmm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, cl_double alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCtrmm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, FloatComplex alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZtrmm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, DoubleComplex alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* Solves op(A) X = alpha B (left) or X op(A) = alpha B (right). X replaces B. */
clblasStatus clblasStrsm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, cl_float alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDtrsm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, cl_double alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCtrsm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, FloatComplex alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZtrsm(clblasOrder order, clblasSide side, clblasUplo uplo, clblasTranspose transA, clblasDiag diag,
                         size_t M, size_t N, DoubleComplex alpha, const cl_mem A, size_t offA, size_t lda, cl_mem B,
                         size_t offB, size_t ldb, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

#ifdef __cplusplus
}
#endif

#endif
