#pragma once

#include <expected>

#include "planning/call.hpp"

namespace kgen::netlib {

/// One argument of a Fortran or CBLAS function.
struct Value {
  Value(const char* option) : integer(*option) {}
  Value(const int* size) : integer(*size) {}
  Value(int number) : integer(number) {}
  Value(double scalar) : real(scalar) {}
  Value(const void* address) : pointer(address) {}

  int integer = 0;
  double real = 0;
  const void* pointer = nullptr;
};

struct Function {
  Routine routine;
  Type type;
  bool cblas;
};

/// Gives the call, or the position from 1 of its first bad argument.
std::expected<Call, int> parse(const Function& function, std::span<const Value> values);

/// Whether reference BLAS would return at once.
bool changesNothing(const Call& call);

/// Calls `xerbla_`, or `cblas_xerbla`, with an argument's position from 1.
void reportToXerbla(const Function& function, int position);

}  // namespace kgen::netlib
