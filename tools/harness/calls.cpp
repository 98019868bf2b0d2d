#include "harness/calls.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace kgen {
namespace {

/// The parameters that a variant gives a letter to.
std::vector<Takes> optionsOf(const Call& call) {
  std::vector<Takes> options;
  for (const Formal& formal : call.traits().signature) {
    if (formal.kind == Formal::Kind::option && formal.what != Takes::order) options.push_back(formal.what);
  }
  return options;
}

std::string_view choicesOf(const Call& call, Takes option) {
  if (option == Takes::side) return "LR";
  if (option == Takes::uplo) return "UL";
  if (option == Takes::diag) return "NU";
  if (option == Takes::mode) return "XC";
  if (call.isRankK()) return call.isHermitian() ? "NC" : "NT";
  return isComplex(call.type) ? "NTC" : "NT";
}

}  // namespace

std::vector<std::string> variantsOf(const Call& call) {
  std::vector<std::string> variants{""};
  for (const Takes option : optionsOf(call)) {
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
  if (!std::ranges::contains(variants, letters)) {
    throw std::invalid_argument(
        formatted("{} has no variant '{}'; it has {}", routineName(call), letters, joined(variants, " ")));
  }
  const char* next = letters.data();
  for (const Takes option : optionsOf(call))
    call.setOption(option, static_cast<int>(optionFor(option).letters.find(*next++)));
}

void setScalars(Call& call, Scalar alpha, Scalar beta) {
  for (const Formal& formal : call.traits().signature) {
    const Scalar value = formal.what == Takes::alpha || formal.what == Takes::cosine ? alpha : beta;
    call.setScalar(formal.what, isComplex(call.type) && !formal.isReal ? value : value.real());
  }
}

void layOut(Call& call, std::size_t padding) {
  const auto stored = storedOperands(call);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) continue;
    call.operands[i].ld = stored[i]->contiguous() + padding;
    const bool isVector = stored[i]->form == Form::vector;
    call.operands[i].stride =
        isVector ? stored[i]->span(call.operands[i]) + padding : call.operands[i].ld * stored[i]->strided();
  }
}

}  // namespace kgen
