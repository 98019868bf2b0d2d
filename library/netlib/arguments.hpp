#pragma once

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

/// Gives nothing if the call has nothing to do, or if an argument is bad, which it then reports as reference BLAS does.
std::optional<Call> parse(const Function& function, std::span<const Value> values);

/// Calls `xerbla_`, or `cblas_xerbla`, with an argument's position from 1.
void reportToXerbla(const Function& function, int position);

}  // namespace kgen::netlib
