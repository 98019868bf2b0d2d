#pragma once

#include "netlib/process.hpp"
#include "planning/call.hpp"

// The BLAS that the program would have called without us.
namespace kgen::netlib {

/// Its function of this name, or null.
template <class Symbol>
Symbol* findInSystem(const char* name) {
  return reinterpret_cast<Symbol*>(findElsewhere(name, "libblas.so.3"));
}

/// The same for a symbol that the program may define itself.
template <class Symbol>
Symbol* findHook(const char* name) {
  void* const own = findGlobal(name);
  return own != nullptr ? reinterpret_cast<Symbol*>(own) : findInSystem<Symbol>(name);
}

bool systemHas(const Call& call);

/// For a call that it has, on host matrices.
void runInSystem(Call call);

}  // namespace kgen::netlib
