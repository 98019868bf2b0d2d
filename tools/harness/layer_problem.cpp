#include "harness/layer_problem.hpp"

#include <numbers>
#include <random>

namespace kgen {
namespace {

/// The first three formats are in the order of `Type`.
Type typeOfFormat(unsigned format) { return static_cast<Type>(format); }

HostArray randomValues(Type type, std::size_t count, double largest) {
  std::minstd_rand random(static_cast<unsigned>(count));
  std::uniform_real_distribution<double> uniform(-largest, largest);
  HostArray array(type, count);
  for (std::size_t i = 0; i < count; ++i) array.set(i, uniform(random));
  return array;
}

double activate(clblasActivation activation, double value) {
  const double cubic = std::sqrt(2 / std::numbers::pi) * (value + 0.044715 * value * value * value);
  return std::array{value, std::max(value, 0.0), value * (1 + std::tanh(cubic)) / 2, value / (1 + std::exp(-value))}.at(
      activation);
}

}  // namespace

const std::vector<std::string>& weightFormatNames() {
  static const std::vector<std::string> names{"half", "bfloat16", "float", "int8", "q8_0", "q4_0"};
  return names;
}

const std::vector<std::string>& activationNames() {
  static const std::vector<std::string> names{"none", "relu", "gelu", "silu"};
  return names;
}

std::size_t LayerProblem::weightBytes(const LayerShape& shape) {
  return shape.outputs * shape.inputs * std::array<std::size_t, 6>{64, 64, 128, 32, 34, 18}.at(shape.format) / 32;
}

LayerProblem::LayerProblem(const LayerShape& given, const Compute& compute, std::size_t copies)
    : shape(given),
      compute_(compute),
      weightsOnHost_(weightBytes(shape)),
      xOnHost_(randomValues(typeOfFormat(shape.type), shape.gap + shape.rows * (shape.inputs + shape.gap), 1)),
      yOnHost_(randomValues(typeOfFormat(shape.outputType), shape.gap + shape.rows * (shape.outputs + shape.gap), 1)),
      biasOnHost_(randomValues(yOnHost_.type(), shape.gap + shape.outputs, 1)),
      scalesOnHost_(randomValues(Type::f32, shape.gap + shape.outputs, 0.03 / std::sqrt(shape.inputs))) {
  std::minstd_rand random(1);
  for (std::uint8_t& byte : weightsOnHost_) byte = static_cast<std::uint8_t>(random() >> 8U);
  // Sums are then about 1, where activations bend. A prime number of values repeats in no row.
  const double size = std::array{3.0, 3.0, 3.0, 0.0, 0.03, 0.4}.at(shape.format) / std::sqrt(shape.inputs);
  const HostArray values =
      randomValues(shape.format < clblasWeightsInt8 ? typeOfFormat(shape.format) : Type::f16, 10007, size);
  const std::size_t step = shape.format == clblasWeightsQ8_0   ? 34
                           : shape.format == clblasWeightsQ4_0 ? 18
                                                               : values.elementBytes();
  for (std::size_t i = 0; shape.format != clblasWeightsInt8 && i < weightsOnHost_.size() / step; ++i)
    std::memcpy(&weightsOnHost_[i * step], values.data(i % values.size()), values.elementBytes());

  weights = cl::Buffer(compute.context, CL_MEM_READ_ONLY, 4 * shape.gap + copies * weightBytes());
  for (std::size_t copy = 0; copy < copies; ++copy)
    compute.queue.enqueueWriteBuffer(weights, CL_TRUE, layer(copy).weightsByteOffset, weightBytes(),
                                     weightsOnHost_.data());
  for (const auto& [buffer, array] : {std::pair{&x, &xOnHost_},
                                      {&y, &yOnHost_},
                                      {&residual, &yOnHost_},
                                      {&bias_, &biasOnHost_},
                                      {&scales_, &scalesOnHost_}})
    *buffer = cl::Buffer(compute.context, CL_MEM_COPY_HOST_PTR, array->bytes(), array->data());
}

clblasLayer LayerProblem::layer(std::size_t copy) const {
  return {shape.inputs,
          shape.outputs,
          shape.type,
          shape.outputType,
          shape.format,
          weights(),
          4 * shape.gap + copy * weightBytes(),
          shape.format == clblasWeightsInt8 ? scales_() : nullptr,
          shape.gap,
          shape.hasBias ? bias_() : nullptr,
          shape.gap,
          shape.activation,
          nullptr,
          0,
          nullptr,
          nullptr};
}

clblasStatus LayerProblem::enqueue(const clblasLayer& layer) const {
  cl_command_queue queue = compute_.queue();
  const std::size_t gap = shape.gap;
  return clblasLinear(&layer, shape.rows, x(), gap, shape.inputs + gap, shape.hasResidual ? residual() : nullptr, gap,
                      shape.outputs + gap, y(), gap, shape.outputs + gap, 1, &queue, 0, nullptr, nullptr);
}

double LayerProblem::weight(std::size_t output, std::size_t input) const {
  const std::size_t index = output * shape.inputs + input;
  const std::uint8_t* const bytes = weightsOnHost_.data();
  if (shape.format < clblasWeightsInt8)
    return decode(typeOfFormat(shape.format), bytes + index * bytesOf(typeOfFormat(shape.format))).real();
  if (shape.format == clblasWeightsInt8)
    return static_cast<std::int8_t>(bytes[index]) * scalesOnHost_.get(shape.gap + output).real();
  const std::uint8_t* const block = bytes + index / 32 * (shape.format == clblasWeightsQ8_0 ? 34 : 18);
  const int pair = block[2 + index % 16];
  const int integer = shape.format == clblasWeightsQ8_0 ? static_cast<std::int8_t>(block[2 + index % 32])
                                                        : (index % 32 < 16 ? pair % 16 : pair / 16) - 8;
  return integer * decode(Type::f16, block).real();
}

double LayerProblem::worstError(std::size_t samples,
                                const std::function<double(double, std::size_t, std::size_t)>& epilogue) const {
  HostArray after = yOnHost_;
  compute_.queue.enqueueReadBuffer(y, CL_TRUE, 0, after.bytes(), after.data());
  const std::size_t ld = shape.outputs + shape.gap;
  for (std::size_t i = 0; i < after.size() && shape.gap != 0; ++i) {
    if (i % ld < shape.gap && after.get(i) != yOnHost_.get(i)) return INFINITY;
  }
  const std::size_t count = shape.rows * shape.outputs;
  std::minstd_rand random(2);
  double worst = 0;
  for (std::size_t sample = 0; sample < std::min(samples, count); ++sample) {
    const std::size_t element = samples >= count ? sample : random() % count;
    const std::size_t row = element / shape.outputs;
    const std::size_t col = element % shape.outputs;
    double sum = shape.hasBias ? biasOnHost_.get(shape.gap + col).real() : 0;
    double size = std::abs(sum);
    for (std::size_t k = 0; k < shape.inputs; ++k) {
      const double term = weight(col, k) * xOnHost_.get(shape.gap + row * (shape.inputs + shape.gap) + k).real();
      sum += term;
      size += std::abs(term);
    }
    const std::size_t index = shape.gap + row * ld + col;
    const double added = shape.hasResidual ? yOnHost_.get(index).real() : 0;
    double exact = activate(shape.activation, sum) + added;
    if (epilogue) exact = epilogue(exact, row, col);
    // No activation is steeper than 1.13, and each takes a few roundings.
    const double terms = std::min(static_cast<double>(shape.inputs) + 4, 36 + 2 * std::sqrt(shape.inputs));
    const double roundings = shape.activation > clblasRelu ? 1.13 * terms + 8 : terms;
    const double lastRounding = std::array{0x1p-11, 0x1p-8, 0x1p-24}.at(shape.outputType);
    const double bound =
        roundings * 0x1p-24 * (size + std::abs(added)) + lastRounding * std::max(std::abs(exact), 0x1p-14);
    const double error = std::abs(after.get(index).real() - exact) / bound;
    if (std::isnan(error)) return INFINITY;
    worst = std::max(worst, error);
  }
  return worst;
}

}  // namespace kgen
