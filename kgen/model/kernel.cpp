#include "model/kernel.hpp"

#include <set>

#include "model/text.hpp"

namespace kgen {

const FieldTraits& traitsOf(Field field) {
  static constexpr auto fields = std::to_array<FieldTraits>({{"m", "int"},
                                                             {"n", "int"},
                                                             {"k", "int"},
                                                             {"shortfall", "int"},
                                                             {"parts", "int"},
                                                             {"groups", "int"},
                                                             {"firstIndex", "uint"},
                                                             {"shares", "int"},
                                                             {"blockRows", "int"},
                                                             {"outputRows", "int"},
                                                             {"count", "long"},
                                                             {"pattern", "uchar16"},
                                                             {"alpha", ""},
                                                             {"beta", ""},
                                                             {"cosine", ""},
                                                             {"sine", ""},
                                                             {"cornerRow", "int"},
                                                             {"cornerCol", "int"},
                                                             {"buffer", "", true},
                                                             {"origin", "long", true},
                                                             {"offset", "long", true},
                                                             {"ld", "long", true},
                                                             {"stride", "long", true},
                                                             {"placeInList", "long", true},
                                                             {"diagonal", "int", true},
                                                             {"lowest", "int", true},
                                                             {"highest", "int", true},
                                                             {"corner", "int4", true},
                                                             {"alongY", "int4", true},
                                                             {"alongX", "int4", true},
                                                             {"byOutputs", "int4", true},
                                                             {"byLines", "int4", true},
                                                             {"byWindow", "int4", true},
                                                             {"byTaps", "int4", true},
                                                             {"byStrideY", "int4", true},
                                                             {"byStrideX", "int4", true}});
  return fields.at(std::to_underlying(field));
}

std::string nameOf(Parameter parameter) {
  const FieldTraits& field = traitsOf(parameter.field);
  return formatted("{}{}", field.name, field.ofOperand ? nameOf(parameter.role) : "");
}

std::string sourceOf(std::span<const Kernel> kernels) {
  std::string source;
  std::set<std::string_view> written;
  for (const Kernel& kernel : kernels) {
    for (const std::string& piece : kernel.preamble) {
      if (written.insert(piece).second) source += piece + '\n';
    }
    source += kernel.definition + '\n';
  }
  return source;
}

std::string describeProblem(const KernelSpec& spec) {
  constexpr std::array operations{"",
                                  "swap",
                                  "scal",
                                  "copy",
                                  "axpy",
                                  "rot",
                                  "rotm",
                                  "had",
                                  "dot",
                                  "nrm2",
                                  "asum",
                                  "sum",
                                  "amax",
                                  "amin",
                                  "max",
                                  "min",
                                  "both triangles",
                                  "sum of columns",
                                  "sum of the parts of K",
                                  "sum of a few parts of K",
                                  "short lines",
                                  "chained",
                                  "B is A",
                                  "",
                                  ""};
  if (!followsStrategy(spec.generator)) {
    const std::string_view operation = operations.at(std::to_underlying(spec.operation));
    return formatted("{}{}input ({}), output ({})", operation, operation.empty() ? "" : ", ", describe(spec.a),
                     describe(spec.c));
  }
  constexpr std::array batchings{"", ", strided batch", ", listed batch", ", listed batch with its own scalars"};
  std::string text = formatted("A ({}), B ({}), C ({}){}", describe(spec.a), describe(spec.b.transposed()),
                               describe(spec.c), batchings.at(std::to_underlying(spec.batching)));
  if (spec.operation == Operation::gram) text += ", B is A";
  if (spec.operation == Operation::packedAhead) text += ", A was packed ahead";
  if (spec.fused != Fused{}) text += ", with an epilogue";
  if (spec.gate.rows != 0) text += formatted(", flagged {}x{} tiles only", spec.gate.rows, spec.gate.cols);
  return text;
}

}  // namespace kgen
