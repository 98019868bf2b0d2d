// For POSIX.

#include "runtime/system.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace kgen::system {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::filesystem::path pathInEnvironment(const char* name) { return environment(name); }

static std::filesystem::path userFolder(const char* variable, const char* inHome) {
  std::filesystem::path folder = environment(variable);
  if (folder.is_absolute()) return folder;
  const std::filesystem::path home = environment("HOME");
  return home.empty() ? home : home / inHome;
}

#ifdef __APPLE__
std::filesystem::path userCacheFolder() { return userFolder("XDG_CACHE_HOME", "Library/Caches"); }
std::filesystem::path userDataFolder() { return userFolder("XDG_DATA_HOME", "Library/Application Support"); }
#else
std::filesystem::path userCacheFolder() { return userFolder("XDG_CACHE_HOME", ".cache"); }
std::filesystem::path userDataFolder() { return userFolder("XDG_DATA_HOME", ".local/share"); }
#endif

std::size_t threadStackBytes() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
}

void onThread(std::size_t stackBytes, std::function<void()> body) {
  const auto start = [](void* task) -> void* {
    (*static_cast<std::function<void()>*>(task))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, start, &body);
  pthread_attr_destroy(&attributes);
  if (status != 0) throw std::system_error(status, std::generic_category(), "a thread cannot be started");
  pthread_join(thread, nullptr);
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

FolderLock::FolderLock(const std::filesystem::path& folder) : handle_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  flock(handle_, LOCK_EX);
}

FolderLock::~FolderLock() { close(handle_); }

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
