/* CLBlast's C interface, served by kgenBLAS. clblast_routines.h lists the routines and their parameters. */
#ifndef CLBLAST_CLBLAST_C_H_
#define CLBLAST_CLBLAST_C_H_

#include "clblast_routines.h"

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CLBLAST_C_STATUS(name, value) CLBlast##name = value,
typedef enum CLBlastStatusCode_ { CLBLAST_STATUSES(CLBLAST_C_STATUS) } CLBlastStatusCode;

typedef enum CLBlastLayout_ { CLBlastLayoutRowMajor = 101, CLBlastLayoutColMajor } CLBlastLayout;
typedef enum CLBlastTranspose_ { CLBlastTransposeNo = 111, CLBlastTransposeYes, CLBlastTransposeConjugate } CLBlastTranspose;
typedef enum CLBlastTriangle_ { CLBlastTriangleUpper = 121, CLBlastTriangleLower } CLBlastTriangle;
typedef enum CLBlastDiagonal_ { CLBlastDiagonalNonUnit = 131, CLBlastDiagonalUnit } CLBlastDiagonal;
typedef enum CLBlastSide_ { CLBlastSideLeft = 141, CLBlastSideRight } CLBlastSide;
typedef enum CLBlastKernelMode_ { CLBlastKernelModeCrossCorrelation = 151, CLBlastKernelModeConvolution } CLBlastKernelMode;
typedef enum CLBlastPrecision_ {
  CLBlastPrecisionHalf = 16, CLBlastPrecisionSingle = 32, CLBlastPrecisionDouble = 64,
  CLBlastPrecisionComplexSingle = 3232, CLBlastPrecisionComplexDouble = 6464
} CLBlastPrecision;

#define CLBLAST_C_ENUM(name) CLBlast##name
#define CLBLAST_C_SCALAR_S float
#define CLBLAST_C_SCALAR_D double
#define CLBLAST_C_SCALAR_C cl_float2
#define CLBLAST_C_SCALAR_Z cl_double2
#define CLBLAST_C_SCALAR_H cl_half

/* Such as CLBlastSaxpy(n, alpha, x_buffer, x_offset, x_inc, y_buffer, y_offset, y_inc, queue, event). */
#define CLBLAST_C_FUNCTION(prefix, letter, name, PARAMETERS) \
  CLBlastStatusCode CLBlast##prefix##name(PARAMETERS(CLBLAST_DECLARE, CLBLAST_C_ENUM, CLBLAST_C_SCALAR_##letter) CLBLAST_QUEUE);
#define CLBLAST_C_ROUTINE(Name, name, PRECISIONS, LIST) CLBLAST_##PRECISIONS(CLBLAST_C_FUNCTION, name, CLBLAST_##LIST)
CLBLAST_ROUTINES(CLBLAST_C_ROUTINE)
CLBLAST_C_ROUTINE(Gemm, gemm, ALL, GEMM)
CLBlastStatusCode CLBlastCher2k(CLBLAST_HER2K(CLBLAST_DECLARE, CLBLAST_C_ENUM, cl_float2, float) CLBLAST_QUEUE);
CLBlastStatusCode CLBlastZher2k(CLBLAST_HER2K(CLBLAST_DECLARE, CLBLAST_C_ENUM, cl_double2, double) CLBLAST_QUEUE);

/* The library keeps its own workspace, so a temporary buffer is never used, and its size is a token. */
#define CLBLAST_C_TEMPORARY(prefix, letter, name) \
  CLBlastStatusCode CLBlast##prefix##name(CLBLAST_GEMM(CLBLAST_DECLARE, CLBLAST_C_ENUM, CLBLAST_C_SCALAR_##letter) \
                                          CLBLAST_QUEUE, cl_mem temp_buffer); \
  CLBlastStatusCode CLBlast##prefix##GemmTempBufferSize(CLBLAST_TEMP_SIZE(CLBLAST_DECLARE, CLBLAST_C_ENUM) \
                                                        size_t* temp_buffer_size);
CLBLAST_ALL(CLBLAST_C_TEMPORARY, gemmWithTempBuffer)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* Releases the kernels and workspace that are held in memory. */
CLBlastStatusCode CLBlastClearCache(void);
/* Builds common kernels into the disk cache. It takes minutes. */
CLBlastStatusCode CLBlastFillCache(cl_device_id device);
/* Succeeds, and changes nothing. */
CLBlastStatusCode CLBlastOverrideParameters(cl_device_id device, const char* kernel_name, CLBlastPrecision precision,
                                            size_t num_parameters, const char** parameters_names,
                                            const size_t* parameters_values);

#ifdef __cplusplus
}
#endif

#endif
