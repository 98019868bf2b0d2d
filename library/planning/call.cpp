#include "planning/call.hpp"

#include "model/text.hpp"

namespace kgen {
namespace {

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

  if (call.routine == Routine::omatcopy) return {whole, general(call.type, call.transA, call.m, call.n)};
  if (call.hasImage()) {
    const Convolution& shape = call.convolution;
    const Stored image = column(call.type, saturated(0, shape.images, shape.elements()));
    const Stored unfolded = column(call.type, shape.patches() * shape.patchSize());
    if (call.routine == Routine::im2col) return {image, unfolded};
    if (call.routine == Routine::col2im) return {unfolded, image};
    return {image, column(call.type, call.n * shape.patchSize()),
            column(call.type, saturated(0, shape.images, call.n * shape.patches()))};
  }
  if (call.routine == Routine::gemm) {
    if (call.k == 0) return {std::nullopt, std::nullopt, whole};
    return {general(call.type, call.transA, call.m, call.k), general(call.type, call.transB, call.k, call.n), whole};
  }
  if (call.isRankK()) {
    const Stored factor = general(call.type, call.transA, call.n, call.k);
    return {factor, factor, square(call.n)};
  }
  if (call.level() == 3) return {square(call.depth()), whole, whole};
  if (call.has(Takes::m) && !call.isUpdate()) {
    const bool transposed = call.transA != clblasNoTrans;
    return {Stored{whole.view, call.m, call.n, call.below, call.above}, column(call.type, transposed ? call.m : call.n),
            column(call.type, transposed ? call.n : call.m)};
  }
  if (call.level() == 2 && !call.isUpdate()) return {square(call.n), vector, vector};
  if (call.has(Takes::m)) return {column(call.type, call.m), vector, whole};
  if (call.level() == 2) return {vector, vector, square(call.n)};

  const Stored modifiedRotation = column(call.type, 5);
  if (call.traits().action == Action::map)
    return {vector, vector, call.routine == Routine::had ? vector : modifiedRotation};
  if (call.traits().operation == Operation::dot || call.routine == Routine::sum) return {scalar, vector, vector};
  if (call.isReduction()) return {call.isSearch() ? column(Type::word, 1) : real, vector};
  return {scalar, scalar, real, scalar, modifiedRotation};
}

auto& sizeIn(auto& call, Takes parameter) {
  auto& [mode, channels, y, x, images] = call.convolution;
  const std::array sizes{&call.m,   &call.n,   &call.k,     &call.below, &call.above, &channels,
                         &y.size,   &x.size,   &y.taps,     &x.taps,     &y.padding,  &x.padding,
                         &y.stride, &x.stride, &y.dilation, &x.dilation, &images};
  return *sizes.at(std::to_underlying(parameter) - std::to_underlying(Takes::m));
}

}  // namespace

int Call::option(Takes parameter) const {
  return std::array<int, 7>{order, side, uplo, transA, transB, diag, convolution.mode}.at(
      std::to_underlying(parameter));
}

void Call::setOption(Takes parameter, int value) {
  if (parameter == Takes::order) order = static_cast<clblasOrder>(value);
  if (parameter == Takes::side) side = static_cast<clblasSide>(value);
  if (parameter == Takes::uplo) uplo = static_cast<clblasUplo>(value);
  if (parameter == Takes::diag) diag = static_cast<clblasDiag>(value);
  if (parameter == Takes::transA) transA = static_cast<clblasTranspose>(value);
  if (parameter == Takes::transB) transB = static_cast<clblasTranspose>(value);
  if (parameter == Takes::mode) convolution.mode = value;
}

std::size_t Call::size(Takes parameter) const { return sizeIn(*this, parameter); }

void Call::setSize(Takes parameter, std::size_t value) { sizeIn(*this, parameter) = value; }

void Call::setScalar(Takes parameter, Scalar value) {
  if (parameter == Takes::alpha) alpha = value;
  if (parameter == Takes::beta) beta = value;
  if (parameter == Takes::cosine) cosine = value.real();
  if (parameter == Takes::sine) sine = value.real();
}

std::size_t saturated(std::size_t first, std::size_t count, std::size_t step) {
  const bool overflows = (step != 0 && count > SIZE_MAX / step) || count * step > SIZE_MAX - first;
  return overflows ? SIZE_MAX : first + count * step;
}

std::size_t Stored::contiguous() const {
  if (form == Form::banded) return saturated(saturated(1, 1, below), 1, above);
  return view.rowMajor ? cols : rows;
}

std::size_t Stored::span(const Argument& argument) const {
  if (form == Form::vector)
    return saturated(1, rows - 1, static_cast<std::size_t>(std::abs(std::int64_t{argument.increment})));
  if (form == Form::packed) return saturated(0, rows / 2 + rows % 2, rows | 1U);
  // The lines beyond a band's end hold nothing.
  const std::size_t inBand = view.rowMajor ? saturated(cols, 1, below) : saturated(rows, 1, above);
  return saturated(contiguous(), (form == Form::banded ? std::min(strided(), inBand) : strided()) - 1, argument.ld);
}

StoredOperands storedOperands(const Call& call) {
  const StoredOperands shapes = shapesOf(call);
  StoredOperands operands;
  for (const Formal& formal : call.traits().signature) {
    if (formal.kind != Formal::Kind::operand || !shapes.at(formal.slot)) continue;
    Stored& operand = operands.at(formal.slot).emplace(*shapes.at(formal.slot));
    operand.form = formal.form;
    operand.name = formal.name;
    operand.written = formal.written;
    // A factor of zero spares what it would multiply.
    const bool timesAlpha = !formal.written || (call.level() == 3 && call.isTriangular());
    operand.read = formal.read && (timesAlpha ? call.alpha != 0.0 : call.beta != 0.0 || !call.has(Takes::beta));
  }
  return operands;
}

std::string routineName(const Call& call) {
  const auto letter = [](Type type) { return std::string(1, std::string_view("hbsdcz").at(std::to_underlying(type))); };
  std::string prefix = letter(call.type);
  const std::string real = isComplex(call.type) ? letter(realOf(call.type)) : "";
  if (call.outputType != call.type) prefix += letter(call.outputType);
  if (call.routine == Routine::realScal || call.routine == Routine::rot) prefix += real;
  if (call.routine == Routine::nrm2 || call.routine == Routine::asum || call.routine == Routine::sum)
    prefix = real + prefix;
  if (call.isSearch()) prefix = 'i' + prefix;
  return prefix + std::string(traitsOf(call.routine).name);
}

std::vector<Call> allRoutines() {
  std::vector<Call> calls;
  for (const RoutineTraits& row : routineTable()) {
    for (const Type type : row.types) {
      Call call{row.routine, type};
      calls.push_back(call);
      call.outputType = Type::f32;
      if (isNarrow(call.type) && row.routine == Routine::gemm) calls.push_back(call);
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
  for (const Formal& formal : call.traits().signature) {
    const Takes what = formal.what;
    if (formal.kind == Formal::Kind::option && what != Takes::order)
      letters += optionFor(what).letters.at(static_cast<std::size_t>(call.option(what)));
    if (what == Takes::m || what == Takes::n || what == Takes::k) sizes.push_back(call.size(what));
  }
  std::string text = routineName(call);
  if (call.has(Takes::order)) text += call.order == clblasRowMajor ? " row" : " col";
  if (!letters.empty()) text += ' ' + letters;
  if (!sizes.empty()) text += formatted(" {}", joined(sizes, "x"));
  if (call.has(Takes::above))
    text +=
        call.has(Takes::below) ? formatted(" band {},{}", call.below, call.above) : formatted(" band {}", call.above);
  if (call.hasImage()) {
    const auto& [mode, channels, y, x, images] = call.convolution;
    text += formatted(" on {}x{}x{}x{} window {}x{} pad {}x{} stride {}x{} dilation {}x{}", images, channels, y.size,
                      x.size, y.taps, x.taps, y.padding, x.padding, y.stride, x.stride, y.dilation, x.dilation);
  }
  if (call.batching != Batching::none)
    text += formatted(" {} {}", isListed(call.batching) ? "list" : "batch", call.batch);
  return text;
}

}  // namespace kgen
