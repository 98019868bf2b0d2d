#pragma once

#include <clBLAS.h>

#include "planning/planner.hpp"

namespace kgen {

enum class Routine : std::uint8_t { gemm, symm, hemm, syrk, herk, syr2k, her2k, trmm, trsm };

inline constexpr std::array<std::string_view, 9> routineNames{"gemm",  "symm",  "hemm", "syrk", "herk",
                                                              "syr2k", "her2k", "trmm", "trsm"};

struct MatrixArgument {
  cl_mem buffer = nullptr;
  std::size_t offset = 0;
  std::size_t ld = 0;
  std::size_t stride = 0;                ///< In a strided batch.
  const std::size_t* offsets = nullptr;  ///< In a listed batch.
  bool bufferAligned = true;             ///< Whether the buffer starts on a multiple of `alignedBytes`.
};

/// The arguments of any level-3 call, as the C API takes them. A routine ignores those that it does not have.
struct Level3Call {
  Routine routine = Routine::gemm;
  Type type = Type::f32;
  Type outputType = type;
  clblasOrder order = clblasColumnMajor;
  clblasSide side = clblasLeft;
  clblasUplo uplo = clblasUpper;
  clblasTranspose transA = clblasNoTrans;
  clblasTranspose transB = clblasNoTrans;
  clblasDiag diag = clblasNonUnit;
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;
  Scalar alpha = 1;
  Scalar beta = 0;
  std::array<MatrixArgument, 3> matrices{};  ///< A, B and C.
  Batching batching = Batching::none;
  std::size_t batch = 1;

  [[nodiscard]] bool isTriangular() const { return routine >= Routine::trmm; }
  [[nodiscard]] bool isRankUpdate() const { return routine >= Routine::syrk && routine <= Routine::her2k; }
  [[nodiscard]] bool isHermitian() const {
    return routine == Routine::hemm || routine == Routine::herk || routine == Routine::her2k;
  }
  /// The index of the matrix that the call writes.
  [[nodiscard]] std::size_t output() const { return isTriangular() ? 1 : 2; }
};

/// A matrix argument as it is stored, before any transposition.
struct StoredMatrix {
  View view;
  std::size_t rows;
  std::size_t cols;

  [[nodiscard]] std::size_t contiguous() const { return view.rowMajor ? cols : rows; }
  [[nodiscard]] std::size_t strided() const { return view.rowMajor ? rows : cols; }
};

/// A, B and C, or nothing for a matrix that the call does not have.
std::array<std::optional<StoredMatrix>, 3> storedMatrices(const Level3Call& call);

/// The routine's name without its "clblas", in lower case: "sgemm", or "hsgemm" for half in and float out.
std::string routineName(const Level3Call& call);

/// The routine, its options and its sizes, such as "sgemm col NT 64x32x16".
std::string describe(const Level3Call& call);

/// Plans a valid call.
void plan(Planner& planner, const Level3Call& call);

}  // namespace kgen
