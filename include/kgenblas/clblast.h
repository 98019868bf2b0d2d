// CLBlast's C++ interface, served by kgenBLAS. clblast_routines.h lists the routines and their parameters.
// T is float, double, a std::complex of those, or cl_half.
#ifndef CLBLAST_CLBLAST_H_
#define CLBLAST_CLBLAST_H_

#include <cstdlib>
#include <string>
#include <unordered_map>

#include "clblast_routines.h"

namespace clblast {

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLBLAST_STATUS(name, value) k##name = value,
enum class StatusCode { CLBLAST_STATUSES(CLBLAST_STATUS) };

enum class Layout { kRowMajor = 101, kColMajor };
enum class Transpose { kNo = 111, kYes, kConjugate };
enum class Triangle { kUpper = 121, kLower };
enum class Diagonal { kNonUnit = 131, kUnit };
enum class Side { kLeft = 141, kRight };
enum class KernelMode { kCrossCorrelation = 151, kConvolution };
enum class Precision { kHalf = 16, kSingle = 32, kDouble = 64, kComplexSingle = 3232, kComplexDouble = 6464, kAny = -1 };

// Such as Axpy<T>(n, alpha, x_buffer, x_offset, x_inc, y_buffer, y_offset, y_inc, queue, event = nullptr).
// For Her, Hpr and Herk, T is the real type.
#define CLBLAST_ENUM(name) name
#define CLBLAST_TEMPLATE(Name, name, PRECISIONS, LIST) \
  template <typename T> \
  StatusCode Name(CLBLAST_##LIST(CLBLAST_DECLARE, CLBLAST_ENUM, T) CLBLAST_QUEUE = nullptr);
CLBLAST_ROUTINES(CLBLAST_TEMPLATE)

template <typename T, typename U>
StatusCode Her2k(CLBLAST_HER2K(CLBLAST_DECLARE, CLBLAST_ENUM, T, U) CLBLAST_QUEUE = nullptr);

// The library keeps its own workspace, so a temporary buffer is never used, and its size is a token.
template <typename T>
StatusCode Gemm(CLBLAST_GEMM(CLBLAST_DECLARE, CLBLAST_ENUM, T) CLBLAST_QUEUE = nullptr, cl_mem temp_buffer = nullptr);
template <typename T>
StatusCode GemmTempBufferSize(CLBLAST_TEMP_SIZE(CLBLAST_DECLARE, CLBLAST_ENUM) size_t& temp_buffer_size);

// There is nothing to tune. These succeed, and change nothing.
#define CLBLAST_TUNERS(_) \
  _(TuneXaxpy, size_t) _(TuneXdot, size_t) _(TuneXgemv, size_t, size_t) _(TuneXger, size_t, size_t) \
  _(TuneCopy, size_t, size_t) _(TunePad, size_t, size_t) _(TuneTranspose, size_t, size_t) \
  _(TunePadtranspose, size_t, size_t) _(TuneXgemm, size_t, size_t, size_t) \
  _(TuneXgemmDirect, size_t, size_t, size_t) _(TuneInvert, size_t, size_t, size_t)
#define CLBLAST_TUNER(Name, ...) \
  template <typename T> \
  StatusCode Name(cl_command_queue* queue, __VA_ARGS__, double fraction, std::unordered_map<std::string, size_t>& parameters);
CLBLAST_TUNERS(CLBLAST_TUNER)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
StatusCode RetrieveParameters(cl_device_id device, const std::string& kernel_name, Precision precision,
                              std::unordered_map<std::string, size_t>& parameters);
StatusCode OverrideParameters(cl_device_id device, const std::string& kernel_name, Precision precision,
                              const std::unordered_map<std::string, size_t>& parameters);

// Releases the kernels and workspace that are held in memory.
StatusCode ClearCache();
// Builds common kernels into the disk cache. It takes minutes.
StatusCode FillCache(cl_device_id device);

}  // namespace clblast

#endif
