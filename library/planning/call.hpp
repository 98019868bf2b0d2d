#pragma once

#include <clBLAS.h>

#include <optional>

#include "planning/plan.hpp"
#include "planning/routine.hpp"

namespace kgen {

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
  Convolution convolution{};
  Scalar alpha = 1;
  Scalar beta = 0;
  double cosine = 1;
  double sine = 0;
  std::array<Argument, mostOperands> operands{};
  Batching batching = Batching::none;
  std::size_t batch = 1;
  const Scalars* scalars = nullptr;  ///< Each product's, if the batch is `scaled`.
  int firstIndex = 1;                ///< From which a search counts.

  [[nodiscard]] const RoutineTraits& traits() const { return traitsOf(routine); }
  [[nodiscard]] bool has(Takes parameter) const { return traits().has(parameter); }
  [[nodiscard]] int level() const { return traits().level; }
  [[nodiscard]] bool isTriangular() const { return traits().structure == Structure::triangular; }
  [[nodiscard]] bool isHermitian() const { return traits().structure == Structure::hermitian; }
  [[nodiscard]] bool isSolve() const { return traits().action == Action::solve; }
  [[nodiscard]] bool isUpdate() const { return traits().action == Action::update; }
  [[nodiscard]] bool isReduction() const { return traits().action == Action::reduce; }
  [[nodiscard]] bool isSearch() const { return findsIndex(traits().operation); }
  [[nodiscard]] bool hasImage() const { return has(Takes::mode); }
  /// SYRK, HERK, SYR2K or HER2K.
  [[nodiscard]] bool isRankK() const { return isUpdate() && level() == 3; }
  /// An update of one triangle from two operands, which adds a product and its mirror image.
  [[nodiscard]] bool isRankTwo() const {
    return isUpdate() && has(Takes::uplo) && std::ranges::contains(traits().signature, 1, &Formal::slot);
  }
  /// A complex rank-k update takes only the transpose that suits its structure.
  [[nodiscard]] bool hasValidTranspose() const {
    return !isRankK() || !isComplex(type) || transA != (isHermitian() ? clblasTrans : clblasConjTrans);
  }
  /// In level 3.
  [[nodiscard]] std::size_t outputSlot() const { return isTriangular() ? 1 : 2; }

  /// The K of its product, in level 3.
  [[nodiscard]] std::size_t depth() const { return has(Takes::k) ? k : side == clblasLeft ? m : n; }

  // Any parameter of its kind.
  [[nodiscard]] int option(Takes parameter) const;
  void setOption(Takes parameter, int value);
  [[nodiscard]] std::size_t size(Takes parameter) const;
  void setSize(Takes parameter, std::size_t value);
  [[nodiscard]] Scalar scalar(Takes parameter) const {
    return parameter == Takes::alpha    ? alpha
           : parameter == Takes::beta   ? beta
           : parameter == Takes::cosine ? cosine
                                        : sine;
  }
  void setScalar(Takes parameter, Scalar value);
};

/// An operand as it is stored, before any transposition. A vector, or a few scalars, is one column.
struct Stored {
  View view;
  std::size_t rows = 1;
  std::size_t cols = 1;
  std::size_t below = 0;  ///< The bandwidths, if it is banded.
  std::size_t above = 0;
  Form form = Form::matrix;
  char name = 'A';
  bool read = false;  ///< Whether the call may look at its values, given alpha and beta.
  bool written = false;
  std::string_view title{};  ///< If set, messages call it this, and not by its letter.

  [[nodiscard]] bool hasLeadingDimension() const { return form == Form::matrix || form == Form::banded; }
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
