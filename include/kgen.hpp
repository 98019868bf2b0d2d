// kgenBLAS's generator without its runtime: a product in, OpenCL C and its launches out. C++11; link with -lkgen.
#ifndef KGEN_HPP_
#define KGEN_HPP_

#include <clBLAS.h>

#include <complex>
#include <string>
#include <vector>

namespace kgen {

/// C = epilogue(alpha * op(A) * op(B) + beta * C), where C is m x n and the sum has k terms.
struct GemmProblem {
  /// "sgemm", "dgemm", "cgemm", "zgemm"; "hgemm", "bgemm" (half, bfloat16); "hsgemm", "bsgemm" (float C).
  std::string routine = "sgemm";
  clblasOrder order = clblasColumnMajor;
  clblasTranspose transA = clblasNoTrans;
  clblasTranspose transB = clblasNoTrans;
  size_t m = 0, n = 0, k = 0;
  size_t lda = 0, ldb = 0, ldc = 0;  ///< 0 stands for the least possible.
  size_t offA = 0, offB = 0, offC = 0;
  std::complex<double> alpha = 1, beta = 0;

  struct Extra {
    std::string type;  ///< Such as "global const float*".
    std::string name;
  };
  /// An OpenCL C expression in `value`, `row`, `col` and the `extras`, such as "fmax(value + bias[row], 0.0f)".
  /// If empty, the value is stored as it is.
  std::string epilogue;
  std::vector<Extra> extras;
};

struct GemmArgument {
  enum Kind {
    number,     ///< Its `bytes` are the value.
    a,          ///< The buffer of A,
    b,          ///< of B,
    c,          ///< of C,
    workspace,  ///< or one of `workspaceBytes`. Each must start on a multiple of 16 bytes.
    extra       ///< The one of `extras` with this `name`.
  };
  Kind kind;
  std::string name;
  std::vector<unsigned char> bytes;
};

struct GemmLaunch {
  std::string kernel;
  std::vector<GemmArgument> arguments;
  size_t globalSize[3];
  size_t localSize[3];
};

struct GemmProgram {
  std::string source;  ///< OpenCL C 1.2.
  std::string strategy;
  std::vector<GemmLaunch> launches;  ///< To run one after another.
  size_t workspaceBytes;
};

// Each throws std::invalid_argument with the cause. With no strategy, the best that needs no matrix engine is chosen.

GemmProgram generateGemm(const GemmProblem& problem, cl_device_id device, const std::string& strategy = "");

/// For a profile that `kgen devices` lists, such as "h100". It makes no OpenCL call.
GemmProgram generateGemm(const GemmProblem& problem, const std::string& profile, const std::string& strategy = "");

}  // namespace kgen

#endif
