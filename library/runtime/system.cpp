#include "runtime/system.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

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

FolderLock::FolderLock(const std::filesystem::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() { close(descriptor_); }

bool ensurePrivateFolder(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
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
