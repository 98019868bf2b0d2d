#include "arrays/strided.hpp"

#include <bit>
#include <climits>
#include <functional>

namespace kgen::arrays {
namespace {

constexpr std::array arrayTypes{Type::f16, Type::bf16, Type::f32, Type::f64, Type::c32, Type::c64, Type::word};
constexpr std::array<std::string_view, 7> arrayTypeNames{"float16",   "bfloat16",   "float32", "float64",
                                                         "complex64", "complex128", "uint32"};

/// first + count * step. Outside any buffer it is SIZE_MAX, which the validator refuses.
std::size_t stepped(std::size_t first, std::size_t count, std::int64_t step) {
  if (step >= 0) return saturated(first, count, static_cast<std::size_t>(step));
  const std::size_t back = saturated(0, count, -static_cast<std::size_t>(step));
  return back <= first && first != SIZE_MAX ? first - back : SIZE_MAX;
}

}  // namespace

Type typeOf(const clblasArray& array) {
  const auto code = static_cast<unsigned>(array.type);
  KGEN_EXPECT(code < arrayTypes.size(), clblasInvalidValue, "an array's type is {}, which is out of range", code);
  return arrayTypes.at(code);
}

std::string_view plainName(Type type) {
  return arrayTypeNames.at(std::ranges::find(arrayTypes, type) - arrayTypes.begin());
}

std::size_t elementsOf(Shape shape) {
  return std::ranges::fold_left(shape, std::size_t{1}, std::bind_front(saturated, 0));
}

Strided::Strided(const clblasArray& array, std::string_view nameInErrors)
    : name(nameInErrors),
      type(typeOf(array)),
      conjugated(array.conjugated != CL_FALSE && isComplex(type)),
      buffer(array.buffer),
      axes_(array.axes),
      starts_(array.starts) {
  KGEN_EXPECT(axes_ <= CLBLAS_MAX_AXES, wrongShape, "{} has more than {} axes", name, CLBLAS_MAX_AXES);
  const int shift = std::countr_zero(static_cast<unsigned>(bytesOf(type)));
  std::size_t anyBits = array.offset;
  offset = array.offset >> shift;
  for (std::size_t axis = 0; axis < axes_; ++axis) {
    shape_[axis] = array.shape[axis];
    steps_[axis] = shape_[axis] > 1 ? array.strides[axis] >> shift : 1;
    if (shape_[axis] > 1) anyBits |= static_cast<std::size_t>(array.strides[axis]);
  }
  size_ = elementsOf(shape());
  KGEN_EXPECT(std::countr_zero(anyBits) >= shift, wrongLayout, "the offset and strides of {} must be whole elements",
              name);
}

void Strided::transpose(clblasTranspose how) {
  if (how == clblasNoTrans) return;
  std::swap(shape_.at(axes_ - 2), shape_.at(axes_ - 1));
  std::swap(steps_.at(axes_ - 2), steps_.at(axes_ - 1));
  conjugated = conjugated != (how == clblasConjTrans && isComplex(type));
  transposed_ = true;
}

void Strided::expectShape(Shape expected, bool hasBatch) const {
  const Shape own = hasBatch ? shape().last(std::min(expected.size(), axes_)) : shape();
  if (!std::ranges::equal(own, expected)) {
    throw Error(wrongShape, formatted("{} must have the shape ({}){}, not ({})", name, joined(expected, ", "),
                                      transposed_ ? " once transposed" : "", joined(own, ", ")));
  }
}

std::size_t Strided::leadingDimension(clblasOrder order) const {
  const std::size_t along = axes_ - (order == clblasRowMajor ? 1 : 2);
  const std::size_t across = axes_ - (order == clblasRowMajor ? 2 : 1);
  const std::size_t least = std::max<std::size_t>(shape_[along], 1);
  if (size_ == 0 || (steps_[along] == 1 && shape_[across] == 1)) return least;
  return steps_[along] == 1 && std::cmp_greater_equal(steps_[across], least) ? steps_[across] : 0;
}

std::optional<std::int64_t> Strided::evenStep(std::size_t axes, clblasOrder order) const {
  if (starts_ != nullptr) return std::nullopt;
  std::int64_t step = 1;
  std::size_t passed = 1;
  for (std::size_t i = 0; i < axes; ++i) {
    const std::size_t axis = order == clblasRowMajor ? axes - 1 - i : i;
    if (shape_.at(axis) == 1) continue;
    if (passed == 1) step = steps_.at(axis);
    const auto bits = static_cast<std::size_t>(step);
    const bool overflows = saturated(0, passed, step < 0 ? 0 - bits : bits) > INT64_MAX;
    if (overflows || steps_.at(axis) != step * static_cast<std::int64_t>(passed)) return std::nullopt;
    passed = saturated(0, passed, shape_.at(axis));
  }
  return step;
}

Argument Strided::asVector(std::size_t length, std::int64_t step) const {
  KGEN_EXPECT(step != 0 && std::abs(step) <= INT_MAX, wrongLayout,
              "the stride of {} must be from 1 to 2^31 - 1 elements", name);
  return {.buffer = buffer,
          .offset = step < 0 ? stepped(offset, length - 1, step) : offset,
          .increment = static_cast<int>(step)};
}

std::vector<std::size_t> Strided::starts(std::size_t first, std::size_t axes, Shape batch) const {
  std::vector<std::size_t> all(elementsOf(batch), first);
  std::size_t repeats = 1;
  for (std::size_t axis = axes, inBatch = batch.size(); axis-- > 0; repeats *= batch[--inBatch]) {
    for (std::size_t item = 0; item < all.size(); ++item) {
      const std::size_t index = item / repeats % shape_.at(axis);
      all[item] = axis == 0 && starts_ != nullptr ? saturated(all[item], 1, starts_[index])
                                                  : stepped(all[item], index, steps_.at(axis));
    }
  }
  return all;
}

}  // namespace kgen::arrays
