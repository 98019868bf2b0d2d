#include "planning/call.hpp"

#include "model/text.hpp"

namespace kgen {
namespace {

constexpr std::string_view optionLetters = "osudtT";

constexpr Structure symmetric = Structure::symmetric;
constexpr Structure hermitian = Structure::hermitian;
constexpr Structure triangular = Structure::triangular;

constexpr std::array<RoutineTraits, routineCount> routineTraits{{
    {"gemm", "hbsdcz", "otTmnkaMMbM", "abC"},
    {"symm", "sdcz", "osumnaMMbM", "abC", symmetric},
    {"hemm", "cz", "osumnaMMbM", "abC", hermitian},
    {"syrk", "sdcz", "outnkaM_bM", "a_C", symmetric},
    {"herk", "cz", "outnkrM_eM", "a_C", hermitian},
    {"syr2k", "sdcz", "outnkaMMbM", "abC", symmetric},
    {"her2k", "cz", "outnkaMMeM", "abC", hermitian},
    {"trmm", "sdcz", "osutdmnaMM", "aB", triangular},
    {"trsm", "sdcz", "osutdmnaMM", "aB", triangular},
    {"gemv", "hsdcz", "otmnaMVbV", "axY"},
    {"gbmv", "sdcz", "otmnlhaBVbV", "axY"},
    {"symv", "sd", "ounaMVbV", "axY", symmetric},
    {"hemv", "cz", "ounaMVbV", "axY", hermitian},
    {"sbmv", "sd", "ounhaBVbV", "axY", symmetric},
    {"hbmv", "cz", "ounhaBVbV", "axY", hermitian},
    {"spmv", "sd", "ounaPVbV", "axY", symmetric},
    {"hpmv", "cz", "ounaPVbV", "axY", hermitian},
    {"trmv", "sdcz", "outdnMVW", "aX", triangular},
    {"tbmv", "sdcz", "outdnhBVW", "aX", triangular},
    {"tpmv", "sdcz", "outdnPVW", "aX", triangular},
    {"trsv", "sdcz", "outdnMV", "aX", triangular},
    {"tbsv", "sdcz", "outdnhBV", "aX", triangular},
    {"tpsv", "sdcz", "outdnPV", "aX", triangular},
    {"ger", "sd", "omnaVVM", "xyA"},
    {"geru", "cz", "omnaVVM", "xyA"},
    {"gerc", "cz", "omnaVVM", "xyA"},
    {"syr", "sd", "ounrV_M", "x_A", symmetric},
    {"her", "cz", "ounrV_M", "x_A", hermitian},
    {"spr", "sd", "ounrV_P", "x_A", symmetric},
    {"hpr", "cz", "ounrV_P", "x_A", hermitian},
    {"syr2", "sd", "ounaVVM", "xyA", symmetric},
    {"her2", "cz", "ounaVVM", "xyA", hermitian},
    {"spr2", "sd", "ounaVVP", "xyA", symmetric},
    {"hpr2", "cz", "ounaVVP", "xyA", hermitian},
    {"swap", "sdcz", "nVV", "XY"},
    {"scal", "sdcz", "naV", "X"},
    {"scal", "cz", "nrV", "X"},
    {"copy", "sdcz", "nVV", "xY"},
    {"axpy", "sdcz", "naVV", "xY"},
    {"rot", "sdcz", "nVVre", "XY"},
    {"rotm", "sd", "nVVS", "XYy"},
    {"dot", "sd", "nSVVW", "Yxy"},
    {"dotu", "cz", "nSVVW", "Yxy"},
    {"dotc", "cz", "nSVVW", "Yxy"},
    {"nrm2", "sdcz", "nSVW", "Yx"},
    {"asum", "sdcz", "nSVW", "Xx"},
    {"amax", "sdcz", "nSVW", "Xx"},
    {"rotg", "sdcz", "SSSS", "XYXY"},
    {"rotmg", "sd", "SSSSS", "XYXyY"},
}};

/// The operands' types, structures and sizes.
StoredOperands shapesOf(const Call& call) {
  const bool rowMajor = call.order == clblasRowMajor;
  const auto general = [&](Type type, clblasTranspose transpose, std::size_t rows, std::size_t cols) {
    const View view{type, rowMajor};
    return transpose == clblasNoTrans ? Stored{view, rows, cols} : Stored{view, cols, rows};
  };
  const auto square = [&](std::size_t size) {
    const bool lower = call.uplo == clblasLower;
    const Structure structure =
        call.isTriangular() && call.diag == clblasUnit ? Structure::unitTriangular : traitsOf(call.routine).structure;
    return Stored{
        {call.type, rowMajor, false, structure, lower}, size, size, lower ? call.above : 0, lower ? 0 : call.above};
  };
  const auto column = [](Type type, std::size_t size) { return Stored{{type}, size}; };
  const Stored vector = column(call.type, call.n);
  const Stored scalar = column(call.type, 1);
  const Stored real = column(realOf(call.type), 1);
  const Stored whole = general(call.outputType, clblasNoTrans, call.m, call.n);

  if (call.routine == Routine::gemm) {
    if (call.k == 0) return {std::nullopt, std::nullopt, whole};
    return {general(call.type, call.transA, call.m, call.k), general(call.type, call.transB, call.k, call.n), whole};
  }
  if (call.isRankK()) {
    const Stored factor = general(call.type, call.transA, call.n, call.k);
    return {factor, factor, square(call.n)};
  }
  if (call.level() == 3) return {square(call.depth()), whole, whole};
  if (call.routine <= Routine::gbmv) {
    const bool transposed = call.transA != clblasNoTrans;
    return {Stored{whole.view, call.m, call.n, call.below, call.above}, column(call.type, transposed ? call.m : call.n),
            column(call.type, transposed ? call.n : call.m)};
  }
  if (call.routine <= Routine::tpsv) return {square(call.n), vector, vector};
  if (call.routine <= Routine::gerc) return {column(call.type, call.m), vector, whole};
  if (call.level() == 2) return {vector, vector, square(call.n)};
  const Stored modifiedRotation = column(call.type, 5);
  if (call.routine <= Routine::rotm) return {vector, vector, modifiedRotation};
  if (call.routine <= Routine::dotc) return {scalar, vector, vector};
  if (call.routine <= Routine::amax) return {call.routine == Routine::amax ? column(Type::word, 1) : real, vector};
  return {scalar, scalar, real, scalar, modifiedRotation};
}

}  // namespace

const RoutineTraits& traitsOf(Routine routine) { return routineTraits.at(std::to_underlying(routine)); }

const Option& optionFor(char parameter) {
  static constexpr std::array<Option, 5> options{
      {{"RC", {101, 102}}, {"LR", {141, 142}}, {"UL", {121, 122}}, {"UN", {132, 131}}, {"NTC", {111, 112, 113}}}};
  return options.at(std::min<std::size_t>(optionLetters.find(parameter), 4));
}

int Call::option(char parameter) const {
  return std::array<int, 6>{order, side, uplo, diag, transA, transB}.at(optionLetters.find(parameter));
}

void Call::setOption(char parameter, int value) {
  if (parameter == 'o') order = static_cast<clblasOrder>(value);
  if (parameter == 's') side = static_cast<clblasSide>(value);
  if (parameter == 'u') uplo = static_cast<clblasUplo>(value);
  if (parameter == 'd') diag = static_cast<clblasDiag>(value);
  if (parameter == 't' || parameter == 'T') (parameter == 't' ? transA : transB) = static_cast<clblasTranspose>(value);
}

std::size_t saturated(std::size_t first, std::size_t count, std::size_t step) {
  std::size_t result = 0;
  return __builtin_mul_overflow(count, step, &result) || __builtin_add_overflow(result, first, &result) ? SIZE_MAX
                                                                                                        : result;
}

std::size_t Stored::contiguous() const {
  if (kind == 'B') return saturated(saturated(1, 1, below), 1, above);
  return view.rowMajor ? cols : rows;
}

std::size_t Stored::span(const Argument& argument) const {
  if (kind == 'V') return saturated(1, rows - 1, static_cast<std::size_t>(std::abs(std::int64_t{argument.increment})));
  if (kind == 'P') return saturated(0, rows / 2 + rows % 2, rows | 1U);
  // The lines beyond a band's end hold nothing.
  const std::size_t inBand = view.rowMajor ? saturated(cols, 1, below) : saturated(rows, 1, above);
  return saturated(contiguous(), (kind == 'B' ? std::min(strided(), inBand) : strided()) - 1, argument.ld);
}

StoredOperands storedOperands(const Call& call) {
  const RoutineTraits& traits = traitsOf(call.routine);
  StoredOperands operands = shapesOf(call);
  std::size_t slot = 0;
  for (const char kind : traits.signature) {
    if (std::string_view("MBPVS_").find(kind) == std::string_view::npos) continue;
    if (kind == '_') operands.at(slot).reset();
    if (std::optional<Stored>& operand = operands.at(slot)) {
      const char role = traits.roles.at(slot);
      operand->kind = kind;
      operand->written = role < 'a';
      operand->role = operand->written ? role : static_cast<char>(role - 'a' + 'A');
    }
    ++slot;
  }
  for (; slot < operands.size(); ++slot) operands.at(slot).reset();
  return operands;
}

std::string routineName(const Call& call) {
  const auto letter = [](Type type) { return std::string(1, std::string_view("hbsdcz").at(std::to_underlying(type))); };
  std::string prefix = letter(call.type);
  const std::string real = isComplex(call.type) ? letter(realOf(call.type)) : "";
  if (call.outputType != call.type) prefix += letter(call.outputType);
  if (call.routine == Routine::realScal || call.routine == Routine::rot) prefix += real;
  if (call.routine == Routine::nrm2 || call.routine == Routine::asum) prefix = real + prefix;
  if (call.routine == Routine::amax) prefix = 'i' + prefix;
  return prefix + std::string(traitsOf(call.routine).name);
}

std::vector<Call> allRoutines() {
  std::vector<Call> calls;
  for (std::size_t index = 0; index < routineCount; ++index) {
    const auto routine = static_cast<Routine>(index);
    for (const char precision : traitsOf(routine).precisions) {
      Call call{routine, numericTypes.at(std::string_view("hbsdcz").find(precision))};
      calls.push_back(call);
      call.outputType = Type::f32;
      if (isNarrow(call.type) && routine == Routine::gemm) calls.push_back(call);
    }
  }
  return calls;
}

Call findRoutine(std::string_view name) {
  std::string known;
  for (const Call& call : allRoutines()) {
    if (routineName(call) == lowerCase(name)) return call;
    known += ' ' + routineName(call);
  }
  throw std::invalid_argument(formatted("no routine is named '{}'; the routines are:{}", name, known));
}

std::string describe(const Call& call) {
  std::string letters;
  std::vector<std::size_t> sizes;
  for (const char parameter : traitsOf(call.routine).signature) {
    if (parameter != 'o' && optionLetters.contains(parameter))
      letters += optionFor(parameter).letters.at(static_cast<std::size_t>(call.option(parameter)));
    if (parameter >= 'k' && parameter <= 'n' && parameter != 'l') sizes.push_back(call.size(parameter));
  }
  std::string text = routineName(call);
  if (call.has('o')) text += call.order == clblasRowMajor ? " row" : " col";
  if (!letters.empty()) text += ' ' + letters;
  if (!sizes.empty()) text += formatted(" {}", joined(sizes, "x"));
  if (call.has('h'))
    text += call.has('l') ? formatted(" band {},{}", call.below, call.above) : formatted(" band {}", call.above);
  if (call.batching != Batching::none)
    text += formatted(" {} {}", call.batching == Batching::listed ? "list" : "batch", call.batch);
  return text;
}

}  // namespace kgen
