#include "harness/calls.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kgen {
namespace {

/// The choices at each position of a variant.
std::vector<std::string_view> lettersOf(const Level3Call& call) {
  const std::string_view transposes = isComplex(call.type) ? "NTC" : "NT";
  if (call.routine == Routine::gemm) return {transposes, transposes};
  if (call.isRankUpdate()) return {"UL", call.isHermitian() ? "NC" : "NT"};
  if (call.isTriangular()) return {"LR", "UL", transposes, "NU"};
  return {"LR", "UL"};
}

}  // namespace

std::vector<Level3Call> allRoutines() {
  std::vector<Level3Call> calls;
  for (std::size_t routine = 0; routine < routineNames.size(); ++routine) {
    for (const Type type : numericTypes) {
      Level3Call call{static_cast<Routine>(routine), type};
      if ((call.isHermitian() && !isComplex(type)) || (isNarrow(type) && call.routine != Routine::gemm)) continue;
      calls.push_back(call);
      call.outputType = Type::f32;
      if (isNarrow(type)) calls.push_back(call);
    }
  }
  return calls;
}

Level3Call findRoutine(std::string_view name) {
  std::string known;
  for (const Level3Call& call : allRoutines()) {
    if (routineName(call) == name) return call;
    known += ' ' + routineName(call);
  }
  throw std::invalid_argument(fmt::format("no routine is named '{}'; the routines are:{}", name, known));
}

std::vector<std::string> variantsOf(const Level3Call& call) {
  std::vector<std::string> variants{""};
  for (const std::string_view choices : lettersOf(call)) {
    std::vector<std::string> longer;
    for (const std::string& variant : variants) {
      for (const char letter : choices) longer.push_back(variant + letter);
    }
    variants = std::move(longer);
  }
  return variants;
}

void setVariant(Level3Call& call, std::string_view letters) {
  const std::vector<std::string> variants = variantsOf(call);
  if (std::ranges::count(variants, letters) == 0) {
    throw std::invalid_argument(
        fmt::format("{} has no variant '{}'; it has {}", routineName(call), letters, fmt::join(variants, " ")));
  }
  const char* next = letters.data();
  const auto transpose = [&] { return static_cast<clblasTranspose>(std::string_view("NTC").find(*next++)); };
  if (call.routine == Routine::gemm) {
    call.transA = transpose();
    call.transB = transpose();
    return;
  }
  if (!call.isRankUpdate()) call.side = *next++ == 'L' ? clblasLeft : clblasRight;
  call.uplo = *next++ == 'L' ? clblasLower : clblasUpper;
  if (call.isRankUpdate() || call.isTriangular()) call.transA = transpose();
  if (call.isTriangular()) call.diag = *next == 'U' ? clblasUnit : clblasNonUnit;
}

void layOut(Level3Call& call, std::size_t padding) {
  const auto stored = storedMatrices(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    call.matrices[i].ld = stored[i]->contiguous() + padding;
    call.matrices[i].stride = call.matrices[i].ld * stored[i]->strided();
  }
}

double flopsOf(const Level3Call& call) {
  const auto m = static_cast<double>(call.m);
  const auto n = static_cast<double>(call.n);
  const auto k = static_cast<double>(call.k);
  double products = m * n * (call.side == clblasLeft ? m : n) / (call.isTriangular() ? 2 : 1);
  if (call.routine == Routine::gemm) products = m * n * k * static_cast<double>(call.batch);
  if (call.isRankUpdate()) products = n * n * k / (call.routine >= Routine::syr2k ? 1 : 2);
  return products * (isComplex(call.type) ? 8 : 2);
}

}  // namespace kgen
