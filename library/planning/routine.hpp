#pragma once

#include <algorithm>
#include <span>

#include "model/kernel.hpp"

// The table of routines, from which the validator, the fronts, the tool and the tests all work.
namespace kgen {

// clang-format off
enum class Routine : std::uint8_t {
  gemm, symm, hemm, syrk, herk, syr2k, her2k, trmm, trsm,
  gemv, gbmv, symv, hemv, sbmv, hbmv, spmv, hpmv, trmv, tbmv, tpmv, trsv, tbsv, tpsv,
  ger, geru, gerc, syr, her, spr, hpr, syr2, her2, spr2, hpr2,
  swap, scal, realScal, copy, axpy, rot, rotm, dot, dotu, dotc, nrm2, asum, amax, rotg, rotmg,
  had, sum, amin, max, min, omatcopy, im2col, col2im, convgemm,
};

/// What a parameter is. `below` and `above` are bandwidths, and `scratch` is a buffer that we never need.
enum class Takes : std::uint8_t {
  order, side, uplo, transA, transB, diag, mode,
  m, n, k, below, above, channels, height, width, tapsY, tapsX, padY, padX, strideY, strideX, dilationY, dilationX, images,
  alpha, beta, cosine, sine, scratch, operand
};
// clang-format on

/// A `dense` operand is an array with no gaps, such as an image.
enum class Form : std::uint8_t { matrix, banded, packed, vector, scalars, dense };

/// A parameter of a routine, before the queues.
struct Formal {
  enum class Kind : std::uint8_t { option, size, scalar, scratch, operand };

  Kind kind;
  Takes what;
  bool isReal = false;  ///< For a scalar, in a complex routine too.
  Form form = Form::matrix;
  char name = 0;  ///< An operand's letter in statuses and messages.
  bool read = false;
  bool written = false;
  std::uint8_t slot = 0;  ///< Its place in `Call::operands`.
};

enum class Action : std::uint8_t {
  multiply,
  solve,
  update,  ///< Adds the products of vectors, or of tall matrices, to a matrix.
  map,
  reduce,
  makeRotation,
  copy
};

/// The level of the routines on matrices and images that BLAS lacks.
inline constexpr int beyondBlas = 4;

struct RoutineTraits {
  Routine routine;
  std::string_view name;
  int level;
  Action action;
  Structure structure;  ///< Of its square matrix.
  std::span<const Type> types;
  std::span<const Formal> signature;
  Operation operation = Operation::none;  ///< In level 1.

  [[nodiscard]] bool has(Takes what) const { return std::ranges::contains(signature, what, &Formal::what); }
};

std::span<const RoutineTraits> routineTable();
inline const RoutineTraits& traitsOf(Routine routine) { return routineTable()[std::to_underlying(routine)]; }

/// How other interfaces spell the values of one of clBLAS's enums.
struct Option {
  std::string_view letters;
  std::array<int, 3> cblas;
};

const Option& optionFor(Takes option);

}  // namespace kgen
