#pragma once

#include <atomic>

#include "netlib/arguments.hpp"

namespace kgen::netlib {

/// Calls with fewer products of elements go straight to the system's BLAS. It is set by the first call.
extern std::atomic<double> handedOverBelow;

/// Checks a call, and runs it on the devices or the host.
void dispatch(const Function& function, std::initializer_list<Value> values);

}  // namespace kgen::netlib
