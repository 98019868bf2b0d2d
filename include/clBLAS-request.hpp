// How the functions of clBLAS.hpp pass their arguments to clblasApply. Programs need nothing from here.
#ifndef CLBLAS_REQUEST_HPP_
#define CLBLAS_REQUEST_HPP_

#include <algorithm>
#include <clBLAS-views.hpp>
#include <cstdint>

namespace clblas {
namespace detail {

template <clblasArrayType Code, class ScalarType, class RealType>
struct ElementIs : std::integral_constant<clblasArrayType, Code> {
  using Scalar = ScalarType;
  using Real = RealType;
};

template <class T>
struct Element;
// clang-format off
template <> struct Element<Half> : ElementIs<clblasArrayHalf, float, Half> {};
template <> struct Element<Bfloat16> : ElementIs<clblasArrayBfloat16, float, Bfloat16> {};
template <> struct Element<float> : ElementIs<clblasArrayFloat, float, float> {};
template <> struct Element<double> : ElementIs<clblasArrayDouble, double, double> {};
template <> struct Element<std::complex<float>> : ElementIs<clblasArrayFloatComplex, std::complex<float>, float> {};
template <> struct Element<std::complex<double>> : ElementIs<clblasArrayDoubleComplex, std::complex<double>, double> {};
template <> struct Element<cl_uint> : ElementIs<clblasArrayUint, void, void> {};
// clang-format on

template <class T>
using Scalar = typename Element<T>::Scalar;
template <class T>
using Real = typename Element<T>::Real;
template <class T>
using RealScalar = Scalar<Real<T>>;

struct Bandwidths {
  size_t below;
  size_t above;
};

/// Sorts arguments by their type. Scalars and arrays keep their order.
class Request {
 public:
  void add(clblasUplo uplo) { options_.uplo = uplo; }
  void add(clblasDiag diag) { options_.diag = diag; }
  void add(clblasSide side) { options_.side = side; }
  void add(clblasTranspose trans) { options_.transA = trans; }

  void add(const std::complex<double>& scalar) {
    double* const parts = scalars_++ == 0 ? options_.alpha : options_.beta;
    parts[0] = scalar.real();
    parts[1] = scalar.imag();
  }

  void add(Bandwidths band) {
    options_.below = band.below;
    options_.above = band.above;
  }

  void add(const Window& window) {
    options_.mode = window.mode;
    std::copy_n(window.padding, 2, options_.padding);
    std::copy_n(window.stride, 2, options_.stride);
    std::copy_n(window.dilation, 2, options_.dilation);
  }

  template <class T>
  void add(const Vector<T>& vector) {
    clblasArray& array = start<T>(vector);
    const auto step = static_cast<ptrdiff_t>(sizeof(T)) * vector.increment;
    if (step < 0 && vector.size != 0) array.offset += bytes(vector.size - 1, static_cast<size_t>(-step));
    addAxis(array, vector.size, step);
  }

  template <class T>
  void add(const Matrix<T>& matrix) {
    const bool byColumns = matrix.order == clblasColumnMajor;
    require(byColumns || matrix.order == clblasRowMajor, "order is out of range", clblasInvalidValue);
    clblasArray& array = start<T>(matrix);
    array.conjugated = matrix.conjugated ? CL_TRUE : CL_FALSE;
    addAxis(array, matrix.rows, stride<T>(byColumns ? 1 : matrix.ld));
    addAxis(array, matrix.cols, stride<T>(byColumns ? matrix.ld : 1));
  }

  template <class T>
  void add(const Tensor<T>& tensor) {
    require(tensor.shape.size() <= CLBLAS_MAX_AXES, "a tensor has too many axes");
    clblasArray& array = start<T>(tensor.elements);
    size_t rest = tensor.elements.size;
    for (const size_t length : tensor.shape) {
      rest /= std::max<size_t>(length, 1);
      addAxis(array, length, stride<T>(rest));
    }
  }

  void run(const char* routine, const Queue& queue) const {
    check(clblasApply(routine, &options_, count_, arrays_, queue.raw, static_cast<cl_uint>(queue.waitList.size()),
                      queue.waitList.data(), queue.event));
  }

 private:
  /// What is too far for any buffer stays too far, and never wraps around.
  static size_t bytes(size_t count, size_t each) { return (std::min)(count, (SIZE_MAX >> 2U) / each) * each; }

  template <class T>
  static ptrdiff_t stride(size_t elements) {
    return static_cast<ptrdiff_t>(bytes(elements, sizeof(T)));
  }

  static void addAxis(clblasArray& array, size_t length, ptrdiff_t step) {
    array.shape[array.axes] = length;
    array.strides[array.axes++] = step;
  }

  template <class T, class View>
  clblasArray& start(const View& view) {
    clblasArray& array = arrays_[count_++];
    array.buffer = view.buffer;
    array.offset = bytes(view.offset, sizeof(T));
    array.type = Element<T>::value;
    array.axes = 0;
    array.starts = view.starts ? view.starts->data() : nullptr;
    array.conjugated = CL_FALSE;
    if (view.count != 1 || view.starts)
      addAxis(array, view.starts ? view.starts->size() : view.count, stride<T>(view.stride));
    return array;
  }

  clblasOptions options_ = {};
  clblasArray arrays_[5];
  cl_uint count_ = 0;
  int scalars_ = 0;
};

/// Enqueues a routine. Its arrays come in the order of the C function's buffers.
template <class... Arguments>
void apply(const char* routine, const Queue& queue, const Arguments&... arguments) {
  Request request;
  const int inOrder[] = {(request.add(arguments), 0)...};
  static_cast<void>(inOrder);
  request.run(routine, queue);
}

}  // namespace detail
}  // namespace clblas

#endif
