#pragma once

#include <atomic>

#include "netlib/arguments.hpp"

namespace kgen::netlib {

/// Calls with fewer products of elements go straight to the system's BLAS. It is set by the first call.
extern std::atomic<double> handedOverBelow;

/// Checks a call, and runs it on the devices or the host. Returns false if the system's function of the same name,
/// which there must then be, should get the arguments as they are.
bool dispatch(const Function& function, bool systemHasIt, std::initializer_list<Value> values);

}  // namespace kgen::netlib
