#include "arrays/resolve.hpp"

#include <tuple>

namespace kgen::arrays {
namespace {

/// The routine that does the same for the other kind of number, real or complex.
Routine twinOf(Routine routine) {
  using enum Routine;
  constexpr auto twins = std::to_array<std::pair<Routine, Routine>>({{hemm, symm},
                                                                     {herk, syrk},
                                                                     {her2k, syr2k},
                                                                     {hemv, symv},
                                                                     {hbmv, sbmv},
                                                                     {hpmv, spmv},
                                                                     {her, syr},
                                                                     {hpr, spr},
                                                                     {her2, syr2},
                                                                     {hpr2, spr2},
                                                                     {geru, ger},
                                                                     {gerc, ger},
                                                                     {ger, geru},
                                                                     {dotu, dot},
                                                                     {dotc, dot},
                                                                     {dot, dotu}});
  const auto found = std::ranges::find(twins, routine, &std::pair<Routine, Routine>::first);
  return found != twins.end() ? found->second : routine;
}

/// The type of the first operand that is read.
Type inputType(const RoutineTraits& row, std::span<const clblasArray> arrays) {
  std::size_t count = 0;
  std::optional<std::size_t> first;
  for (const Formal& formal : row.signature) {
    if (formal.read && !first) first = count;
    if (formal.kind == Formal::Kind::operand) ++count;
  }
  KGEN_EXPECT(arrays.size() == count, clblasInvalidValue, "{} takes {} arrays, not {}", row.name, count, arrays.size());
  return typeOf(arrays[first.value()]);
}

void takeScalar(Call& call, const Formal& formal, const clblasOptions& options) {
  const auto& [real, imaginary] =
      formal.what == Takes::alpha || formal.what == Takes::cosine ? options.alpha : options.beta;
  constexpr std::array names{"alpha", "beta", "the cosine", "the sine"};
  KGEN_EXPECT(imaginary == 0 || (isComplex(call.type) && !formal.isReal), wrongType, "{} must be real in {} on {}",
              names.at(std::to_underlying(formal.what) - std::to_underlying(Takes::alpha)), call.traits().name,
              plainName(call.type));
  // The planner must see the 0 or 1 that a kernel would.
  const Scalar exact(real, imaginary);
  call.setScalar(formal.what, isDouble(call.type) ? exact : Scalar(std::complex<float>(exact)));
}

void takeOption(Call& call, Takes what, const clblasOptions& options) {
  constexpr std::array names{"order", "side", "uplo", "transA", "transB", "diag", "mode"};
  const std::array<int, names.size()> values{call.order,     options.side, options.uplo, options.transA,
                                             options.transB, options.diag, options.mode};
  const int value = values.at(std::to_underlying(what));
  KGEN_EXPECT(static_cast<std::size_t>(value) < optionFor(what).letters.size(), clblasInvalidValue,
              "{} is {}, which is out of range", names.at(std::to_underlying(what)), value);
  call.setOption(what, value);
}

void takeWindow(Call& call, const clblasOptions& options) {
  const auto along = [&](std::size_t axis) {
    KGEN_EXPECT(options.stride[axis] != 0 && options.dilation[axis] != 0, wrongShape,
                "the stride and the dilation must be 1 or more");
    return Convolution::Along{
        .padding = options.padding[axis], .stride = options.stride[axis], .dilation = options.dilation[axis]};
  };
  call.convolution.y = along(0);
  call.convolution.x = along(1);
}

}  // namespace

Call resolve(std::string_view name, const clblasOptions& options, std::span<const clblasArray> arrays) {
  const std::span table = routineTable();
  const auto row = std::ranges::find_if(table, [&](const RoutineTraits& each) {
    // Two letters rule out nearly every row, far sooner than a call of memcmp.
    return each.name.size() == name.size() && each.name[0] == name[0] && each.name[1] == name[1] && each.name == name;
  });
  KGEN_EXPECT(row != table.end(), clblasInvalidValue, "no routine is named '{}'", name);
  Call call{.routine = row->routine, .type = inputType(*row, arrays), .firstIndex = 0};
  if (!std::ranges::contains(row->types, call.type)) call.routine = twinOf(call.routine);
  KGEN_EXPECT(std::ranges::contains(call.traits().types, call.type), wrongType, "{} does not take arrays of {}", name,
              plainName(call.type));
  if (call.routine == Routine::scal && isComplex(call.type) && options.alpha[1] == 0) call.routine = Routine::realScal;
  if (call.routine == Routine::gemm && isNarrow(call.type) && computedAs(typeOf(arrays.back())) == Type::f32)
    call.outputType = typeOf(arrays.back());
  for (const Formal& formal : call.traits().signature) {
    if (formal.kind == Formal::Kind::scalar) takeScalar(call, formal, options);
    if (formal.kind == Formal::Kind::option && formal.what != Takes::order) takeOption(call, formal.what, options);
    if (formal.what == Takes::below) std::tie(call.below, call.above) = std::pair(options.below, options.above);
    if (formal.what == Takes::mode) takeWindow(call, options);
  }
  KGEN_EXPECT(call.hasValidTranspose(), clblasInvalidValue, "{} must {}conjugate what it transposes", name,
              call.isHermitian() ? "" : "not ");
  return call;
}

}  // namespace kgen::arrays
