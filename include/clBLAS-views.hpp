// The vectors, matrices and tensors that the functions of clBLAS.hpp take. For C++11.
#ifndef CLBLAS_VIEWS_HPP_
#define CLBLAS_VIEWS_HPP_

#include <clBLAS-arrays.h>

#include <climits>
#include <complex>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace clblas {

class Error : public std::runtime_error {
 public:
  Error(clblasStatus code, const std::string& reason) : std::runtime_error(reason), status(code) {}

  clblasStatus status;
};

/// The 16-bit element types. Their scalars and sums are floats.
struct Half {
  cl_ushort bits;
};
struct Bfloat16 {
  cl_ushort bits;
};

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

namespace detail {

inline void require(bool holds, const char* reason, clblasStatus status = clblasInvalidDim) {
  if (!holds) throw Error(status, reason);
}

inline void check(clblasStatus status) {
  if (status != clblasSuccess) throw Error(status, clblasGetErrorText());
}

/// What vectors and matrices have in common.
template <class View>
struct Storage {
  /// So many like this one, each so many elements after the last. `gemm` and `axpy` take a batch.
  View batch(size_t items, size_t apart) const {
    View all = static_cast<const View&>(*this);
    all.count = items;
    all.stride = apart;
    all.starts = nullptr;
    return all;
  }

  /// One like this at each of these distances from it, in elements.
  View batch(std::vector<size_t> distances) const {
    View all = batch(distances.size(), 0);
    all.starts = std::make_shared<const std::vector<size_t>>(std::move(distances));
    return all;
  }

  cl_mem buffer = nullptr;
  size_t offset = 0;
  size_t count = 1;
  size_t stride = 0;
  std::shared_ptr<const std::vector<size_t>> starts;
  std::shared_ptr<void> owner;  ///< Keeps the buffer alive, if `upload` or `zeros` made it.

 private:
  friend View;
  Storage(cl_mem memory, size_t first) : buffer(memory), offset(first) {}
};

}  // namespace detail

template <class T>
struct Vector : detail::Storage<Vector<T>> {
  /// With a negative increment, the offset is still the lowest that is used.
  Vector(Handle<cl_mem> memory, size_t length, int step = 1, size_t first = 0)
      : detail::Storage<Vector>(memory.raw, first), size(length), increment(step) {}

  size_t size;
  int increment;
};

template <class T>
struct Matrix : detail::Storage<Matrix<T>> {
  /// A leading dimension of 0 stands for the least possible.
  Matrix(Handle<cl_mem> memory, size_t rowCount, size_t colCount, clblasOrder layout = clblasColumnMajor,
         size_t leading = 0, size_t first = 0)
      : detail::Storage<Matrix>(memory.raw, first),
        rows(rowCount),
        cols(colCount),
        order(layout),
        ld(leading != 0                  ? leading
           : layout == clblasColumnMajor ? rowCount
                                         : colCount) {}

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

  /// Of a batch, it is the first matrix's.
  Vector<T> col(size_t index) const {
    const size_t step = order == clblasColumnMajor ? 1 : ld;
    detail::require(!conjugated && step <= INT_MAX, "a vector cannot be conjugated, or step by 2^31",
                    clblasInvalidValue);
    const size_t skipped = this->starts && !this->starts->empty() ? this->starts->front() : 0;
    Vector<T> line(this->buffer, rows, static_cast<int>(step), block(0, index, rows, 1).offset + skipped);
    line.owner = this->owner;
    return line;
  }
  Vector<T> row(size_t index) const { return t().col(index); }

  size_t rows;
  size_t cols;
  clblasOrder order;
  size_t ld;
  bool conjugated = false;
};

/// The elements of a vector with no gaps, as an array of several axes. The last is the fastest.
template <class T>
struct Tensor {
  Tensor(Vector<T> values, std::vector<size_t> lengths) : elements(std::move(values)), shape(std::move(lengths)) {
    size_t size = 1;
    for (const size_t length : shape) size *= length;
    detail::require(size == elements.size && elements.increment == 1 && elements.count == 1 && !elements.starts,
                    "a tensor needs one vector with no gaps, whose size is the product of the shape");
  }

  Vector<T> elements;
  std::vector<size_t> shape;
};

/// How a window moves over an image. Each pair is down, and then across.
struct Window {
  explicit Window(size_t pad = 0, size_t step = 1, size_t spread = 1, clblasKernelMode how = clblasCrossCorrelation)
      : padding{pad, pad}, stride{step, step}, dilation{spread, spread}, mode(how) {}

  size_t padding[2];
  size_t stride[2];
  size_t dilation[2];
  clblasKernelMode mode;
};

}  // namespace clblas

#endif
