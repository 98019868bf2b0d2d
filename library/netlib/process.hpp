#pragma once

// What the Netlib front needs from Linux, to stand in front of another BLAS.
namespace kgen::netlib {

/// A function of another library than this one: one that the program has loaded, or else `fallback`. May be null.
void* findElsewhere(const char* name, const char* fallback);

/// A symbol as the program sees it. May be null.
void* findGlobal(const char* name);

/// Runs the function in each child that the process forks.
void inForkedChildren(void (*function)());

}  // namespace kgen::netlib
