#pragma once

#include <clBLAS-ext.h>

#include "harness/devices.hpp"
#include "planning/plan.hpp"
#include "runtime/host_values.hpp"

namespace kgen {

/// The names of the values of `clblasWeightFormat`, of which the first three are those of `clblasElementType` too.
const std::vector<std::string>& weightFormatNames();
const std::vector<std::string>& activationNames();

struct LayerShape {
  std::size_t rows;
  std::size_t outputs;
  std::size_t inputs;
  clblasWeightFormat format;
  clblasElementType type = clblasFloat;
  clblasActivation activation = clblasNoActivation;
  bool hasBias = false;
  bool hasResidual = false;
  std::size_t gap = 0;  ///< The elements before each operand, and between rows.
  clblasElementType outputType = type;
};

/// A linear layer with random operands on a device, and their values on the host.
class LayerProblem {
 public:
  /// The weights' buffer holds so many copies of them.
  LayerProblem(const LayerShape& given, const Compute& compute, std::size_t copies = 1);

  /// The layer with one of those copies.
  [[nodiscard]] clblasLayer layer(std::size_t copy = 0) const;
  clblasStatus enqueue(const clblasLayer& layer) const;

  /// Waits for the queue. Gives the worst error of so many elements of Y over its bound, or infinity if its gaps have
  /// changed. `epilogue` must not magnify errors.
  [[nodiscard]] double worstError(
      std::size_t samples,
      const std::function<double(double value, std::size_t row, std::size_t col)>& epilogue = {}) const;

  [[nodiscard]] std::size_t weightBytes() const { return weightsOnHost_.size(); }
  static std::size_t weightBytes(const LayerShape& shape);

  const LayerShape shape;
  cl::Buffer weights;
  cl::Buffer x;
  cl::Buffer residual;  ///< It starts with the same values as Y.
  cl::Buffer y;

 private:
  [[nodiscard]] double weight(std::size_t output, std::size_t input) const;

  const Compute& compute_;
  std::vector<std::uint8_t> weightsOnHost_;
  HostArray xOnHost_;
  HostArray yOnHost_;
  HostArray biasOnHost_;
  HostArray scalesOnHost_;
  cl::Buffer bias_;
  cl::Buffer scales_;
};

}  // namespace kgen
