#pragma once

#include <clBLAS.h>

#include <optional>

#include "planning/plan.hpp"

namespace kgen {

// clang-format off
enum class Routine : std::uint8_t {
  gemm, symm, hemm, syrk, herk, syr2k, her2k, trmm, trsm,
  gemv, gbmv, symv, hemv, sbmv, hbmv, spmv, hpmv, trmv, tbmv, tpmv, trsv, tbsv, tpsv,
  ger, geru, gerc, syr, her, spr, hpr, syr2, her2, spr2, hpr2,
  swap, scal, realScal, copy, axpy, rot, rotm, dot, dotu, dotc, nrm2, asum, amax, rotg, rotmg,
};
// clang-format on
inline constexpr std::size_t routineCount = static_cast<std::size_t>(Routine::rotmg) + 1;

struct RoutineTraits {
  std::string_view name;
  /// The letters of its precisions, from "hbsdcz".
  std::string_view precisions;
  /// Its parameters before the queues, a letter each:
  ///
  ///     o order    s side    u uplo    t, T transA, transB    d diag    m, n, k sizes    l, h lower, upper bandwidth
  ///     a, b alpha, beta    r, e the same as real numbers    W a scratch buffer, which we never need
  ///
  /// Operands, which take the slots of `Call::operands` in turn:
  ///
  ///     M matrix    B banded matrix    P packed matrix    V vector    S scalars    _ none
  std::string_view signature;
  /// For each operand, which variant of a status reports it. It is in upper case if the routine writes the operand.
  std::string_view roles;
  Structure structure = Structure::general;  ///< Of its square matrix.
};

const RoutineTraits& traitsOf(Routine routine);

/// How other interfaces spell the values of one of clBLAS's enums.
struct Option {
  std::string_view letters;
  std::array<int, 3> cblas;
};

/// For a letter of a signature among "osudtT".
const Option& optionFor(char parameter);

struct Argument {
  cl_mem buffer = nullptr;
  std::size_t offset = 0;
  std::size_t ld = 0;
  std::size_t stride = 0;                ///< In a strided batch.
  const std::size_t* offsets = nullptr;  ///< In a listed batch.
  int increment = 1;
  bool bufferAligned = true;  ///< Whether the buffer starts on a multiple of `alignedBytes`.
  bool writeOnly = false;
  void* host = nullptr;  ///< In place of a buffer, for a call that is streamed.
};

inline constexpr std::size_t mostOperands = 5;

/// The arguments of any BLAS call, as the C API takes them. A routine ignores those that it does not have.
struct Call {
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
  std::size_t below = 0;  ///< GBMV's KL.
  std::size_t above = 0;  ///< GBMV's KU, or the K of another banded routine.
  Scalar alpha = 1;       ///< Also ROT's c,
  Scalar beta = 0;        ///< and its s.
  std::array<Argument, mostOperands> operands{};
  Batching batching = Batching::none;
  std::size_t batch = 1;

  [[nodiscard]] bool isIn(Routine first, Routine last) const { return routine >= first && routine <= last; }
  [[nodiscard]] bool has(char parameter) const { return traitsOf(routine).signature.contains(parameter); }
  [[nodiscard]] int level() const { return routine < Routine::gemv ? 3 : routine < Routine::swap ? 2 : 1; }
  [[nodiscard]] bool isTriangular() const { return traitsOf(routine).structure == Structure::triangular; }
  [[nodiscard]] bool isHermitian() const { return traitsOf(routine).structure == Structure::hermitian; }
  [[nodiscard]] bool isSolve() const { return routine == Routine::trsm || isIn(Routine::trsv, Routine::tpsv); }
  /// SYRK, HERK, SYR2K or HER2K.
  [[nodiscard]] bool isRankK() const { return isIn(Routine::syrk, Routine::her2k); }
  /// A complex rank-k update takes only the transpose that suits its structure.
  [[nodiscard]] bool hasValidTranspose() const {
    return !isRankK() || !isComplex(type) || transA != (isHermitian() ? clblasTrans : clblasConjTrans);
  }
  /// In level 3.
  [[nodiscard]] std::size_t outputSlot() const { return isTriangular() ? 1 : 2; }

  /// The K of its product, in level 3.
  [[nodiscard]] std::size_t depth() const { return has('k') ? k : side == clblasLeft ? m : n; }

  // By their letters in the signature.
  [[nodiscard]] std::size_t size(char parameter) const { return parameter == 'm' ? m : parameter == 'n' ? n : k; }
  [[nodiscard]] int option(char parameter) const;
  void setOption(char parameter, int value);
};

/// An operand as it is stored, before any transposition. A vector, or a few scalars, is one column.
struct Stored {
  View view;
  std::size_t rows = 1;
  std::size_t cols = 1;
  std::size_t below = 0;  ///< The bandwidths, if it is banded.
  std::size_t above = 0;
  char kind = 'M';  ///< Its letter in the signature.
  char role = 'A';
  bool written = false;

  /// The elements of one line, which is the least leading dimension.
  [[nodiscard]] std::size_t contiguous() const;
  [[nodiscard]] std::size_t strided() const { return view.rowMajor ? rows : cols; }
  /// The elements from its first to its last, or SIZE_MAX if that overflows.
  [[nodiscard]] std::size_t span(const Argument& argument) const;
};

using StoredOperands = std::array<std::optional<Stored>, mostOperands>;

StoredOperands storedOperands(const Call& call);

/// first + count * step, or SIZE_MAX if that overflows.
std::size_t saturated(std::size_t first, std::size_t count, std::size_t step);

/// The routine's name without its "clblas", in lower case: "sgemm", "icamax", or "hsgemm" for half in and float out.
std::string routineName(const Call& call);

/// One call for each routine in each of its precisions, with no sizes.
std::vector<Call> allRoutines();

/// The routine with this `routineName`. Throws if there is none.
Call findRoutine(std::string_view name);

/// The routine, its options and its sizes, such as "sgemm col NT 64x32x16".
std::string describe(const Call& call);

}  // namespace kgen
