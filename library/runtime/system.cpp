#include "runtime/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace kgen::system {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

static std::filesystem::path userFolder(const char* variable, const char* inHome) {
  std::filesystem::path folder = environment(variable);
  if (folder.is_absolute()) return folder;
  const std::filesystem::path home = environment("HOME");
  return home.empty() ? home : home / inHome;
}

std::filesystem::path userCacheFolder() { return userFolder("XDG_CACHE_HOME", ".cache"); }
std::filesystem::path userDataFolder() { return userFolder("XDG_DATA_HOME", ".local/share"); }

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

std::size_t threadStackBytes() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
}

void onLargeStack(const std::function<void()>& body) {
  std::exception_ptr failure;
  auto guarded = [&] {
    try {
      body();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  const auto start = [](void* task) -> void* {
    (*static_cast<decltype(guarded)*>(task))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{16} << 20U);
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, start, &guarded);
  pthread_attr_destroy(&attributes);
  if (status != 0) throw std::system_error(status, std::generic_category(), "a thread cannot be started");
  pthread_join(thread, nullptr);
  if (failure) std::rethrow_exception(failure);
}

bool requestTileRegisters() {
#if defined(__linux__) && defined(__x86_64__)
  constexpr int requestPermission = 0x1023;  // ARCH_REQ_XCOMP_PERM
  constexpr int tileData = 18;
  return syscall(SYS_arch_prctl, requestPermission, tileData) == 0;
#else
  return false;
#endif
}

void inForkedChildren(void (*function)()) { pthread_atfork(nullptr, nullptr, function); }

FolderLock::FolderLock(const std::filesystem::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() { close(descriptor_); }

bool ensurePrivateFolder(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         (status.st_uid == geteuid() || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool writeAtomically(const std::filesystem::path& file, std::string_view contents, bool lasting) {
  std::string temporary = file.string() + ".XXXXXX";
  const int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool written = write(descriptor, contents.data(), contents.size()) == std::ssize(contents) &&
                       (!lasting || (fchmod(descriptor, 0644) == 0 && fsync(descriptor) == 0));
  if (close(descriptor) == 0 && written && std::rename(temporary.c_str(), file.c_str()) == 0) return true;
  unlink(temporary.c_str());
  return false;
}

}  // namespace kgen::system
