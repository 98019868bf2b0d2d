/* CLBlast's interface as tables, from which clblast_c.h, clblast.h and the library itself are made. Include one of
 * those two. Names, values and the order of parameters are those of CLBlast 1.7. */
#ifndef KGENBLAS_CLBLAST_ROUTINES_H_
#define KGENBLAS_CLBLAST_ROUTINES_H_

/* CLBlast 1.7 takes OpenCL 1.2 here, and earlier releases the latest. This serves programs for either. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#endif
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/opencl.h>
#endif
#include <stddef.h>

#define CLBLAST_VERSION_MAJOR 1
#define CLBLAST_VERSION_MINOR 7
#define CLBLAST_VERSION_PATCH 0

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CLBLAST_STATUSES(_) \
  _(Success, 0) _(OpenCLCompilerNotAvailable, -3) _(TempBufferAllocFailure, -4) _(OpenCLOutOfResources, -5) \
  _(OpenCLOutOfHostMemory, -6) _(OpenCLBuildProgramFailure, -11) _(InvalidValue, -30) _(InvalidCommandQueue, -36) \
  _(InvalidMemObject, -38) _(InvalidBinary, -42) _(InvalidBuildOptions, -43) _(InvalidProgram, -44) \
  _(InvalidProgramExecutable, -45) _(InvalidKernelName, -46) _(InvalidKernelDefinition, -47) _(InvalidKernel, -48) \
  _(InvalidArgIndex, -49) _(InvalidArgValue, -50) _(InvalidArgSize, -51) _(InvalidKernelArgs, -52) \
  _(InvalidLocalNumDimensions, -53) _(InvalidLocalThreadsTotal, -54) _(InvalidLocalThreadsDim, -55) \
  _(InvalidGlobalOffset, -56) _(InvalidEventWaitList, -57) _(InvalidEvent, -58) _(InvalidOperation, -59) \
  _(InvalidBufferSize, -61) _(InvalidGlobalWorkSize, -63) _(NotImplemented, -1024) _(InvalidMatrixA, -1022) \
  _(InvalidMatrixB, -1021) _(InvalidMatrixC, -1020) _(InvalidVectorX, -1019) _(InvalidVectorY, -1018) \
  _(InvalidDimension, -1017) _(InvalidLeadDimA, -1016) _(InvalidLeadDimB, -1015) _(InvalidLeadDimC, -1014) \
  _(InvalidIncrementX, -1013) _(InvalidIncrementY, -1012) _(InsufficientMemoryA, -1011) \
  _(InsufficientMemoryB, -1010) _(InsufficientMemoryC, -1009) _(InsufficientMemoryX, -1008) \
  _(InsufficientMemoryY, -1007) _(InsufficientMemoryTemp, -2050) _(InvalidBatchCount, -2049) \
  _(InvalidOverrideKernel, -2048) _(MissingOverrideParameter, -2047) _(InvalidLocalMemUsage, -2046) \
  _(NoHalfPrecision, -2045) _(NoDoublePrecision, -2044) _(InvalidVectorScalar, -2043) \
  _(InsufficientMemoryScalar, -2042) _(DatabaseError, -2041) _(UnknownError, -2040) _(UnexpectedError, -2039) \
  _(InvalidVectorZ, -2038) _(InvalidIncrementZ, -2037) _(InsufficientMemoryZ, -2036)

/* Each routine's name in C++ and in C, its precisions, and its parameters before the queue and the event.
 * GEMM and HER2K are templates of another form in C++, so each header adds those itself. */
#define CLBLAST_ROUTINES(_) \
  _(Rotg, rotg, SD, ROTG)           _(Rotmg, rotmg, SD, ROTMG)        _(Rot, rot, SD, ROT) \
  _(Rotm, rotm, SD, ROTM)           _(Swap, swap, ALL, COPY)          _(Scal, scal, ALL, SCAL) \
  _(Copy, copy, ALL, COPY)          _(Axpy, axpy, ALL, AXPY)          _(Dot, dot, SDH, DOT) \
  _(Dotu, dotu, CZ, DOT)            _(Dotc, dotc, CZ, DOT)            _(Nrm2, nrm2, SUMS, REDUCE) \
  _(Asum, asum, SUMS, REDUCE)       _(Sum, sum, SUMS, REDUCE)         _(Amax, amax, SEARCHES, REDUCE) \
  _(Amin, amin, SEARCHES, REDUCE)   _(Max, max, SEARCHES, REDUCE)     _(Min, min, SEARCHES, REDUCE) \
  _(Gemv, gemv, ALL, GEMV)          _(Gbmv, gbmv, ALL, GBMV)          _(Hemv, hemv, CZ, SYMV) \
  _(Hbmv, hbmv, CZ, SBMV)           _(Hpmv, hpmv, CZ, SPMV)           _(Symv, symv, SDH, SYMV) \
  _(Sbmv, sbmv, SDH, SBMV)          _(Spmv, spmv, SDH, SPMV)          _(Trmv, trmv, ALL, TRMV) \
  _(Tbmv, tbmv, ALL, TBMV)          _(Tpmv, tpmv, ALL, TPMV)          _(Trsv, trsv, SDCZ, TRMV) \
  _(Tbsv, tbsv, SDCZ, TBMV)         _(Tpsv, tpsv, SDCZ, TPMV)         _(Ger, ger, SDH, GER) \
  _(Geru, geru, CZ, GER)            _(Gerc, gerc, CZ, GER)            _(Her, her, CZ_REAL, SYR) \
  _(Hpr, hpr, CZ_REAL, SPR)         _(Her2, her2, CZ, SYR2)           _(Hpr2, hpr2, CZ, SPR2) \
  _(Syr, syr, SDH, SYR)             _(Spr, spr, SDH, SPR)             _(Syr2, syr2, SDH, SYR2) \
  _(Spr2, spr2, SDH, SPR2)          _(Symm, symm, ALL, SYMM)          _(Hemm, hemm, CZ, SYMM) \
  _(Syrk, syrk, ALL, SYRK)          _(Herk, herk, CZ_REAL, SYRK)      _(Syr2k, syr2k, ALL, SYR2K) \
  _(Trmm, trmm, ALL, TRMM)          _(Trsm, trsm, SDCZ, TRMM)         _(Had, had, ALL, HAD) \
  _(Omatcopy, omatcopy, ALL, OMATCOPY) _(Im2col, im2col, ALL, IM2COL) _(Col2im, col2im, ALL, COL2IM) \
  _(Convgemm, convgemm, SDH, CONVGEMM) _(AxpyBatched, axpyBatched, ALL, AXPY_LISTED) \
  _(GemmBatched, gemmBatched, ALL, GEMM_LISTED) _(GemmStridedBatched, gemmStridedBatched, ALL, GEMM_STRIDED)

/* Each precision's prefix in C, and the letter of its scalars. */
#define CLBLAST_SD(_, ...) _(S, S, __VA_ARGS__) _(D, D, __VA_ARGS__)
#define CLBLAST_CZ(_, ...) _(C, C, __VA_ARGS__) _(Z, Z, __VA_ARGS__)
#define CLBLAST_CZ_REAL(_, ...) _(C, S, __VA_ARGS__) _(Z, D, __VA_ARGS__)
#define CLBLAST_SDH(_, ...) CLBLAST_SD(_, __VA_ARGS__) _(H, H, __VA_ARGS__)
#define CLBLAST_SDCZ(_, ...) CLBLAST_SD(_, __VA_ARGS__) CLBLAST_CZ(_, __VA_ARGS__)
#define CLBLAST_ALL(_, ...) CLBLAST_SDH(_, __VA_ARGS__) CLBLAST_CZ(_, __VA_ARGS__)
#define CLBLAST_SUMS(_, ...) CLBLAST_SDH(_, __VA_ARGS__) _(Sc, C, __VA_ARGS__) _(Dz, Z, __VA_ARGS__)
#define CLBLAST_SEARCHES(_, ...) \
  _(iS, S, __VA_ARGS__) _(iD, D, __VA_ARGS__) _(iC, C, __VA_ARGS__) _(iZ, Z, __VA_ARGS__) _(iH, H, __VA_ARGS__)

/* Parameter lists. `_` takes a type and a name, E names an enum, T is a scalar, and U is HER2K's real beta. */
#define CLBLAST_DECLARE(type, name) type name,
#define CLBLAST_QUEUE cl_command_queue* queue, cl_event* event
#define CLBLAST_AT(_, v) _(cl_mem, v##_buffer) _(size_t, v##_offset)
#define CLBLAST_VECTOR(_, v) CLBLAST_AT(_, v) _(size_t, v##_inc)
#define CLBLAST_MATRIX(_, v) CLBLAST_AT(_, v) _(size_t, v##_ld)
#define CLBLAST_STRIDED(_, v) CLBLAST_MATRIX(_, v) _(size_t, v##_stride)
#define CLBLAST_LISTED(_, v, step) _(cl_mem, v##_buffer) _(const size_t*, v##_offsets) _(size_t, v##step)
#define CLBLAST_X_Y(_) CLBLAST_VECTOR(_, x) CLBLAST_VECTOR(_, y)
#define CLBLAST_M_N(_) _(size_t, m) _(size_t, n)
#define CLBLAST_LAID(_, E) _(E(Layout), layout) _(E(Transpose), a_transpose)
#define CLBLAST_SQUARE(_, E) _(E(Layout), layout) _(E(Triangle), triangle)
#define CLBLAST_TRIANGLE(_, E) _(E(Triangle), triangle) _(E(Transpose), a_transpose) _(E(Diagonal), diagonal)
#define CLBLAST_TIMES_X(_, T, FORM) \
  _(T, alpha) CLBLAST_##FORM(_, a) CLBLAST_VECTOR(_, x) _(T, beta) CLBLAST_VECTOR(_, y)
#define CLBLAST_TIMES_B(_, T, U, FORM) \
  _(T, alpha) CLBLAST_##FORM(_, a) CLBLAST_##FORM(_, b) _(U, beta) CLBLAST_##FORM(_, c)
#define CLBLAST_PRODUCT(_, E) CLBLAST_LAID(_, E) _(E(Transpose), b_transpose) CLBLAST_M_N(_) _(size_t, k)
#define CLBLAST_RANK_K(_, E) CLBLAST_SQUARE(_, E) _(E(Transpose), a_transpose) _(size_t, n) _(size_t, k)
#define CLBLAST_IMAGE(_, E) \
  _(E(KernelMode), kernel_mode) _(size_t, channels) _(size_t, height) _(size_t, width) \
  _(size_t, kernel_h) _(size_t, kernel_w) _(size_t, pad_h) _(size_t, pad_w) \
  _(size_t, stride_h) _(size_t, stride_w) _(size_t, dilation_h) _(size_t, dilation_w)

#define CLBLAST_ROTG(_, E, T) CLBLAST_AT(_, sa) CLBLAST_AT(_, sb) CLBLAST_AT(_, sc) CLBLAST_AT(_, ss)
#define CLBLAST_ROTMG(_, E, T) \
  CLBLAST_AT(_, sd1) CLBLAST_AT(_, sd2) CLBLAST_AT(_, sx1) CLBLAST_AT(_, sy1) CLBLAST_AT(_, sparam)
#define CLBLAST_ROT(_, E, T) _(size_t, n) CLBLAST_X_Y(_) _(T, cosine) _(T, sine)
#define CLBLAST_ROTM(_, E, T) _(size_t, n) CLBLAST_X_Y(_) CLBLAST_AT(_, sparam)
#define CLBLAST_COPY(_, E, T) _(size_t, n) CLBLAST_X_Y(_)
#define CLBLAST_SCAL(_, E, T) _(size_t, n) _(T, alpha) CLBLAST_VECTOR(_, x)
#define CLBLAST_AXPY(_, E, T) _(size_t, n) _(T, alpha) CLBLAST_X_Y(_)
#define CLBLAST_HAD(_, E, T) CLBLAST_AXPY(_, E, T) _(T, beta) CLBLAST_VECTOR(_, z)
#define CLBLAST_REDUCE(_, E, T) _(size_t, n) CLBLAST_AT(_, result) CLBLAST_VECTOR(_, x)
#define CLBLAST_DOT(_, E, T) CLBLAST_REDUCE(_, E, T) CLBLAST_VECTOR(_, y)
#define CLBLAST_GEMV(_, E, T) CLBLAST_LAID(_, E) CLBLAST_M_N(_) CLBLAST_TIMES_X(_, T, MATRIX)
#define CLBLAST_GBMV(_, E, T) \
  CLBLAST_LAID(_, E) CLBLAST_M_N(_) _(size_t, kl) _(size_t, ku) CLBLAST_TIMES_X(_, T, MATRIX)
#define CLBLAST_SYMV(_, E, T) CLBLAST_SQUARE(_, E) _(size_t, n) CLBLAST_TIMES_X(_, T, MATRIX)
#define CLBLAST_SBMV(_, E, T) CLBLAST_SQUARE(_, E) _(size_t, n) _(size_t, k) CLBLAST_TIMES_X(_, T, MATRIX)
#define CLBLAST_SPMV(_, E, T) CLBLAST_SQUARE(_, E) _(size_t, n) CLBLAST_TIMES_X(_, T, AT)
#define CLBLAST_TRMV(_, E, T) \
  _(E(Layout), layout) CLBLAST_TRIANGLE(_, E) _(size_t, n) CLBLAST_MATRIX(_, a) CLBLAST_VECTOR(_, x)
#define CLBLAST_TBMV(_, E, T) \
  _(E(Layout), layout) CLBLAST_TRIANGLE(_, E) _(size_t, n) _(size_t, k) CLBLAST_MATRIX(_, a) CLBLAST_VECTOR(_, x)
#define CLBLAST_TPMV(_, E, T) \
  _(E(Layout), layout) CLBLAST_TRIANGLE(_, E) _(size_t, n) CLBLAST_AT(_, a) CLBLAST_VECTOR(_, x)
#define CLBLAST_GER(_, E, T) _(E(Layout), layout) CLBLAST_M_N(_) _(T, alpha) CLBLAST_X_Y(_) CLBLAST_MATRIX(_, a)
#define CLBLAST_SYR(_, E, T) CLBLAST_SQUARE(_, E) CLBLAST_SCAL(_, E, T) CLBLAST_MATRIX(_, a)
#define CLBLAST_SPR(_, E, T) CLBLAST_SQUARE(_, E) CLBLAST_SCAL(_, E, T) CLBLAST_AT(_, a)
#define CLBLAST_SYR2(_, E, T) CLBLAST_SQUARE(_, E) CLBLAST_AXPY(_, E, T) CLBLAST_MATRIX(_, a)
#define CLBLAST_SPR2(_, E, T) CLBLAST_SQUARE(_, E) CLBLAST_AXPY(_, E, T) CLBLAST_AT(_, a)
#define CLBLAST_GEMM(_, E, T) CLBLAST_PRODUCT(_, E) CLBLAST_TIMES_B(_, T, T, MATRIX)
#define CLBLAST_SYMM(_, E, T) \
  _(E(Layout), layout) _(E(Side), side) _(E(Triangle), triangle) CLBLAST_M_N(_) CLBLAST_TIMES_B(_, T, T, MATRIX)
#define CLBLAST_SYRK(_, E, T) CLBLAST_RANK_K(_, E) _(T, alpha) CLBLAST_MATRIX(_, a) _(T, beta) CLBLAST_MATRIX(_, c)
#define CLBLAST_HER2K(_, E, T, U) CLBLAST_RANK_K(_, E) CLBLAST_TIMES_B(_, T, U, MATRIX)
#define CLBLAST_SYR2K(_, E, T) CLBLAST_HER2K(_, E, T, T)
#define CLBLAST_TRMM(_, E, T) \
  _(E(Layout), layout) _(E(Side), side) CLBLAST_TRIANGLE(_, E) CLBLAST_M_N(_) \
  _(T, alpha) CLBLAST_MATRIX(_, a) CLBLAST_MATRIX(_, b)
#define CLBLAST_OMATCOPY(_, E, T) CLBLAST_LAID(_, E) CLBLAST_M_N(_) _(T, alpha) CLBLAST_MATRIX(_, a) CLBLAST_MATRIX(_, b)
#define CLBLAST_IM2COL(_, E, T) CLBLAST_IMAGE(_, E) CLBLAST_AT(_, im) CLBLAST_AT(_, col)
#define CLBLAST_COL2IM(_, E, T) CLBLAST_IMAGE(_, E) CLBLAST_AT(_, col) CLBLAST_AT(_, im)
#define CLBLAST_CONVGEMM(_, E, T) \
  CLBLAST_IMAGE(_, E) _(size_t, num_kernels) _(size_t, batch_count) \
  CLBLAST_AT(_, im) CLBLAST_AT(_, kernel) CLBLAST_AT(_, result)
#define CLBLAST_AXPY_LISTED(_, E, T) \
  _(size_t, n) _(const T*, alphas) CLBLAST_LISTED(_, x, _inc) CLBLAST_LISTED(_, y, _inc) _(size_t, batch_count)
#define CLBLAST_GEMM_LISTED(_, E, T) \
  CLBLAST_PRODUCT(_, E) _(const T*, alphas) CLBLAST_LISTED(_, a, _ld) CLBLAST_LISTED(_, b, _ld) \
  _(const T*, betas) CLBLAST_LISTED(_, c, _ld) _(size_t, batch_count)
#define CLBLAST_GEMM_STRIDED(_, E, T) CLBLAST_PRODUCT(_, E) CLBLAST_TIMES_B(_, T, T, STRIDED) _(size_t, batch_count)
#define CLBLAST_TEMP_SIZE(_, E) \
  CLBLAST_PRODUCT(_, E) _(size_t, a_offset) _(size_t, a_ld) _(size_t, b_offset) _(size_t, b_ld) \
  _(size_t, c_offset) _(size_t, c_ld) _(cl_command_queue*, queue)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
