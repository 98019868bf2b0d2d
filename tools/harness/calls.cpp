#include "harness/calls.hpp"

#include <algorithm>

#include "model/text.hpp"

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

}  // namespace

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
  if (!std::ranges::contains(variants, letters)) {
    throw std::invalid_argument(
        formatted("{} has no variant '{}'; it has {}", routineName(call), letters, joined(variants, " ")));
  }
  const char* next = letters.data();
  for (const char option : optionsOf(call))
    call.setOption(option, static_cast<int>(optionFor(option).letters.find(*next++)));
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

}  // namespace kgen
