#include "planning/routine.hpp"

namespace kgen {
namespace {

// A namespace of their own keeps these short names from other files.
namespace rows {

using enum Action;
using enum Structure;
using Kind = Formal::Kind;

constexpr Formal operand(Form form, char name) { return {Kind::operand, Takes::operand, false, form, name}; }

constexpr Formal accessed(Formal formal, bool read, bool written) {
  formal.read = read;
  formal.written = written;
  return formal;
}

constexpr Formal in(Formal formal) { return accessed(formal, true, false); }
constexpr Formal out(Formal formal) { return accessed(formal, false, true); }
constexpr Formal inout(Formal formal) { return accessed(formal, true, true); }

/// Operands take the slots in turn, but an updated matrix, which comes last, always has the third.
template <Formal... formals>
constexpr std::array takes = [] {
  std::array signature{formals...};
  std::uint8_t slot = 0;
  for (Formal& each : signature) {
    if (each.kind == Kind::operand) each.slot = each.written && (each.name == 'A' || each.name == 'C') ? 2 : slot++;
  }
  return signature;
}();

constexpr Formal size(Takes what) { return {Kind::size, what}; }

template <Formal... rest>
constexpr std::array takesImage =
    takes<Formal{Kind::option, Takes::mode}, size(Takes::channels), size(Takes::height), size(Takes::width),
          size(Takes::tapsY), size(Takes::tapsX), size(Takes::padY), size(Takes::padX), size(Takes::strideY),
          size(Takes::strideX), size(Takes::dilationY), size(Takes::dilationX), rest...>;

// clang-format off
constexpr Formal order{Kind::option, Takes::order}, side{Kind::option, Takes::side}, uplo{Kind::option, Takes::uplo},
    transA{Kind::option, Takes::transA}, transB{Kind::option, Takes::transB}, diag{Kind::option, Takes::diag},
    m{Kind::size, Takes::m}, n{Kind::size, Takes::n}, k{Kind::size, Takes::k},
    below{Kind::size, Takes::below}, above{Kind::size, Takes::above}, scratch{Kind::scratch, Takes::scratch},
    alpha{Kind::scalar, Takes::alpha}, realAlpha{Kind::scalar, Takes::alpha, true},
    beta{Kind::scalar, Takes::beta}, realBeta{Kind::scalar, Takes::beta, true},
    cosine{Kind::scalar, Takes::cosine, true}, sine{Kind::scalar, Takes::sine, true};
constexpr Formal A = operand(Form::matrix, 'A'), B = operand(Form::matrix, 'B'), C = operand(Form::matrix, 'C'),
    bandA = operand(Form::banded, 'A'), packedA = operand(Form::packed, 'A'),
    X = operand(Form::vector, 'X'), Y = operand(Form::vector, 'Y'), Z = operand(Form::vector, 'Z'),
    denseA = operand(Form::dense, 'A'), denseB = operand(Form::dense, 'B'), denseC = operand(Form::dense, 'C');
// A few scalars in a buffer, for which clBLAS returns the statuses of X or of Y.
constexpr Formal atX = operand(Form::scalars, 'X'), atY = operand(Form::scalars, 'Y');

constexpr std::array real{Type::f32, Type::f64}, complex{Type::c32, Type::c64};
constexpr std::array four{Type::f32, Type::f64, Type::c32, Type::c64};
constexpr std::array realAndHalf{Type::f16, Type::f32, Type::f64};
constexpr std::array fourAndHalf{Type::f16, Type::f32, Type::f64, Type::c32, Type::c64};

constexpr auto table = std::to_array<RoutineTraits>({
  {Routine::gemm, "gemm", 3, multiply, general, numericTypes, takes<order, transA, transB, m, n, k, alpha, in(A), in(B), beta, inout(C)>},
  {Routine::symm, "symm", 3, multiply, symmetric, fourAndHalf, takes<order, side, uplo, m, n, alpha, in(A), in(B), beta, inout(C)>},
  {Routine::hemm, "hemm", 3, multiply, hermitian, complex, takes<order, side, uplo, m, n, alpha, in(A), in(B), beta, inout(C)>},
  {Routine::syrk, "syrk", 3, update, symmetric, fourAndHalf, takes<order, uplo, transA, n, k, alpha, in(A), beta, inout(C)>},
  {Routine::herk, "herk", 3, update, hermitian, complex, takes<order, uplo, transA, n, k, realAlpha, in(A), realBeta, inout(C)>},
  {Routine::syr2k, "syr2k", 3, update, symmetric, fourAndHalf, takes<order, uplo, transA, n, k, alpha, in(A), in(B), beta, inout(C)>},
  {Routine::her2k, "her2k", 3, update, hermitian, complex, takes<order, uplo, transA, n, k, alpha, in(A), in(B), realBeta, inout(C)>},
  {Routine::trmm, "trmm", 3, multiply, triangular, fourAndHalf, takes<order, side, uplo, transA, diag, m, n, alpha, in(A), inout(B)>},
  {Routine::trsm, "trsm", 3, solve, triangular, four, takes<order, side, uplo, transA, diag, m, n, alpha, in(A), inout(B)>},
  {Routine::gemv, "gemv", 2, multiply, general, fourAndHalf, takes<order, transA, m, n, alpha, in(A), in(X), beta, inout(Y)>},
  {Routine::gbmv, "gbmv", 2, multiply, general, fourAndHalf, takes<order, transA, m, n, below, above, alpha, in(bandA), in(X), beta, inout(Y)>},
  {Routine::symv, "symv", 2, multiply, symmetric, realAndHalf, takes<order, uplo, n, alpha, in(A), in(X), beta, inout(Y)>},
  {Routine::hemv, "hemv", 2, multiply, hermitian, complex, takes<order, uplo, n, alpha, in(A), in(X), beta, inout(Y)>},
  {Routine::sbmv, "sbmv", 2, multiply, symmetric, realAndHalf, takes<order, uplo, n, above, alpha, in(bandA), in(X), beta, inout(Y)>},
  {Routine::hbmv, "hbmv", 2, multiply, hermitian, complex, takes<order, uplo, n, above, alpha, in(bandA), in(X), beta, inout(Y)>},
  {Routine::spmv, "spmv", 2, multiply, symmetric, realAndHalf, takes<order, uplo, n, alpha, in(packedA), in(X), beta, inout(Y)>},
  {Routine::hpmv, "hpmv", 2, multiply, hermitian, complex, takes<order, uplo, n, alpha, in(packedA), in(X), beta, inout(Y)>},
  {Routine::trmv, "trmv", 2, multiply, triangular, fourAndHalf, takes<order, uplo, transA, diag, n, in(A), inout(X), scratch>},
  {Routine::tbmv, "tbmv", 2, multiply, triangular, fourAndHalf, takes<order, uplo, transA, diag, n, above, in(bandA), inout(X), scratch>},
  {Routine::tpmv, "tpmv", 2, multiply, triangular, fourAndHalf, takes<order, uplo, transA, diag, n, in(packedA), inout(X), scratch>},
  {Routine::trsv, "trsv", 2, solve, triangular, four, takes<order, uplo, transA, diag, n, in(A), inout(X)>},
  {Routine::tbsv, "tbsv", 2, solve, triangular, four, takes<order, uplo, transA, diag, n, above, in(bandA), inout(X)>},
  {Routine::tpsv, "tpsv", 2, solve, triangular, four, takes<order, uplo, transA, diag, n, in(packedA), inout(X)>},
  {Routine::ger, "ger", 2, update, general, realAndHalf, takes<order, m, n, alpha, in(X), in(Y), inout(A)>},
  {Routine::geru, "geru", 2, update, general, complex, takes<order, m, n, alpha, in(X), in(Y), inout(A)>},
  {Routine::gerc, "gerc", 2, update, general, complex, takes<order, m, n, alpha, in(X), in(Y), inout(A)>},
  {Routine::syr, "syr", 2, update, symmetric, realAndHalf, takes<order, uplo, n, realAlpha, in(X), inout(A)>},
  {Routine::her, "her", 2, update, hermitian, complex, takes<order, uplo, n, realAlpha, in(X), inout(A)>},
  {Routine::spr, "spr", 2, update, symmetric, realAndHalf, takes<order, uplo, n, realAlpha, in(X), inout(packedA)>},
  {Routine::hpr, "hpr", 2, update, hermitian, complex, takes<order, uplo, n, realAlpha, in(X), inout(packedA)>},
  {Routine::syr2, "syr2", 2, update, symmetric, realAndHalf, takes<order, uplo, n, alpha, in(X), in(Y), inout(A)>},
  {Routine::her2, "her2", 2, update, hermitian, complex, takes<order, uplo, n, alpha, in(X), in(Y), inout(A)>},
  {Routine::spr2, "spr2", 2, update, symmetric, realAndHalf, takes<order, uplo, n, alpha, in(X), in(Y), inout(packedA)>},
  {Routine::hpr2, "hpr2", 2, update, hermitian, complex, takes<order, uplo, n, alpha, in(X), in(Y), inout(packedA)>},
  {Routine::swap, "swap", 1, map, general, fourAndHalf, takes<n, inout(X), inout(Y)>, Operation::swap},
  {Routine::scal, "scal", 1, map, general, fourAndHalf, takes<n, alpha, inout(X)>, Operation::scal},
  {Routine::realScal, "scal", 1, map, general, complex, takes<n, realAlpha, inout(X)>, Operation::scal},
  {Routine::copy, "copy", 1, map, general, fourAndHalf, takes<n, in(X), out(Y)>, Operation::copy},
  {Routine::axpy, "axpy", 1, map, general, fourAndHalf, takes<n, alpha, in(X), inout(Y)>, Operation::axpy},
  {Routine::rot, "rot", 1, map, general, four, takes<n, inout(X), inout(Y), cosine, sine>, Operation::rot},
  {Routine::rotm, "rotm", 1, map, general, real, takes<n, inout(X), inout(Y), in(atY)>, Operation::rotm},
  {Routine::dot, "dot", 1, reduce, general, realAndHalf, takes<n, out(atY), in(X), in(Y), scratch>, Operation::dot},
  {Routine::dotu, "dotu", 1, reduce, general, complex, takes<n, out(atY), in(X), in(Y), scratch>, Operation::dot},
  {Routine::dotc, "dotc", 1, reduce, general, complex, takes<n, out(atY), in(X), in(Y), scratch>, Operation::dot},
  {Routine::nrm2, "nrm2", 1, reduce, general, fourAndHalf, takes<n, out(atY), in(X), scratch>, Operation::nrm2},
  {Routine::asum, "asum", 1, reduce, general, fourAndHalf, takes<n, out(atX), in(X), scratch>, Operation::asum},
  {Routine::amax, "amax", 1, reduce, general, fourAndHalf, takes<n, out(atX), in(X), scratch>, Operation::amax},
  {Routine::rotg, "rotg", 1, makeRotation, general, four, takes<inout(atX), inout(atY), out(atX), out(atY)>, Operation::rot},
  {Routine::rotmg, "rotmg", 1, makeRotation, general, real, takes<inout(atX), inout(atY), inout(atX), in(atY), out(atY)>, Operation::rotm},
  {Routine::had, "had", 1, map, general, fourAndHalf, takes<n, alpha, in(X), in(Y), beta, inout(Z)>, Operation::had},
  {Routine::sum, "sum", 1, reduce, general, fourAndHalf, takes<n, out(atX), in(X), scratch>, Operation::sum},
  {Routine::amin, "amin", 1, reduce, general, fourAndHalf, takes<n, out(atX), in(X), scratch>, Operation::amin},
  {Routine::max, "max", 1, reduce, general, fourAndHalf, takes<n, out(atX), in(X), scratch>, Operation::max},
  {Routine::min, "min", 1, reduce, general, fourAndHalf, takes<n, out(atX), in(X), scratch>, Operation::min},
  {Routine::omatcopy, "omatcopy", beyondBlas, copy, general, fourAndHalf, takes<order, transA, m, n, alpha, in(A), out(B)>},
  {Routine::im2col, "im2col", beyondBlas, copy, general, fourAndHalf, takesImage<in(denseA), out(denseB)>},
  {Routine::col2im, "col2im", beyondBlas, copy, general, fourAndHalf, takesImage<in(denseA), inout(denseB)>},
  {Routine::convgemm, "convgemm", beyondBlas, multiply, general, realAndHalf, takesImage<n, size(Takes::images), in(denseA), in(denseB), out(denseC)>},
});
// clang-format on

static_assert(std::ranges::all_of(table,
                                  [](const auto& row) { return &row == &table.at(std::to_underlying(row.routine)); }));

}  // namespace rows
}  // namespace

std::span<const RoutineTraits> routineTable() { return rows::table; }

const Option& optionFor(Takes option) {
  static constexpr Option transposes{"NTC", {111, 112, 113}};
  static constexpr std::array<Option, 7> options{{{"RC", {101, 102}},
                                                  {"LR", {141, 142}},
                                                  {"UL", {121, 122}},
                                                  transposes,
                                                  transposes,
                                                  {"UN", {132, 131}},
                                                  {"XC", {151, 152}}}};
  return options.at(std::to_underlying(option));
}

}  // namespace kgen
