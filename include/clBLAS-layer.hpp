// The linear layer of a neural network, on typed views. For C++11.
#ifndef CLBLAS_LAYER_HPP_
#define CLBLAS_LAYER_HPP_

#include <clBLAS-ext.h>

#include <clBLAS-views.hpp>

namespace clblas {
namespace detail {

inline clblasElementType elementTypeOf(const Half* /*unused*/) { return clblasHalf; }
inline clblasElementType elementTypeOf(const Bfloat16* /*unused*/) { return clblasBfloat16; }
inline clblasElementType elementTypeOf(const float* /*unused*/) { return clblasFloat; }

template <class T>
void requireRows(const Matrix<T>& matrix, size_t rows, size_t cols, const char* reason) {
  require(matrix.rows == rows && matrix.cols == cols && matrix.count == 1 && !matrix.starts, reason);
  require(matrix.order == clblasRowMajor, "the matrices of a linear layer must be row-major", clblasInvalidLeadDimA);
}

template <class T>
void requireRun(const Vector<T>& vector, size_t size, const char* reason) {
  require(vector.size == size && vector.increment == 1 && vector.count == 1 && !vector.starts, reason);
}

}  // namespace detail

/// y = epilogue(activation(x * weights.t() + bias) + residual), for an x of `In` and a y of `Out`.
/// It shares the buffers that its operands own.
template <class In, class Out = In>
class Layer {
 public:
  /// Weights of float, `Half` or `Bfloat16`, with a row for each output.
  template <class Weight>
  explicit Layer(const Matrix<Weight>& weights) {
    take(weights, static_cast<clblasWeightFormat>(detail::elementTypeOf(static_cast<Weight*>(nullptr))));
  }

  /// Bytes, with a scale for each row.
  Layer(const Matrix<cl_char>& weights, const Vector<float>& scales) {
    take(weights, clblasWeightsInt8);
    detail::requireRun(scales, layer_.outputs, "there must be one scale for each output, with no gaps");
    layer_.scales = scales.buffer;
    layer_.offScales = scales.offset;
    owners_.push_back(scales.owner);
  }

  /// GGUF's blocks, with a row of bytes for each output.
  Layer(const Matrix<cl_uchar>& blocks, clblasWeightFormat format) {
    const size_t blockBytes = format == clblasWeightsQ8_0 ? 34 : 18;
    detail::require((format == clblasWeightsQ8_0 || format == clblasWeightsQ4_0) && blocks.cols % blockBytes == 0,
                    "each row must be whole blocks of Q8_0 or Q4_0");
    take(blocks, format);
    layer_.inputs = blocks.cols / blockBytes * 32;
  }

  Layer& bias(const Vector<Out>& values) {
    detail::requireRun(values, layer_.outputs, "the bias must have one element for each output, with no gaps");
    layer_.bias = values.buffer;
    layer_.offBias = values.offset;
    owners_.push_back(values.owner);
    return *this;
  }

  Layer& activation(clblasActivation function) {
    layer_.activation = function;
    return *this;
  }

  /// What the arguments point to is read at each call.
  Layer& epilogue(std::string expression, std::vector<clblasEpilogueArgument> arguments = {}) {
    expression_ = std::move(expression);
    arguments_ = std::move(arguments);
    return *this;
  }

  /// Packs the weights for an x of about so many rows. They must not change afterwards.
  Layer& pack(const Queue& queue, size_t rows) {
    cl_command_queue raw = queue.raw;
    detail::check(clblasPackWeights(&layer_, rows, &layer_.packed, 1, &raw, static_cast<cl_uint>(queue.waitList.size()),
                                    queue.waitList.data(), queue.event));
    packed_.reset(layer_.packed, clblasReleasePackedWeights);
    return *this;
  }

  void operator()(const Queue& queue, const Matrix<In>& x, const Matrix<Out>& y) const {
    run(queue, x, nullptr, 0, 0, y);
  }

  /// The residual may be y itself.
  void operator()(const Queue& queue, const Matrix<In>& x, const Matrix<Out>& residual, const Matrix<Out>& y) const {
    detail::requireRows(residual, y.rows, y.cols, "the residual must have the shape of y");
    run(queue, x, residual.buffer, residual.offset, residual.ld, y);
  }

 private:
  template <class Weight>
  void take(const Matrix<Weight>& weights, clblasWeightFormat format) {
    detail::requireRows(weights, weights.rows, weights.ld, "the weights must be one matrix with no gaps");
    layer_.inputs = weights.cols;
    layer_.outputs = weights.rows;
    layer_.inputType = detail::elementTypeOf(static_cast<In*>(nullptr));
    layer_.outputType = detail::elementTypeOf(static_cast<Out*>(nullptr));
    layer_.format = format;
    layer_.weights = weights.buffer;
    layer_.weightsByteOffset = weights.offset * sizeof(Weight);
    owners_.push_back(weights.owner);
  }

  void run(const Queue& queue, const Matrix<In>& x, cl_mem residual, size_t offset, size_t ld,
           const Matrix<Out>& y) const {
    detail::requireRows(x, x.rows, layer_.inputs, "x must have a column for each input");
    detail::requireRows(y, x.rows, layer_.outputs, "y must have the rows of x, and a column for each output");
    cl_command_queue raw = queue.raw;
    const auto waits = static_cast<cl_uint>(queue.waitList.size());
    clblasLayer layer = layer_;
    layer.epilogue = expression_.empty() ? nullptr : expression_.c_str();
    layer.argumentCount = arguments_.size();
    layer.arguments = arguments_.data();
    detail::check(clblasLinear(&layer, x.rows, x.buffer, x.offset, x.ld, residual, offset, ld, y.buffer, y.offset, y.ld,
                               1, &raw, waits, queue.waitList.data(), queue.event));
  }

  clblasLayer layer_ = {};
  std::string expression_;
  std::vector<clblasEpilogueArgument> arguments_;
  std::vector<std::shared_ptr<void>> owners_;
  std::shared_ptr<void> packed_;
};

}  // namespace clblas

#endif
