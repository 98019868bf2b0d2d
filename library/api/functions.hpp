#pragma once

// What the C functions of all levels share. Each function only gathers its arguments into a `Call`.

#include <clBLAS-ext.h>

#include "api/submit.hpp"

namespace kgen {

inline Scalar scalar(double value) { return value; }
inline Scalar scalar(FloatComplex value) { return {CREAL(value), CIMAG(value)}; }
inline Scalar scalar(DoubleComplex value) { return {CREAL(value), CIMAG(value)}; }

}  // namespace kgen

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define QUEUE_PARAMETERS cl_uint count, cl_command_queue* queues, cl_uint waits, const cl_event* waitList, cl_event* events
#define QUEUES {count, queues, waits, waitList, events}
#define UNWRAP(...) __VA_ARGS__

/// Defines clblasNAME with these parameters and the queues. What follows initialises the rest of its `Call`.
#define FUNCTION(NAME, ROUTINE, TYPE, PARAMETERS, ...) \
  clblasStatus clblas##NAME(UNWRAP PARAMETERS, QUEUE_PARAMETERS) { \
    using kgen::scalar; \
    return kgen::submit({.routine = kgen::Routine::ROUTINE, .type = kgen::Type::TYPE, __VA_ARGS__}, QUEUES); \
  }

// The ways to pass an operand, each as parameters and as an `Argument`.
#define MATRIX(X) cl_mem X, size_t off##X, size_t ld##X
#define MATRIX_ARGUMENT(X) {X, off##X, ld##X}
#define FLAT(X) cl_mem X, size_t off##X
#define FLAT_ARGUMENT(X) {X, off##X}
#define VECTOR(X) cl_mem X, size_t off##X, int inc##X
#define VECTOR_ARGUMENT(X) {.buffer = X, .offset = off##X, .increment = inc##X}
#define STRIDED(X) MATRIX(X), size_t stride##X
#define STRIDED_ARGUMENT(X) {X, off##X, ld##X, stride##X}
#define LISTED(X) cl_mem X, const size_t* offsets##X, size_t ld##X
#define LISTED_ARGUMENT(X) {X, 0, ld##X, 0, offsets##X}
#define BATCH(KIND) .batching = kgen::Batching::KIND, .batch = batch
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
