#include <clBLAS.version.h>

#include "api/library.hpp"

using kgen::Error;
using kgen::guarded;
using kgen::Library;

clblasStatus clblasGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch) {
  return guarded([&] {
    if (major == nullptr || minor == nullptr || patch == nullptr) throw Error(clblasInvalidValue, "a pointer is null");
    *major = clblasVersionMajor;
    *minor = clblasVersionMinor;
    *patch = clblasVersionPatch;
  });
}

clblasStatus clblasSetup() {
  return guarded([] { Library::instance(); });
}

void clblasTeardown() {
  guarded([] { Library::tearDown(); });
}

const char* clblasGetErrorText() { return kgen::threadState().errorText.c_str(); }

clblasStatus clblasSetArithmetic(clblasArithmetic arithmetic) {
  return guarded([&] {
    if (arithmetic != clblasArithmeticDefault && arithmetic != clblasArithmeticFma) {
      throw Error(clblasInvalidValue, "arithmetic is not a clblasArithmetic");
    }
    Library::instance()->arithmetic = arithmetic;
  });
}

clblasStatus clblasSetStrategy(const char* strategy) {
  return guarded([&] {
    const bool automatic = strategy == nullptr || *strategy == '\0';
    kgen::threadState().strategy = automatic ? std::nullopt : std::optional(kgen::parseStrategy(strategy));
  });
}
