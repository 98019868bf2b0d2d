// Typed views and functions over the C API, for C++11. Views own nothing. A failure throws clblas::Error.
#ifndef CLBLAS_HPP_
#define CLBLAS_HPP_

#include <clBLAS-ext.h>

#include <climits>
#include <complex>
#include <stdexcept>
#include <string>
#include <vector>

namespace clblas {

class Error : public std::runtime_error {
 public:
  Error(clblasStatus code, const std::string& reason) : std::runtime_error(reason), status(code) {}

  clblasStatus status;
};

/// The 16-bit element types. Their scalars and sums are floats.
struct Half {};
struct Bfloat16 {};

/// An OpenCL handle, or an object of the C++ bindings that holds one.
template <class Raw>
struct Handle {
  Handle(Raw handle) : raw(handle) {}
  template <class Wrapper, class = decltype(Raw(std::declval<const Wrapper&>()()))>
  Handle(const Wrapper& wrapper) : raw(wrapper()) {}

  Raw raw;
};

/// A queue, what the work waits for, and where its event goes. The caller releases that event.
struct Queue {
  template <class Any, class = decltype(Handle<cl_command_queue>(std::declval<const Any&>()))>
  Queue(const Any& queue, std::vector<cl_event> after = {}, cl_event* done = nullptr)
      : raw(Handle<cl_command_queue>(queue).raw), waitList(std::move(after)), event(done) {}

  cl_command_queue raw;
  std::vector<cl_event> waitList;
  cl_event* event;
};

template <class T>
struct Vector {
  Vector(Handle<cl_mem> memory, size_t count, int step = 1, size_t first = 0)
      : buffer(memory.raw), size(count), increment(step), offset(first) {}

  cl_mem buffer;
  size_t size;
  int increment;
  size_t offset;
};

namespace detail {
inline void require(bool holds, const char* reason, clblasStatus status = clblasInvalidDim) {
  if (!holds) throw Error(status, reason);
}
}  // namespace detail

template <class T>
struct Matrix {
  /// A leading dimension of 0 stands for the least possible.
  Matrix(Handle<cl_mem> memory, size_t rowCount, size_t colCount, clblasOrder layout = clblasColumnMajor,
         size_t leading = 0, size_t first = 0)
      : buffer(memory.raw),
        rows(rowCount),
        cols(colCount),
        order(layout),
        ld(leading != 0                  ? leading
           : layout == clblasColumnMajor ? rowCount
                                         : colCount),
        offset(first) {}

  /// Transposed.
  Matrix t() const {
    Matrix other = *this;
    std::swap(other.rows, other.cols);
    other.order = order == clblasColumnMajor ? clblasRowMajor : clblasColumnMajor;
    return other;
  }

  /// Transposed and conjugated.
  Matrix h() const {
    Matrix other = t();
    other.conjugated =
        !conjugated && (std::is_same<T, std::complex<float>>::value || std::is_same<T, std::complex<double>>::value);
    return other;
  }

  Matrix block(size_t firstRow, size_t firstCol, size_t rowCount, size_t colCount) const {
    detail::require(firstRow <= rows && rowCount <= rows - firstRow && firstCol <= cols && colCount <= cols - firstCol,
                    "the block is not inside its matrix");
    Matrix part = *this;
    part.rows = rowCount;
    part.cols = colCount;
    part.offset += order == clblasColumnMajor ? firstRow + firstCol * ld : firstCol + firstRow * ld;
    return part;
  }

  Vector<T> col(size_t index) const {
    const size_t step = order == clblasColumnMajor ? 1 : ld;
    detail::require(!conjugated && step <= INT_MAX, "a vector cannot be conjugated, or step by 2^31",
                    clblasInvalidValue);
    return Vector<T>(buffer, rows, static_cast<int>(step), block(0, index, rows, 1).offset);
  }
  Vector<T> row(size_t index) const { return t().col(index); }

  /// The first of so many matrices, each so many elements after the last. Only `gemm` takes a batch.
  Matrix batch(size_t matrices, size_t apart) const {
    Matrix all = *this;
    all.count = matrices;
    all.stride = apart;
    return all;
  }

  cl_mem buffer;
  size_t rows;
  size_t cols;
  clblasOrder order;
  size_t ld;
  size_t offset;
  bool conjugated = false;
  size_t count = 1;
  size_t stride = 0;
};

namespace detail {

template <class T>
struct Precision {
  using Scalar = float;
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLBLAS_FUNCTION_(NAME, FUNCTION) static decltype(&FUNCTION) NAME() { return FUNCTION; }
#define CLBLAS_PRECISION_(T, REAL, P, DOT, NRM2) \
  template <> struct Precision<T> { \
    using Scalar = T; \
    using Real = REAL; \
    CLBLAS_FUNCTION_(gemm, clblas##P##gemmStridedBatched) \
    CLBLAS_FUNCTION_(gemv, clblas##P##gemv) CLBLAS_FUNCTION_(trsm, clblas##P##trsm) CLBLAS_FUNCTION_(syrk, clblas##P##syrk) \
    CLBLAS_FUNCTION_(axpy, clblas##P##axpy) CLBLAS_FUNCTION_(dot, clblas##DOT) CLBLAS_FUNCTION_(nrm2, clblas##NRM2) \
  };
CLBLAS_PRECISION_(float, float, S, Sdot, Snrm2)
CLBLAS_PRECISION_(double, double, D, Ddot, Dnrm2)
CLBLAS_PRECISION_(std::complex<float>, float, C, Cdotu, Scnrm2)
CLBLAS_PRECISION_(std::complex<double>, double, Z, Zdotu, Dznrm2)
template <> struct Precision<Half> { using Scalar = float; CLBLAS_FUNCTION_(gemv, clblasHgemv) };
#undef CLBLAS_PRECISION_
#undef CLBLAS_FUNCTION_
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

inline clblasElementType typeOf(Half /*element*/) { return clblasHalf; }
inline clblasElementType typeOf(Bfloat16 /*element*/) { return clblasBfloat16; }
inline clblasElementType typeOf(float /*element*/) { return clblasFloat; }
template <class T>
clblasElementType typeOf(T element) = delete;  // With 16-bit inputs, C must be of Half, Bfloat16 or float.

template <class T>
T native(T value) {
  return value;
}
inline FloatComplex native(std::complex<float> value) { return floatComplex(value.real(), value.imag()); }
inline DoubleComplex native(std::complex<double> value) { return doubleComplex(value.real(), value.imag()); }

template <class Function, class... Arguments>
void call(Function function, const Queue& queue, Arguments... arguments) {
  cl_command_queue raw = queue.raw;
  const clblasStatus status = function(native(arguments)..., 1, &raw, static_cast<cl_uint>(queue.waitList.size()),
                                       queue.waitList.data(), queue.event);
  if (status != clblasSuccess) throw Error(status, clblasGetErrorText());
}

/// How a call in this order takes the matrix.
template <class T>
clblasTranspose taken(const Matrix<T>& matrix, clblasOrder order, const char* name) {
  if (matrix.order != order) return matrix.conjugated ? clblasConjTrans : clblasTrans;
  if (!matrix.conjugated) return clblasNoTrans;
  throw Error(clblasInvalidValue, std::string(name) + " is conjugated but, in the order of the output, not transposed");
}

/// GEMM for one type throughout, and for 16-bit inputs.
template <class T, class... Arguments>
auto multiply(T /*in*/, T /*out*/, const Queue& queue, Arguments... arguments) -> decltype(void(Precision<T>::gemm())) {
  call(Precision<T>::gemm(), queue, arguments...);
}
template <class In, class Out, class... Arguments>
auto multiply(In in, Out out, const Queue& queue, Arguments... arguments) ->
    typename std::enable_if<std::is_empty<In>::value>::type {
  call(clblasGemmExStridedBatched, queue, typeOf(in), typeOf(out), arguments...);
}

template <class T>
using Scalar = typename Precision<T>::Scalar;

}  // namespace detail

/// C = alpha * A * B + beta * C. With 16-bit inputs, C may be of any 16-bit type or float.
/// If C is a batch, A and B are each a batch as long, or one matrix for all.
template <class T, class Out>
void gemm(const Queue& queue, detail::Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b, detail::Scalar<T> beta,
          const Matrix<Out>& c) {
  detail::require(a.rows == c.rows, "A must have as many rows as C");
  detail::require(b.cols == c.cols, "B must have as many columns as C");
  detail::require(b.rows == a.cols, "B must have as many rows as A has columns");
  detail::require((a.count == 1 || a.count == c.count) && (b.count == 1 || b.count == c.count),
                  "A and B must each be one matrix, or as many as C");
  detail::taken(c, c.order, "C");
  detail::multiply(T(), Out(), queue, c.order, detail::taken(a, c.order, "A"), detail::taken(b, c.order, "B"), c.rows,
                   c.cols, a.cols, alpha, a.buffer, a.offset, a.ld, a.count == 1 ? 0 : a.stride, b.buffer, b.offset,
                   b.ld, b.count == 1 ? 0 : b.stride, beta, c.buffer, c.offset, c.ld, c.stride, c.count);
}

/// y = alpha * A * x + beta * y.
template <class T>
void gemv(const Queue& queue, detail::Scalar<T> alpha, const Matrix<T>& a, const Vector<T>& x, detail::Scalar<T> beta,
          const Vector<T>& y) {
  detail::require(x.size == a.cols, "x must have an element for each column of A");
  detail::require(y.size == a.rows, "y must have an element for each row of A");
  detail::require(a.count == 1, "A must not be a batch");
  const Matrix<T> stored = a.conjugated ? a.h() : a;
  detail::call(detail::Precision<T>::gemv(), queue, stored.order, detail::taken(a, stored.order, "A"), stored.rows,
               stored.cols, alpha, a.buffer, a.offset, a.ld, x.buffer, x.offset, x.increment, beta, y.buffer, y.offset,
               y.increment);
}

/// Replaces B with the X for which A * X, or from the right X * A, is alpha * B. `uplo` is the triangle of the view.
template <class T>
void trsm(const Queue& queue, clblasSide side, clblasUplo uplo, clblasDiag diag, detail::Scalar<T> alpha,
          const Matrix<T>& a, const Matrix<T>& b) {
  detail::require(a.rows == a.cols && a.rows == (side == clblasLeft ? b.rows : b.cols), "A must be square, and fit B");
  detail::require(a.count == 1 && b.count == 1, "A and B must not be batches");
  detail::taken(b, b.order, "B");
  const clblasUplo stored = a.order == b.order ? uplo : uplo == clblasLower ? clblasUpper : clblasLower;
  detail::call(detail::Precision<T>::trsm(), queue, b.order, side, stored, detail::taken(a, b.order, "A"), diag, b.rows,
               b.cols, alpha, a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld);
}

/// One triangle of C = alpha * A * A.t() + beta * C.
template <class T>
void syrk(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& a, detail::Scalar<T> beta,
          const Matrix<T>& c) {
  detail::require(c.rows == c.cols && c.rows == a.rows, "C must be square, with as many rows as A");
  detail::require(a.count == 1 && c.count == 1, "A and C must not be batches");
  detail::require(!a.conjugated, "A must not be conjugated", clblasInvalidValue);
  detail::taken(c, c.order, "C");
  detail::call(detail::Precision<T>::syrk(), queue, c.order, uplo, detail::taken(a, c.order, "A"), a.rows, a.cols,
               alpha, a.buffer, a.offset, a.ld, beta, c.buffer, c.offset, c.ld);
}

/// y = alpha * x + y.
template <class T>
void axpy(const Queue& queue, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y) {
  detail::require(y.size == x.size, "y must be as long as x");
  detail::call(detail::Precision<T>::axpy(), queue, x.size, alpha, x.buffer, x.offset, x.increment, y.buffer, y.offset,
               y.increment);
}

/// Stores the sum of the products, with nothing conjugated, in a vector of one element.
template <class T>
void dot(const Queue& queue, const Vector<T>& x, const Vector<T>& y, const Vector<T>& result) {
  detail::require(y.size == x.size, "y must be as long as x");
  detail::require(result.size == 1, "the result must have one element");
  detail::call(detail::Precision<T>::dot(), queue, x.size, result.buffer, result.offset, x.buffer, x.offset,
               x.increment, y.buffer, y.offset, y.increment, nullptr);
}

/// Stores the Euclidean norm in a vector of one element.
template <class T>
void nrm2(const Queue& queue, const Vector<T>& x, const Vector<typename detail::Precision<T>::Real>& result) {
  detail::require(result.size == 1, "the result must have one element");
  detail::call(detail::Precision<T>::nrm2(), queue, x.size, result.buffer, result.offset, x.buffer, x.offset,
               x.increment < 0 ? -x.increment : x.increment, nullptr);
}

}  // namespace clblas

#endif
