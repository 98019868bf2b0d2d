#include "model/view.hpp"

namespace kgen {

std::string describe(const View& view, char separator) {
  constexpr std::array structures{"", "symmetric", "hermitian", "triangular", "unit"};
  std::string text(nameOf(view.type));
  const auto addIf = [&](bool condition, const char* word) {
    if (condition) (text += separator) += word;
  };
  addIf(true, view.rowMajor ? "row" : "col");
  addIf(view.conjugate, "conj");
  addIf(!view.isGeneral(), structures.at(std::to_underlying(view.structure)));
  addIf(!view.isGeneral(), view.lower ? "lower" : "upper");
  addIf(view.storage != Storage::strided, view.isPatches() ? "patches" : "packed");
  addIf(view.aligned, "aligned");
  return text;
}

}  // namespace kgen
