#include "harness/foreign_call.hpp"

#include <dlfcn.h>

#include <cctype>

namespace kgen {

SharedLibrary::SharedLibrary(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (handle_ == nullptr) handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  }
}

void* SharedLibrary::find(const std::string& name) const { return isLoaded() ? dlsym(handle_, name.c_str()) : nullptr; }

std::string capitalisedName(const Level3Call& call) {
  std::string name = routineName(call);
  name.front() = static_cast<char>(std::toupper(name.front()));
  return name;
}

}  // namespace kgen
