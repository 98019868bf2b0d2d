/* kgenBLAS: an independent implementation of the clBLAS 2.12 interface.
 *
 * Offsets and leading dimensions count elements. A routine enqueues its work after the events in the wait list, and
 * returns. Large level-3 calls are shared between queues on different devices.
 * If `events` is not NULL, each of its numCommandQueues slots gets an event that covers all the work, which the caller
 * releases. */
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

/* Level 1. With a negative increment, the offset is still that of the lowest address. A scratch buffer may be NULL. */

/* Exchanges x and y. */
clblasStatus clblasSswap(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDswap(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCswap(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZswap(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* x = alpha x. Does nothing if incx is negative. */
clblasStatus clblasSscal(size_t N, cl_float alpha, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasDscal(size_t N, cl_double alpha, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasCscal(size_t N, FloatComplex alpha, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasZscal(size_t N, DoubleComplex alpha, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);

/* The same with a real alpha. */
clblasStatus clblasCsscal(size_t N, cl_float alpha, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);
clblasStatus clblasZdscal(size_t N, cl_double alpha, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);

/* y = x. */
clblasStatus clblasScopy(size_t N, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDcopy(size_t N, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCcopy(size_t N, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZcopy(size_t N, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* y = alpha x + y. */
clblasStatus clblasSaxpy(size_t N, cl_float alpha, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDaxpy(size_t N, cl_double alpha, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCaxpy(size_t N, FloatComplex alpha, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZaxpy(size_t N, DoubleComplex alpha, const cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* The sum of x[i] y[i]; dotc conjugates x. */
clblasStatus clblasSdot(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                        const cl_mem Y, size_t offY, int incy, cl_mem scratch, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasDdot(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                        const cl_mem Y, size_t offY, int incy, cl_mem scratch, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasCdotu(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         const cl_mem Y, size_t offY, int incy, cl_mem scratch, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasZdotu(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         const cl_mem Y, size_t offY, int incy, cl_mem scratch, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasCdotc(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         const cl_mem Y, size_t offY, int incy, cl_mem scratch, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasZdotc(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         const cl_mem Y, size_t offY, int incy, cl_mem scratch, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);

/* The Euclidean norm, a real number; 0 if incx is negative. */
clblasStatus clblasSnrm2(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDnrm2(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasScnrm2(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDznrm2(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* The sum of |re| + |im|, a real number; 0 if incx is negative. */
clblasStatus clblasSasum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDasum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                         cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasScasum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDzasum(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* The first position, counted from 1, of the largest |re| + |im|, as a cl_uint; 0 if incx is negative. */
clblasStatus clblasiSamax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiDamax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiCamax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasiZamax(size_t N, cl_mem result, size_t offResult, const cl_mem X, size_t offX, int incx,
                          cl_mem scratch, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                          cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* Makes the Givens rotation that zeroes B. C is real. */
clblasStatus clblasSrotg(cl_mem A, size_t offA, cl_mem B, size_t offB, cl_mem C, size_t offC, cl_mem S, size_t offS,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDrotg(cl_mem A, size_t offA, cl_mem B, size_t offB, cl_mem C, size_t offC, cl_mem S, size_t offS,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCrotg(cl_mem A, size_t offA, cl_mem B, size_t offB, cl_mem C, size_t offC, cl_mem S, size_t offS,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZrotg(cl_mem A, size_t offA, cl_mem B, size_t offB, cl_mem C, size_t offC, cl_mem S, size_t offS,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* Makes a modified Givens rotation. param gets its flag, h11, h21, h12 and h22. */
clblasStatus clblasSrotmg(cl_mem D1, size_t offD1, cl_mem D2, size_t offD2, cl_mem X1, size_t offX1, const cl_mem Y1,
                          size_t offY1, cl_mem param, size_t offParam, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);
clblasStatus clblasDrotmg(cl_mem D1, size_t offD1, cl_mem D2, size_t offD2, cl_mem X1, size_t offX1, const cl_mem Y1,
                          size_t offY1, cl_mem param, size_t offParam, cl_uint numCommandQueues,
                          cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                          cl_event* events);

/* (x, y) = (c x + s y, c y - s x). */
clblasStatus clblasSrot(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy, cl_float c,
                        cl_float s, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDrot(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy, cl_double c,
                        cl_double s, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCsrot(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy, cl_float c,
                         cl_float s, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZdrot(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy, cl_double c,
                         cl_double s, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* Applies a modified Givens rotation. */
clblasStatus clblasSrotm(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy, const cl_mem param,
                         size_t offParam, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDrotm(size_t N, cl_mem X, size_t offX, int incx, cl_mem Y, size_t offY, int incy, const cl_mem param,
                         size_t offParam, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* Level 2. Banded and packed storage are those of CBLAS. */

/* y = alpha op(A) x + beta y. A is M x N. */
clblasStatus clblasSgemv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, cl_float alpha, const cl_mem A,
                         size_t offA, size_t lda, const cl_mem X, size_t offX, int incx, cl_float beta, cl_mem Y,
                         size_t offY, int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDgemv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, cl_double alpha, const cl_mem A,
                         size_t offA, size_t lda, const cl_mem X, size_t offX, int incx, cl_double beta, cl_mem Y,
                         size_t offY, int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCgemv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, FloatComplex alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem X, size_t offX, int incx,
                         FloatComplex beta, cl_mem Y, size_t offY, int incy, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasZgemv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, DoubleComplex alpha,
                         const cl_mem A, size_t offA, size_t lda, const cl_mem X, size_t offX, int incx,
                         DoubleComplex beta, cl_mem Y, size_t offY, int incy, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);

/* The same for a band of KL diagonals below the main one and KU above. */
clblasStatus clblasSgbmv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, size_t KL, size_t KU,
                         cl_float alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem X, size_t offX, int incx,
                         cl_float beta, cl_mem Y, size_t offY, int incy, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasDgbmv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, size_t KL, size_t KU,
                         cl_double alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem X, size_t offX,
                         int incx, cl_double beta, cl_mem Y, size_t offY, int incy, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasCgbmv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, size_t KL, size_t KU,
                         FloatComplex alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem X, size_t offX,
                         int incx, FloatComplex beta, cl_mem Y, size_t offY, int incy, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasZgbmv(clblasOrder order, clblasTranspose trans, size_t M, size_t N, size_t KL, size_t KU,
                         DoubleComplex alpha, const cl_mem A, size_t offA, size_t lda, const cl_mem X, size_t offX,
                         int incx, DoubleComplex beta, cl_mem Y, size_t offY, int incy, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);

/* y = alpha A x + beta y for a symmetric or Hermitian A. */
clblasStatus clblasSsymv(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem A, size_t offA,
                         size_t lda, const cl_mem X, size_t offX, int incx, cl_float beta, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDsymv(clblasOrder order, clblasUplo uplo, size_t N, cl_double alpha, const cl_mem A, size_t offA,
                         size_t lda, const cl_mem X, size_t offX, int incx, cl_double beta, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasChemv(clblasOrder order, clblasUplo uplo, size_t N, FloatComplex alpha, const cl_mem A, size_t offA,
                         size_t lda, const cl_mem X, size_t offX, int incx, FloatComplex beta, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZhemv(clblasOrder order, clblasUplo uplo, size_t N, DoubleComplex alpha, const cl_mem A, size_t offA,
                         size_t lda, const cl_mem X, size_t offX, int incx, DoubleComplex beta, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* The same, banded. */
clblasStatus clblasSsbmv(clblasOrder order, clblasUplo uplo, size_t N, size_t K, cl_float alpha, const cl_mem A,
                         size_t offA, size_t lda, const cl_mem X, size_t offX, int incx, cl_float beta, cl_mem Y,
                         size_t offY, int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDsbmv(clblasOrder order, clblasUplo uplo, size_t N, size_t K, cl_double alpha, const cl_mem A,
                         size_t offA, size_t lda, const cl_mem X, size_t offX, int incx, cl_double beta, cl_mem Y,
                         size_t offY, int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasChbmv(clblasOrder order, clblasUplo uplo, size_t N, size_t K, FloatComplex alpha, const cl_mem A,
                         size_t offA, size_t lda, const cl_mem X, size_t offX, int incx, FloatComplex beta, cl_mem Y,
                         size_t offY, int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZhbmv(clblasOrder order, clblasUplo uplo, size_t N, size_t K, DoubleComplex alpha, const cl_mem A,
                         size_t offA, size_t lda, const cl_mem X, size_t offX, int incx, DoubleComplex beta, cl_mem Y,
                         size_t offY, int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* The same, packed. */
clblasStatus clblasSspmv(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem AP, size_t offAP,
                         const cl_mem X, size_t offX, int incx, cl_float beta, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDspmv(clblasOrder order, clblasUplo uplo, size_t N, cl_double alpha, const cl_mem AP, size_t offAP,
                         const cl_mem X, size_t offX, int incx, cl_double beta, cl_mem Y, size_t offY, int incy,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasChpmv(clblasOrder order, clblasUplo uplo, size_t N, FloatComplex alpha, const cl_mem AP,
                         size_t offAP, const cl_mem X, size_t offX, int incx, FloatComplex beta, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZhpmv(clblasOrder order, clblasUplo uplo, size_t N, DoubleComplex alpha, const cl_mem AP,
                         size_t offAP, const cl_mem X, size_t offX, int incx, DoubleComplex beta, cl_mem Y, size_t offY,
                         int incy, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                         cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* x = op(A) x for a triangular A. */
clblasStatus clblasStrmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDtrmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCtrmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZtrmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* The same, banded. */
clblasStatus clblasStbmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDtbmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCtbmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZtbmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* The same, packed. */
clblasStatus clblasStpmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDtpmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCtpmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZtpmv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_mem scratch,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* Solves op(A) x = b for a triangular A. x replaces b. */
clblasStatus clblasStrsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDtrsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCtrsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZtrsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* The same, banded. */
clblasStatus clblasStbsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDtbsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCtbsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZtbsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N, size_t K,
                         const cl_mem A, size_t offA, size_t lda, cl_mem X, size_t offX, int incx,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* The same, packed. */
clblasStatus clblasStpsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasDtpsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasCtpsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);
clblasStatus clblasZtpsv(clblasOrder order, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, size_t N,
                         const cl_mem AP, size_t offAP, cl_mem X, size_t offX, int incx, cl_uint numCommandQueues,
                         cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                         cl_event* events);

/* A += alpha x y^T; gerc conjugates y. */
clblasStatus clblasSger(clblasOrder order, size_t M, size_t N, cl_float alpha, const cl_mem X, size_t offX, int incx,
                        const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                        cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                        const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDger(clblasOrder order, size_t M, size_t N, cl_double alpha, const cl_mem X, size_t offX, int incx,
                        const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                        cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                        const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCgeru(clblasOrder order, size_t M, size_t N, FloatComplex alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZgeru(clblasOrder order, size_t M, size_t N, DoubleComplex alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCgerc(clblasOrder order, size_t M, size_t N, FloatComplex alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZgerc(clblasOrder order, size_t M, size_t N, DoubleComplex alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* One triangle of A += alpha x x^H. */
clblasStatus clblasSsyr(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem A, size_t offA, size_t lda, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasDsyr(clblasOrder order, clblasUplo uplo, size_t N, cl_double alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem A, size_t offA, size_t lda, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasCher(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem A, size_t offA, size_t lda, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);
clblasStatus clblasZher(clblasOrder order, clblasUplo uplo, size_t N, cl_double alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem A, size_t offA, size_t lda, cl_uint numCommandQueues,
                        cl_command_queue* commandQueues, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                        cl_event* events);

/* The same, packed. */
clblasStatus clblasSspr(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem AP, size_t offAP, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDspr(clblasOrder order, clblasUplo uplo, size_t N, cl_double alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem AP, size_t offAP, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasChpr(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem AP, size_t offAP, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZhpr(clblasOrder order, clblasUplo uplo, size_t N, cl_double alpha, const cl_mem X, size_t offX,
                        int incx, cl_mem AP, size_t offAP, cl_uint numCommandQueues, cl_command_queue* commandQueues,
                        cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* events);

/* One triangle of A += alpha x y^H + conj(alpha) y x^H. */
clblasStatus clblasSsyr2(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDsyr2(clblasOrder order, clblasUplo uplo, size_t N, cl_double alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasCher2(clblasOrder order, clblasUplo uplo, size_t N, FloatComplex alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZher2(clblasOrder order, clblasUplo uplo, size_t N, DoubleComplex alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem A, size_t offA, size_t lda,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* The same, packed. */
clblasStatus clblasSspr2(clblasOrder order, clblasUplo uplo, size_t N, cl_float alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem AP, size_t offAP,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasDspr2(clblasOrder order, clblasUplo uplo, size_t N, cl_double alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem AP, size_t offAP,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasChpr2(clblasOrder order, clblasUplo uplo, size_t N, FloatComplex alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem AP, size_t offAP,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);
clblasStatus clblasZhpr2(clblasOrder order, clblasUplo uplo, size_t N, DoubleComplex alpha, const cl_mem X, size_t offX,
                         int incx, const cl_mem Y, size_t offY, int incy, cl_mem AP, size_t offAP,
                         cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                         const cl_event* eventWaitList, cl_event* events);

/* Level 3. */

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

/* Utilities. elemSize and fullSize count bytes. x and nx are rows, and y and ny columns, in either order.
 * An Async form enqueues and returns, and `event` may be NULL; the others return when the work is complete. */

/* The leading dimension and size of a matrix with `padding` elements after each line. Either pointer may be NULL. */
clblasStatus clblasMatrixSizeInfo(clblasOrder order, size_t rows, size_t cols, size_t elemSize, size_t padding,
                                  size_t* ld, size_t* fullSize);

/* Each returns a new read-write buffer, or NULL. */
cl_mem clblasCreateMatrix(cl_context context, clblasOrder order, size_t rows, size_t cols, size_t elemSize,
                          size_t padding, size_t* ld, size_t* fullSize, cl_int* err);
cl_mem clblasCreateMatrixWithLd(cl_context context, clblasOrder order, size_t rows, size_t cols, size_t elemSize,
                                size_t ld, size_t* fullSize, cl_int* err);
cl_mem clblasCreateMatrixFromHost(cl_context context, clblasOrder order, size_t rows, size_t cols, size_t elemSize,
                                  size_t ld, void* host, size_t offHost, size_t ldHost, cl_command_queue queue,
                                  cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_int* err);

/* From the host to a buffer. */
clblasStatus clblasWriteVector(size_t n, size_t elemSize, const void* A, size_t offA, cl_mem B, size_t offB,
                               cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasWriteVectorAsync(size_t n, size_t elemSize, const void* A, size_t offA, cl_mem B, size_t offB,
                                    cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                                    cl_event* event);
clblasStatus clblasWriteMatrix(clblasOrder order, size_t rows, size_t cols, size_t elemSize, const void* A, size_t offA,
                               size_t ldA, cl_mem B, size_t offB, size_t ldB, cl_command_queue queue,
                               cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasWriteMatrixAsync(clblasOrder order, size_t rows, size_t cols, size_t elemSize, const void* A,
                                    size_t offA, size_t ldA, cl_mem B, size_t offB, size_t ldB, cl_command_queue queue,
                                    cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* event);
clblasStatus clblasWriteSubMatrix(clblasOrder order, size_t elemSize, const void* A, size_t offA, size_t ldA,
                                  size_t rowsA, size_t colsA, size_t xA, size_t yA, cl_mem B, size_t offB, size_t ldB,
                                  size_t rowsB, size_t colsB, size_t xB, size_t yB, size_t nx, size_t ny,
                                  cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasWriteSubMatrixAsync(clblasOrder order, size_t elemSize, const void* A, size_t offA, size_t ldA,
                                       size_t rowsA, size_t colsA, size_t xA, size_t yA, cl_mem B, size_t offB,
                                       size_t ldB, size_t rowsB, size_t colsB, size_t xB, size_t yB, size_t nx,
                                       size_t ny, cl_command_queue queue, cl_uint numEventsInWaitList,
                                       const cl_event* eventWaitList, cl_event* event);

/* From a buffer to the host. */
clblasStatus clblasReadVector(size_t n, size_t elemSize, const cl_mem A, size_t offA, void* B, size_t offB,
                              cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasReadVectorAsync(size_t n, size_t elemSize, const cl_mem A, size_t offA, void* B, size_t offB,
                                   cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                                   cl_event* event);
clblasStatus clblasReadMatrix(clblasOrder order, size_t rows, size_t cols, size_t elemSize, const cl_mem A, size_t offA,
                              size_t ldA, void* B, size_t offB, size_t ldB, cl_command_queue queue,
                              cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasReadMatrixAsync(clblasOrder order, size_t rows, size_t cols, size_t elemSize, const cl_mem A,
                                   size_t offA, size_t ldA, void* B, size_t offB, size_t ldB, cl_command_queue queue,
                                   cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* event);
clblasStatus clblasReadSubMatrix(clblasOrder order, size_t elemSize, const cl_mem A, size_t offA, size_t ldA,
                                 size_t rowsA, size_t colsA, size_t xA, size_t yA, void* B, size_t offB, size_t ldB,
                                 size_t rowsB, size_t colsB, size_t xB, size_t yB, size_t nx, size_t ny,
                                 cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasReadSubMatrixAsync(clblasOrder order, size_t elemSize, const cl_mem A, size_t offA, size_t ldA,
                                      size_t rowsA, size_t colsA, size_t xA, size_t yA, void* B, size_t offB,
                                      size_t ldB, size_t rowsB, size_t colsB, size_t xB, size_t yB, size_t nx,
                                      size_t ny, cl_command_queue queue, cl_uint numEventsInWaitList,
                                      const cl_event* eventWaitList, cl_event* event);

/* From buffer to buffer. */
clblasStatus clblasCopyVector(size_t n, size_t elemSize, const cl_mem A, size_t offA, cl_mem B, size_t offB,
                              cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasCopyVectorAsync(size_t n, size_t elemSize, const cl_mem A, size_t offA, cl_mem B, size_t offB,
                                   cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                                   cl_event* event);
clblasStatus clblasCopyMatrix(clblasOrder order, size_t rows, size_t cols, size_t elemSize, const cl_mem A, size_t offA,
                              size_t ldA, cl_mem B, size_t offB, size_t ldB, cl_command_queue queue,
                              cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasCopyMatrixAsync(clblasOrder order, size_t rows, size_t cols, size_t elemSize, const cl_mem A,
                                   size_t offA, size_t ldA, cl_mem B, size_t offB, size_t ldB, cl_command_queue queue,
                                   cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* event);
clblasStatus clblasCopySubMatrix(clblasOrder order, size_t elemSize, const cl_mem A, size_t offA, size_t ldA,
                                 size_t rowsA, size_t colsA, size_t xA, size_t yA, cl_mem B, size_t offB, size_t ldB,
                                 size_t rowsB, size_t colsB, size_t xB, size_t yB, size_t nx, size_t ny,
                                 cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasCopySubMatrixAsync(clblasOrder order, size_t elemSize, const cl_mem A, size_t offA, size_t ldA,
                                      size_t rowsA, size_t colsA, size_t xA, size_t yA, cl_mem B, size_t offB,
                                      size_t ldB, size_t rowsB, size_t colsB, size_t xB, size_t yB, size_t nx,
                                      size_t ny, cl_command_queue queue, cl_uint numEventsInWaitList,
                                      const cl_event* eventWaitList, cl_event* event);

/* Sets each element to the pattern, which is one element of 1, 2, 4, 8 or 16 bytes and is read during the call. */
clblasStatus clblasFillVector(size_t n, size_t elemSize, cl_mem A, size_t offA, const void* pattern,
                              cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasFillVectorAsync(size_t n, size_t elemSize, cl_mem A, size_t offA, const void* pattern,
                                   cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList,
                                   cl_event* event);
clblasStatus clblasFillMatrix(clblasOrder order, size_t elemSize, cl_mem A, size_t offA, size_t ldA, size_t rows,
                              size_t cols, const void* pattern, cl_command_queue queue, cl_uint numEventsInWaitList,
                              const cl_event* eventWaitList);
clblasStatus clblasFillMatrixAsync(clblasOrder order, size_t elemSize, cl_mem A, size_t offA, size_t ldA, size_t rows,
                                   size_t cols, const void* pattern, cl_command_queue queue,
                                   cl_uint numEventsInWaitList, const cl_event* eventWaitList, cl_event* event);
clblasStatus clblasFillSubMatrix(clblasOrder order, size_t elemSize, cl_mem A, size_t offA, size_t ldA, size_t rows,
                                 size_t cols, size_t x, size_t y, size_t nx, size_t ny, const void* pattern,
                                 cl_command_queue queue, cl_uint numEventsInWaitList, const cl_event* eventWaitList);
clblasStatus clblasFillSubMatrixAsync(clblasOrder order, size_t elemSize, cl_mem A, size_t offA, size_t ldA,
                                      size_t rows, size_t cols, int x, int y, size_t nx, size_t ny, const void* pattern,
                                      cl_command_queue queue, cl_uint numEventsInWaitList,
                                      const cl_event* eventWaitList, cl_event* event);

#ifdef __cplusplus
}
#endif

#endif
