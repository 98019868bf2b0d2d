#include "netlib/process.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <string>
#include <vector>

namespace kgen::netlib {

void* findElsewhere(const char* name, const char* fallback) {
  if (void* const next = dlsym(RTLD_NEXT, name)) return next;
  // Python loads its modules, and the libraries that they need, outside the scope that RTLD_NEXT searches.
  std::vector<std::string> libraries;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &libraries);
  libraries.emplace_back(fallback);
  Dl_info ours{};
  dladdr(reinterpret_cast<void*>(&findElsewhere), &ours);
  for (const std::string& library : libraries) {
    // The handle stays open, so that the function stays loaded.
    void* const handle = dlopen(library.c_str(), RTLD_LAZY | (library == fallback ? 0 : RTLD_NOLOAD));
    void* const found = handle == nullptr ? nullptr : dlsym(handle, name);
    Dl_info owner{};
    if (dladdr(found, &owner) != 0 && owner.dli_fbase != ours.dli_fbase) return found;
    if (handle != nullptr) dlclose(handle);
  }
  return nullptr;
}

void* findGlobal(const char* name) { return dlsym(RTLD_DEFAULT, name); }

void inForkedChildren(void (*function)()) { pthread_atfork(nullptr, nullptr, function); }

}  // namespace kgen::netlib
