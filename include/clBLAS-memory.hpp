// Vectors and matrices that own their buffer, and copies to and from the host. Each function waits for its work.
#ifndef CLBLAS_MEMORY_HPP_
#define CLBLAS_MEMORY_HPP_

#include <algorithm>
#include <clBLAS-views.hpp>

namespace clblas {
namespace detail {

template <class T>
Matrix<T> allocate(const Queue& queue, size_t rows, size_t cols, clblasOrder order) {
  cl_context context = nullptr;
  require(clGetCommandQueueInfo(queue.raw, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr) == CL_SUCCESS,
          "that is not a command queue", clblasInvalidCommandQueue);
  cl_int status = CL_SUCCESS;
  // OpenCL has no empty buffers.
  const bool isEmpty = rows == 0 || cols == 0;
  Matrix<T> matrix(clblasCreateMatrix(context, order, isEmpty ? 1 : rows, isEmpty ? 1 : cols, sizeof(T), 0, nullptr,
                                      nullptr, &status),
                   rows, cols, order);
  check(static_cast<clblasStatus>(status));
  matrix.owner = std::shared_ptr<std::remove_pointer<cl_mem>::type>(matrix.buffer, clReleaseMemObject);
  return matrix;
}

/// Runs one of the C API's asynchronous transfers on a matrix, and waits for it.
template <class T, class Function, class... Arguments>
void transfer(const Queue& queue, const Matrix<T>& matrix, Function function, Arguments... arguments) {
  require(matrix.count == 1 && !matrix.starts && !matrix.conjugated,
          "a batch or a conjugated view cannot be copied to or from the host", clblasInvalidValue);
  cl_event done = nullptr;
  const auto waits = static_cast<cl_uint>(queue.waitList.size());
  if (matrix.rows != 0 && matrix.cols != 0) {
    check(function(arguments..., queue.raw, waits, queue.waitList.data(), &done));
  } else {
    check(clblasReadVectorAsync(0, 1, nullptr, 0, nullptr, 0, queue.raw, waits, queue.waitList.data(), &done));
  }
  const cl_int status = clWaitForEvents(1, &done);
  if (queue.event != nullptr && status == CL_SUCCESS) {
    *queue.event = done;
  } else {
    clReleaseEvent(done);
  }
  require(status == CL_SUCCESS, "the copy failed on the device", static_cast<clblasStatus>(status));
}

template <class T>
size_t lineOf(const Matrix<T>& matrix) {
  return matrix.order == clblasColumnMajor ? matrix.rows : matrix.cols;
}

/// Its elements from the lowest address up.
template <class T>
Matrix<T> asColumn(const Vector<T>& vector) {
  require(vector.increment != 0, "the increment is 0", clblasInvalidIncX);
  const auto step = static_cast<size_t>(vector.increment);
  Matrix<T> column(vector.buffer, vector.size, 1, step == 1 ? clblasColumnMajor : clblasRowMajor,
                   step == 1 ? 0 : (std::min)(step, 0 - step), vector.offset);
  column.count = vector.count;
  column.starts = vector.starts;
  return column;
}

template <class T>
void requireOneEach(const std::vector<T>& values, size_t rows, size_t cols) {
  require(cols == 0 ? values.empty() : values.size() % cols == 0 && values.size() / cols == rows,
          "there must be one value for each element");
}

}  // namespace detail

/// Overwrites a matrix with values that are in its order, with no gaps.
template <class T>
void upload(const Queue& queue, const std::vector<T>& values, const Matrix<T>& to) {
  detail::requireOneEach(values, to.rows, to.cols);
  detail::transfer(queue, to, clblasWriteMatrixAsync, to.order, to.rows, to.cols, sizeof(T), values.data(), size_t(0),
                   detail::lineOf(to), to.buffer, to.offset, to.ld);
}

template <class T>
void upload(const Queue& queue, const std::vector<T>& values, const Vector<T>& to) {
  if (to.increment > 0) return upload(queue, values, detail::asColumn(to));
  upload(queue, std::vector<T>(values.rbegin(), values.rend()), detail::asColumn(to));
}

/// A new matrix with these values. Its buffer lives as long as any copy or view of it.
template <class T>
Matrix<T> upload(const Queue& queue, const std::vector<T>& values, size_t rows, size_t cols,
                 clblasOrder order = clblasColumnMajor) {
  detail::requireOneEach(values, rows, cols);
  Matrix<T> matrix = detail::allocate<T>(queue, rows, cols, order);
  upload(queue, values, matrix);
  return matrix;
}

template <class T>
Vector<T> upload(const Queue& queue, const std::vector<T>& values) {
  return upload(queue, values, values.size(), 1).col(0);
}

/// A new matrix of zeros.
template <class T>
Matrix<T> zeros(const Queue& queue, size_t rows, size_t cols, clblasOrder order = clblasColumnMajor) {
  Matrix<T> matrix = detail::allocate<T>(queue, rows, cols, order);
  const T zero = T();
  detail::transfer(queue, matrix, clblasFillMatrixAsync, order, sizeof(T), matrix.buffer, size_t(0), matrix.ld, rows,
                   cols, &zero);
  return matrix;
}

template <class T>
Vector<T> zeros(const Queue& queue, size_t size) {
  return zeros<T>(queue, size, 1).col(0);
}

/// The elements of a matrix in its order, with no gaps.
template <class T>
std::vector<T> download(const Queue& queue, const Matrix<T>& from) {
  std::vector<T> values(from.rows * from.cols);
  detail::transfer(queue, from, clblasReadMatrixAsync, from.order, from.rows, from.cols, sizeof(T), from.buffer,
                   from.offset, from.ld, values.data(), size_t(0), detail::lineOf(from));
  return values;
}

template <class T>
std::vector<T> download(const Queue& queue, const Vector<T>& from) {
  std::vector<T> values = download(queue, detail::asColumn(from));
  if (from.increment < 0) std::reverse(values.begin(), values.end());
  return values;
}

}  // namespace clblas

#endif
