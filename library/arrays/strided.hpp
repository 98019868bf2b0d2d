#pragma once

#include <clBLAS-arrays.h>

#include "model/text.hpp"
#include "planning/call.hpp"
#include "runtime/opencl.hpp"

namespace kgen::arrays {

// The statuses by which a binding tells one kind of mistake from another.
inline constexpr cl_int wrongType = clblasNotImplemented;
inline constexpr cl_int wrongShape = clblasInvalidDim;
inline constexpr cl_int wrongLayout = clblasInvalidLeadDimA;

/// A macro, so that a call which is right pays nothing for the parts of the message.
#define KGEN_EXPECT(HOLDS, STATUS, ...) ((HOLDS) ? void() : throw Error(STATUS, formatted(__VA_ARGS__)))

Type typeOf(const clblasArray& array);
/// As NumPy names it.
std::string_view plainName(Type type);

using Shape = std::span<const std::size_t>;

/// SIZE_MAX if it overflows.
std::size_t elementsOf(Shape shape);

/// An array of any shape, counted in elements. It says how BLAS can step through it.
class Strided {
 public:
  Strided() = default;
  Strided(const clblasArray& array, std::string_view nameInErrors);

  [[nodiscard]] Shape shape() const { return {shape_.data(), axes_}; }
  [[nodiscard]] std::size_t size() const { return size_; }
  // The last two axes.
  [[nodiscard]] std::size_t rows() const { return shape_.at(axes_ - 2); }
  [[nodiscard]] std::size_t cols() const { return shape_.at(axes_ - 1); }
  void transpose(clblasTranspose how);

  /// Of so many axes from the last, or of all.
  void expectShape(Shape expected, bool hasBatch = false) const;

  /// 0 if the last two axes are not stored in this order.
  [[nodiscard]] std::size_t leadingDimension(clblasOrder order) const;

  /// The one step that passes through all elements of the first so many axes, in this order, if there is one.
  [[nodiscard]] std::optional<std::int64_t> evenStep(std::size_t axes, clblasOrder order = clblasRowMajor) const;

  /// As so many elements a step apart.
  [[nodiscard]] Argument asVector(std::size_t length, std::int64_t step) const;
  [[nodiscard]] std::int64_t lastStep() const { return steps_.at(axes_ - 1); }

  /// Where each item of a batch starts, when the first so many axes are broadcast to its shape.
  [[nodiscard]] std::vector<std::size_t> starts(std::size_t first, std::size_t axes, Shape batch) const;

  std::string_view name;
  Type type = Type::f32;
  bool conjugated = false;
  cl_mem buffer = nullptr;
  std::size_t offset = 0;

 private:
  std::size_t axes_ = 0;
  std::size_t size_ = 0;
  std::array<std::size_t, CLBLAS_MAX_AXES> shape_;
  std::array<std::int64_t, CLBLAS_MAX_AXES> steps_;
  const std::size_t* starts_ = nullptr;
  bool transposed_ = false;
};

}  // namespace kgen::arrays
