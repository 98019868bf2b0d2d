// For POSIX.

#include "harness/platform.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

namespace kgen {

void* loadLibrary(const std::filesystem::path& name) { return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL); }

void* findSymbol(void* library, const char* name) { return dlsym(library, name); }

std::filesystem::path clblasFile() {
  Dl_info ours{};
  dladdr(dlsym(RTLD_DEFAULT, "clblasSetup"), &ours);
  return ours.dli_fname;
}

void setVariable(const char* name, const std::optional<std::string>& value) {
  value ? setenv(name, value->c_str(), 1) : unsetenv(name);
}

// Terminals here take both already.
void prepareTerminal() {}

bool errorsGoToTerminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace kgen
