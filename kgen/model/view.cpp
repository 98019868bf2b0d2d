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
  addIf(view.isEncoded(),
        std::array{"", "from_f16", "from_bf16", "from_i8", "from_q8", "from_q4"}.at(std::to_underlying(view.encoding)));
  addIf(view.aligned, "aligned");
  return text;
}

}  // namespace kgen
