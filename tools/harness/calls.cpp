#include "harness/calls.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kgen {
namespace {

/// The parameters that a variant gives a letter to.
std::string optionsOf(const Call& call) {
  std::string options(traitsOf(call.routine).signature);
  std::erase_if(options, [](char letter) { return std::string_view("sutTd").find(letter) == std::string_view::npos; });
  return options;
}

std::string_view choicesOf(const Call& call, char option) {
  if (option == 's') return "LR";
  if (option == 'u') return "UL";
  if (option == 'd') return "NU";
  if (call.isRankK()) return call.isHermitian() ? "NC" : "NT";
  return isComplex(call.type) ? "NTC" : "NT";
}

double real(std::size_t count) { return static_cast<double>(count); }

double elementsOf(const Stored& stored) {
  const double all = real(stored.rows) * real(stored.cols);
  const auto corner = [](double side) { return side > 0 ? side * (side + 1) / 2 : 0; };
  if (stored.kind != 'B') return stored.view.isGeneral() ? all : corner(real(stored.rows));
  const auto beyond = [&](std::size_t band, std::size_t along, std::size_t across) {
    const double side = real(along) - 1 - real(band);
    return corner(side) - corner(side - real(across));
  };
  return all - beyond(stored.below, stored.rows, stored.cols) - beyond(stored.above, stored.cols, stored.rows);
}

}  // namespace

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
    if (routineName(call) == name) return call;
    known += ' ' + routineName(call);
  }
  throw std::invalid_argument(fmt::format("no routine is named '{}'; the routines are:{}", name, known));
}

std::vector<std::string> variantsOf(const Call& call) {
  std::vector<std::string> variants{""};
  for (const char option : optionsOf(call)) {
    std::vector<std::string> longer;
    for (const std::string& variant : variants) {
      for (const char letter : choicesOf(call, option)) longer.push_back(variant + letter);
    }
    variants = std::move(longer);
  }
  return variants;
}

void setVariant(Call& call, std::string_view letters) {
  const std::vector<std::string> variants = variantsOf(call);
  if (std::ranges::count(variants, letters) == 0) {
    throw std::invalid_argument(
        fmt::format("{} has no variant '{}'; it has {}", routineName(call), letters, fmt::join(variants, " ")));
  }
  const char* next = letters.data();
  for (const char option : optionsOf(call)) {
    const char letter = *next++;
    const auto transpose = static_cast<clblasTranspose>(letter == 'T' ? 1 : letter == 'C' ? 2 : 0);
    if (option == 's') call.side = letter == 'L' ? clblasLeft : clblasRight;
    if (option == 'u') call.uplo = letter == 'L' ? clblasLower : clblasUpper;
    if (option == 't') call.transA = transpose;
    if (option == 'T') call.transB = transpose;
    if (option == 'd') call.diag = letter == 'U' ? clblasUnit : clblasNonUnit;
  }
}

void setScalars(Call& call, Scalar alpha, Scalar beta) {
  const auto as = [&](Scalar value) { return isComplex(call.type) ? value : value.real(); };
  if (call.has('a') || call.has('r')) call.alpha = call.has('a') ? as(alpha) : alpha.real();
  if (call.has('b') || call.has('e')) call.beta = call.has('b') ? as(beta) : beta.real();
}

void layOut(Call& call, std::size_t padding) {
  const auto stored = storedOperands(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    call.operands[i].ld = stored[i]->contiguous() + padding;
    call.operands[i].stride = call.operands[i].ld * stored[i]->strided();
  }
}

bool isRead(const Call& call, const Stored& stored, std::size_t slot) {
  if (!stored.written || (call.level() == 3 && call.isTriangular())) return call.alpha != 0.0;
  if (call.routine == Routine::rotg) return slot < 2;
  if (call.routine == Routine::rotmg) return slot < 4;
  if (call.routine == Routine::copy || stored.kind == 'S') return false;
  return call.routine == Routine::rot || !(call.has('b') || call.has('e')) || call.beta != 0.0;
}

Work workOf(const Call& call) {
  const StoredOperands stored = storedOperands(call);
  Work work;
  for (std::size_t slot = 0; slot < stored.size(); ++slot) {
    if (!stored[slot]) continue;
    const double bytes = elementsOf(*stored[slot]) * bytesOf(stored[slot]->view.type) * real(call.batch);
    (!stored[slot]->written ? work.read : isRead(call, *stored[slot], slot) ? work.updated : work.written) += bytes;
  }
  const double m = real(call.m);
  const double n = real(call.n);
  const double k = real(call.k);
  double products = m * n * (call.side == clblasLeft ? m : n) / (call.isTriangular() ? 2 : 1);
  if (call.routine == Routine::gemm) products = m * n * k * real(call.batch);
  if (call.isRankK()) products = n * n * k / (call.routine >= Routine::syr2k ? 1 : 2);
  if (call.level() == 2) {
    const Stored& matrix = *stored[call.routine < Routine::ger ? 0 : 2];
    const bool twice = call.routine < Routine::ger ? matrix.view.isMirrored() : call.routine >= Routine::syr2;
    products = elementsOf(matrix) * (twice ? 2 : 1);
  }
  if (call.level() == 1) products = call.has('n') ? n : 1;
  work.flops = products * (isComplex(call.type) ? 8 : 2);
  return work;
}

}  // namespace kgen
