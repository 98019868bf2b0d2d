#include "api/layer.hpp"

#include <xxhash.h>

#include <cstring>

#include "planning/routines.hpp"

namespace kgen {
namespace {

constexpr std::array elementTypes{Type::f16, Type::bf16, Type::f32};
constexpr std::array weightEncodings{Encoding::f16, Encoding::bf16, Encoding::plain,
                                     Encoding::i8,  Encoding::q8,   Encoding::q4};
constexpr std::size_t mostLayerOperands = 6;
constexpr std::size_t mostEpilogueArguments = 32;
constexpr std::size_t longestEpilogue = 1 << 16;

const clblasLayer& withValidShape(const clblasLayer* layer, std::size_t rows) {
  require(layer != nullptr, clblasInvalidValue, "the layer is null");
  requireEnum("inputType", layer->inputType, elementTypes.size());
  requireEnum("outputType", layer->outputType, elementTypes.size());
  requireEnum("format", layer->format, weightEncodings.size());
  requireEnum("activation", layer->activation, 4);
  for (const auto& [name, size] : {std::pair{"rows", rows}, {"inputs", layer->inputs}, {"outputs", layer->outputs}})
    require(size != 0 && size <= largestSize, clblasInvalidDim, "{} must be from 1 to 2^29", name);
  require((layer->scales != nullptr) == (layer->format == clblasWeightsInt8), clblasInvalidValue,
          "weights in int8 need scales, and no others take them");
  return *layer;
}

Stored columnsOf(Type type, std::size_t rows, std::size_t cols, char name, std::string_view title) {
  return {.view = {type},
          .rows = rows,
          .cols = cols,
          .name = name,
          .read = name != 'Y',
          .written = name == 'Y',
          .title = title};
}

}  // namespace

LayerCall::LayerCall(const clblasLayer* layer, std::size_t rows, cl_context context)
    : layer_(withValidShape(layer, rows)), context_(context) {
  operands_.reserve(mostLayerOperands);
  const Type input = elementTypes.at(layer_.inputType);
  const Type output = elementTypes.at(layer_.outputType);
  View weights{.rowMajor = true, .encoding = weightEncodings.at(layer_.format)};
  View x{.rowMajor = true,
         .aligned = layer_.inputs * bytesOf(input) % alignedBytes == 0,
         .encoding = weightEncodings.at(layer_.inputType)};
  // If the type of X holds every weight exactly, engines can multiply in that type. Else both are taken as floats.
  if (weights.encoding == x.encoding || weights.encoding == Encoding::i8) {
    weights.type = x.type = input;
    if (weights.encoding == x.encoding) weights.encoding = Encoding::plain;
    x.encoding = Encoding::plain;
  }
  const std::int64_t inputs = toSigned(layer_.inputs);
  product_ = {.a = {.view = weights, .ld = inputs},
              .b = {.view = x, .ld = inputs},
              .c = {.view = {.type = output, .aligned = true}, .ld = toSigned(layer_.outputs)},
              .sizes = {toSigned(layer_.outputs), toSigned(rows), inputs},
              .last = {&finish_}};
  checkWeights();
  finish_.fused = {layer_.scales != nullptr, layer_.bias != nullptr, static_cast<Activation>(layer_.activation)};
  const auto column = [&](Type type, std::string_view title, cl_mem buffer, std::size_t offset) {
    const Operand operand =
        checkColumns(columnsOf(type, layer_.outputs, 1, 'B', title), {buffer, offset, roundUp(layer_.outputs, 8)});
    product_.c.view.aligned = product_.c.view.aligned && operand.kernelView().aligned;
    return operand;
  };
  if (finish_.fused.scales) finish_.scales = column(Type::f32, "scales", layer_.scales, layer_.offScales);
  if (finish_.fused.bias) finish_.bias = column(output, "bias", layer_.bias, layer_.offBias);
  if (layer_.epilogue != nullptr) checkEpilogue();
}

const LayerCall::Checked& LayerCall::check(const Stored& stored, const Argument& argument) {
  Checked& checked = operands_.emplace_back(stored, argument);
  checked.place = validateBuffer({}, checked.stored, checked.argument, context_);
  return checked;
}

Operand LayerCall::checkColumns(const Stored& stored, const Argument& argument) {
  const int letter = stored.name == 'X' ? 1 : 2;
  require(argument.ld >= stored.rows, clblasInvalidLeadDimA + letter,
          "the leading dimension of {} is {}; it must be at least {}", stored.title, argument.ld, stored.rows);
  const Argument& checked = check(stored, argument).argument;
  const bool aligned = checked.bufferAligned && checked.ld % stored.view.alignedElements() == 0;
  return {.view = {.type = stored.view.type, .aligned = aligned},
          .buffer = checked.buffer,
          .offset = toSigned(checked.offset),
          .ld = toSigned(checked.ld),
          .writeOnly = checked.writeOnly};
}

void LayerCall::checkWeights() {
  Operand& weights = product_.a;
  const View view = weights.view;
  const std::size_t unit = view.hasBlocks() ? 2 : bytesOf(view.storedType());
  require(!view.hasBlocks() || layer_.inputs % blockElements == 0, clblasInvalidDim,
          "inputs is {}, but weights in blocks need a multiple of {}", layer_.inputs, blockElements);
  require(layer_.weightsByteOffset % unit == 0, clblasInvalidValue, "weightsByteOffset must be a multiple of {}", unit);
  const std::size_t rowBytes =
      view.hasBlocks() ? layer_.inputs / blockElements * blockBytes(view.encoding) : layer_.inputs * unit;
  const Checked& bytes = check(columnsOf(Type::i8, rowBytes, layer_.outputs, 'A', "weights, as bytes,"),
                               {layer_.weights, layer_.weightsByteOffset, rowBytes});
  weights.buffer = layer_.weights;
  (view.hasBlocks() ? weights.origin : weights.offset) =
      toSigned(layer_.weightsByteOffset / (view.hasBlocks() ? 1 : unit));
  weights.view.aligned = bytes.argument.bufferAligned && layer_.inputs % view.alignedElements() == 0;
}

void LayerCall::checkEpilogue() {
  require(layer_.argumentCount <= mostEpilogueArguments && (layer_.argumentCount == 0 || layer_.arguments != nullptr),
          clblasInvalidValue, "an epilogue takes a list of at most {} arguments", mostEpilogueArguments);
  const auto text = [](const char* given) {
    require(given != nullptr && strnlen(given, longestEpilogue + 1) <= longestEpilogue, clblasInvalidValue,
            "a text of the epilogue is null, or longer than {} bytes", longestEpilogue);
    return std::string(given);
  };
  UserEpilogue& epilogue = finish_.epilogue.emplace(text(layer_.epilogue), std::vector<UserEpilogue::Extra>(), true);
  std::string whole = epilogue.expression;
  for (const clblasEpilogueArgument& argument : std::span(layer_.arguments, layer_.argumentCount)) {
    const auto& [type, name] = epilogue.parameters.emplace_back(text(argument.type), text(argument.name));
    require(argument.value != nullptr, clblasInvalidValue, "the epilogue's argument '{}' has no value", name);
    finish_.arguments.emplace_back(static_cast<const std::byte*>(argument.value), argument.size);
    whole += formatted(";{};{}", type, name);
  }
  try {
    epilogue.validate();
  } catch (const std::invalid_argument& error) {
    throw Error(clblasInvalidValue, error.what());
  }
  const XXH128_hash_t hash = XXH3_128bits(whole.data(), whole.size());
  std::memcpy(finish_.fused.expression.data(), &hash, finish_.fused.expression.size());
}

void LayerCall::bind(Argument x, Argument residual, Argument y) {
  const auto rows = static_cast<std::size_t>(product_.sizes.n);
  const Type output = product_.c.view.type;
  const Operand input = checkColumns(columnsOf(elementTypes.at(layer_.inputType), layer_.inputs, rows, 'X', "X"), x);
  View view = product_.b.view;
  view.aligned = input.view.aligned;
  product_.b = input;
  product_.b.view = view;
  bool aligned = product_.c.view.aligned;
  finish_.fused.residual = residual.buffer != nullptr;
  if (finish_.fused.residual) {
    finish_.residual = checkColumns(columnsOf(output, layer_.outputs, rows, 'C', "R"), residual);
    aligned = aligned && finish_.residual.kernelView().aligned;
  }
  product_.c = checkColumns(columnsOf(output, layer_.outputs, rows, 'Y', "Y"), y);
  product_.c.view.aligned = product_.c.view.aligned && aligned && (y.offset % product_.c.view.alignedElements() == 0);

  const Checked& result = operands_.back();
  const auto start = [&](const Checked& each) { return each.place.origin + each.argument.offset * bytesOf(output); };
  for (const Checked& other : std::span(operands_).first(operands_.size() - 1)) {
    if (!overlap({}, result.place, other.place)) continue;
    require(other.stored.name == 'C' && start(other) == start(result) && (rows == 1 || residual.ld == y.ld),
            clblasInvalidValue, "Y is written, and overlaps {}",
            other.stored.name == 'A' ? "the weights" : other.stored.title);
    // Y must then hold no partial sums.
    product_.c.writeOnly = true;
  }
}

std::string LayerCall::title() const {
  constexpr std::array formats{"f16", "bf16", "f32", "int8", "q8_0", "q4_0"};
  return formatted("linear {}x{}x{} on {} with weights in {}", product_.sizes.n, layer_.outputs, layer_.inputs,
                   nameOf(elementTypes.at(layer_.inputType)), formats.at(layer_.format));
}

}  // namespace kgen
