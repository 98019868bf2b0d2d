// The functions of both of CLBlast's interfaces, from the tables of clblast_routines.h.

#include <clBLAS-ext.h>
#include <clblast.h>

#include <complex>

#include "clblast/forward.hpp"

namespace {

using kgen::Type;
using Parameters = std::unordered_map<std::string, size_t>;

using ScalarS = float;
using ScalarD = double;
using ScalarC = std::complex<float>;
using ScalarZ = std::complex<double>;
using ScalarH = cl_half;

template <class T>
constexpr Type typeOf = std::is_same_v<T, ScalarS>   ? Type::f32
                        : std::is_same_v<T, ScalarD> ? Type::f64
                        : std::is_same_v<T, ScalarC> ? Type::c32
                        : std::is_same_v<T, ScalarZ> ? Type::c64
                                                     : Type::f16;

/// Not 0, so that a program can make a buffer of this size.
constexpr size_t tokenBytes = 16;

}  // namespace

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define PASS(type, name) kgen::clblastValue(name),
#define UNNAMED(type, name) type,
#define FORWARD(name, T, ...) kgen::forwardClblast(#name, typeOf<T>, {__VA_ARGS__}, queue, event)

#define C_PARAMETERS(PARAMETERS, letter) PARAMETERS(CLBLAST_DECLARE, CLBLAST_C_ENUM, CLBLAST_C_SCALAR_##letter) CLBLAST_QUEUE
#define C_FUNCTION(prefix, letter, name, PARAMETERS) \
  CLBlastStatusCode CLBlast##prefix##name(C_PARAMETERS(PARAMETERS, letter)) { \
    return FORWARD(name, Scalar##letter, PARAMETERS(PASS, CLBLAST_C_ENUM, void)); \
  }
#define C_ROUTINE(Name, name, PRECISIONS, LIST) CLBLAST_##PRECISIONS(C_FUNCTION, name, CLBLAST_##LIST)
#define C_TEMPORARY(prefix, letter, name) \
  CLBlastStatusCode CLBlast##prefix##name(C_PARAMETERS(CLBLAST_GEMM, letter), cl_mem) { \
    return FORWARD(gemm, Scalar##letter, CLBLAST_GEMM(PASS, CLBLAST_C_ENUM, void)); \
  } \
  CLBlastStatusCode CLBlast##prefix##GemmTempBufferSize(CLBLAST_TEMP_SIZE(UNNAMED, CLBLAST_C_ENUM) size_t* bytes) { \
    if (bytes == nullptr) return CLBlastInvalidValue; \
    *bytes = tokenBytes; \
    return CLBlastSuccess; \
  }
#define C_HER2K(letter, Real) \
  CLBlastStatusCode CLBlast##letter##her2k( \
      CLBLAST_HER2K(CLBLAST_DECLARE, CLBLAST_C_ENUM, CLBLAST_C_SCALAR_##letter, Real) CLBLAST_QUEUE) { \
    return FORWARD(her2k, Real, CLBLAST_HER2K(PASS, CLBLAST_C_ENUM, void, void)); \
  }

CLBLAST_ROUTINES(C_ROUTINE)
C_ROUTINE(Gemm, gemm, ALL, GEMM)
CLBLAST_ALL(C_TEMPORARY, gemmWithTempBuffer)
C_HER2K(C, float)
C_HER2K(Z, double)

CLBlastStatusCode CLBlastClearCache() {
  clblasTeardown();
  return CLBlastSuccess;
}

CLBlastStatusCode CLBlastFillCache(cl_device_id device) { return static_cast<CLBlastStatusCode>(clblasFillCache(device)); }

CLBlastStatusCode CLBlastOverrideParameters(cl_device_id, const char*, CLBlastPrecision, size_t, const char**, const size_t*) {
  return CLBlastSuccess;
}

namespace clblast {

#define INSTANCE(prefix, letter, Name) template decltype(Name<Scalar##letter>) Name<Scalar##letter>;
#define TEMPLATE(Name, name, PRECISIONS, LIST) \
  template <typename T> \
  StatusCode Name(CLBLAST_##LIST(CLBLAST_DECLARE, CLBLAST_ENUM, T) CLBLAST_QUEUE) { \
    return static_cast<StatusCode>(FORWARD(name, T, CLBLAST_##LIST(PASS, CLBLAST_ENUM, T))); \
  } \
  CLBLAST_##PRECISIONS(INSTANCE, Name)
#define TUNER(Name, ...) \
  template <typename T> \
  StatusCode Name(cl_command_queue*, __VA_ARGS__, double, Parameters&) { return StatusCode::kSuccess; } \
  CLBLAST_ALL(INSTANCE, Name)

CLBLAST_ROUTINES(TEMPLATE)
CLBLAST_TUNERS(TUNER)

template <typename T, typename U>
StatusCode Her2k(CLBLAST_HER2K(CLBLAST_DECLARE, CLBLAST_ENUM, T, U) CLBLAST_QUEUE) {
  return static_cast<StatusCode>(FORWARD(her2k, T, CLBLAST_HER2K(PASS, CLBLAST_ENUM, T, U)));
}
template decltype(Her2k<ScalarC, float>) Her2k<ScalarC, float>;
template decltype(Her2k<ScalarZ, double>) Her2k<ScalarZ, double>;

template <typename T>
StatusCode Gemm(CLBLAST_GEMM(CLBLAST_DECLARE, CLBLAST_ENUM, T) CLBLAST_QUEUE, cl_mem) {
  return static_cast<StatusCode>(FORWARD(gemm, T, CLBLAST_GEMM(PASS, CLBLAST_ENUM, T)));
}
CLBLAST_ALL(INSTANCE, Gemm)

template <typename T>
StatusCode GemmTempBufferSize(CLBLAST_TEMP_SIZE(UNNAMED, CLBLAST_ENUM) size_t& bytes) {
  bytes = tokenBytes;
  return StatusCode::kSuccess;
}
CLBLAST_ALL(INSTANCE, GemmTempBufferSize)

StatusCode RetrieveParameters(cl_device_id, const std::string&, Precision, Parameters&) { return StatusCode::kSuccess; }
StatusCode OverrideParameters(cl_device_id, const std::string&, Precision, const Parameters&) { return StatusCode::kSuccess; }
StatusCode ClearCache() {
  clblasTeardown();
  return StatusCode::kSuccess;
}
StatusCode FillCache(cl_device_id device) { return static_cast<StatusCode>(clblasFillCache(device)); }
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
// clang-format on

}  // namespace clblast
