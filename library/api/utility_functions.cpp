// The C functions that allocate, transfer and fill.

#include <utility>

#include "api/functions.hpp"
#include "api/library.hpp"
#include "api/transfer.hpp"

namespace {

using kgen::Direction;
using kgen::Error;
using kgen::guarded;

std::size_t contiguousSide(clblasOrder order, std::size_t rows, std::size_t cols) {
  if (static_cast<unsigned>(order) > clblasColumnMajor) throw Error(clblasInvalidValue, "order is out of range");
  return order == clblasRowMajor ? cols : rows;
}

std::size_t bytesOf(clblasOrder order, std::size_t rows, std::size_t cols, std::size_t elemSize, std::size_t ld) {
  if (ld < contiguousSide(order, rows, cols)) throw Error(clblasInvalidValue, "the leading dimension is too small");
  const std::size_t bytes = kgen::saturated(0, kgen::saturated(0, ld, order == clblasRowMajor ? rows : cols), elemSize);
  if (bytes == SIZE_MAX || ld == SIZE_MAX) throw Error(clblasInvalidValue, "the size overflows");
  return bytes;
}

/// Runs a function that makes a buffer, and reports as `clCreateBuffer` does.
cl_mem created(cl_int* err, const auto& make) {
  cl::Buffer buffer;
  const clblasStatus status = guarded([&] { buffer = make(); });
  if (err != nullptr) *err = status;
  return std::exchange(buffer(), nullptr);
}

cl::Buffer allocate(cl_context context, std::size_t bytes, size_t* fullSize) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status));
  kgen::check(status, "clCreateBuffer");
  if (fullSize != nullptr) *fullSize = bytes;
  return buffer;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
clblasStatus clblasMatrixSizeInfo(clblasOrder order, size_t rows, size_t cols, size_t elemSize, size_t padding,
                                  size_t* ld, size_t* fullSize) {
  return guarded([&] {
    const std::size_t padded = kgen::saturated(contiguousSide(order, rows, cols), 1, padding);
    const std::size_t bytes = bytesOf(order, rows, cols, elemSize, padded);
    if (ld != nullptr) *ld = padded;
    if (fullSize != nullptr) *fullSize = bytes;
  });
}

cl_mem clblasCreateMatrix(cl_context context, clblasOrder order, size_t rows, size_t cols, size_t elemSize,
                          size_t padding, size_t* ld, size_t* fullSize, cl_int* err) {
  return created(err, [&] {
    const std::size_t padded = kgen::saturated(contiguousSide(order, rows, cols), 1, padding);
    cl::Buffer buffer = allocate(context, bytesOf(order, rows, cols, elemSize, padded), fullSize);
    if (ld != nullptr) *ld = padded;
    return buffer;
  });
}

cl_mem clblasCreateMatrixWithLd(cl_context context, clblasOrder order, size_t rows, size_t cols, size_t elemSize,
                                size_t ld, size_t* fullSize, cl_int* err) {
  return created(err, [&] { return allocate(context, bytesOf(order, rows, cols, elemSize, ld), fullSize); });
}

cl_mem clblasCreateMatrixFromHost(cl_context context, clblasOrder order, size_t rows, size_t cols, size_t elemSize,
                                  size_t ld, void* host, size_t offHost, size_t ldHost, cl_command_queue queue,
                                  cl_uint waits, const cl_event* waitList, cl_int* err) {
  return created(err, [&] {
    cl::Buffer buffer = allocate(context, bytesOf(order, rows, cols, elemSize, ld), nullptr);
    kgen::move({order, elemSize, rows, cols, queue, waits, waitList}, Direction::write,
               {nullptr, host, offHost, ldHost, rows, cols}, {buffer(), nullptr, 0, ld, rows, cols});
    return buffer;
  });
}

// clang-format off
#define WAITING cl_command_queue queue, cl_uint waits, const cl_event* waitList
#define BLOCKING(NAME, PARAMETERS, REGION, FUNCTION, ...) \
  clblasStatus clblas##NAME(UNWRAP PARAMETERS, WAITING) { \
    return guarded([&] { kgen::FUNCTION({UNWRAP REGION, queue, waits, waitList}, __VA_ARGS__); }); \
  }
#define ASYNC(NAME, PARAMETERS, REGION, FUNCTION, ...) \
  clblasStatus clblas##NAME##Async(UNWRAP PARAMETERS, WAITING, cl_event* event) { \
    return guarded([&] { kgen::FUNCTION({UNWRAP REGION, queue, waits, waitList, true, event}, __VA_ARGS__); }); \
  }
#define BOTH(...) BLOCKING(__VA_ARGS__) ASYNC(__VA_ARGS__)

// The types of A and B, and how each begins a `Side`.
#define IN_BUFFER(X) X, nullptr
#define ON_HOST(X) nullptr, X
#define TRANSFERS(VERB, DIRECTION, FROM, FROM_SIDE, TO, TO_SIDE) \
  BOTH(VERB##Vector, (size_t n, size_t size, FROM A, size_t offA, TO B, size_t offB), (clblasColumnMajor, size, n, 1), \
       move, Direction::DIRECTION, {FROM_SIDE(A), offA, n, n, 1}, {TO_SIDE(B), offB, n, n, 1}) \
  BOTH(VERB##Matrix, \
       (clblasOrder order, size_t rows, size_t cols, size_t size, FROM A, size_t offA, size_t ldA, TO B, size_t offB, size_t ldB), \
       (order, size, rows, cols), \
       move, Direction::DIRECTION, {FROM_SIDE(A), offA, ldA, rows, cols}, {TO_SIDE(B), offB, ldB, rows, cols}) \
  BOTH(VERB##SubMatrix, \
       (clblasOrder order, size_t size, FROM A, size_t offA, size_t ldA, size_t rowsA, size_t colsA, size_t xA, size_t yA, \
        TO B, size_t offB, size_t ldB, size_t rowsB, size_t colsB, size_t xB, size_t yB, size_t nx, size_t ny), \
       (order, size, nx, ny), move, Direction::DIRECTION, \
       {FROM_SIDE(A), offA, ldA, rowsA, colsA, xA, yA}, {TO_SIDE(B), offB, ldB, rowsB, colsB, xB, yB})

TRANSFERS(Write, write, const void*, ON_HOST, cl_mem, IN_BUFFER)
TRANSFERS(Read, read, cl_mem, IN_BUFFER, void*, ON_HOST)
TRANSFERS(Copy, copy, cl_mem, IN_BUFFER, cl_mem, IN_BUFFER)

BOTH(FillVector, (size_t n, size_t size, FLAT(A), const void* pattern), (clblasColumnMajor, size, n, 1),
     fill, {IN_BUFFER(A), offA, n, n, 1}, pattern)
BOTH(FillMatrix, (clblasOrder order, size_t size, MATRIX(A), size_t rows, size_t cols, const void* pattern),
     (order, size, rows, cols), fill, {IN_BUFFER(A), offA, ldA, rows, cols}, pattern)
#define FILL_SUBMATRIX(FORM, CORNER) \
  FORM(FillSubMatrix, (clblasOrder order, size_t size, MATRIX(A), size_t rows, size_t cols, CORNER x, CORNER y, \
                       size_t nx, size_t ny, const void* pattern), (order, size, nx, ny), \
       fill, {IN_BUFFER(A), offA, ldA, rows, cols, static_cast<size_t>(x), static_cast<size_t>(y)}, pattern)
FILL_SUBMATRIX(BLOCKING, size_t)
FILL_SUBMATRIX(ASYNC, int)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
