#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

// All that the library needs from the operating system. system.cpp serves POSIX, and system_windows.cpp Windows.
namespace kgen::system {

/// The variable's value, or empty if it is not set. On Windows it is in UTF-8.
std::string environment(const char* name);
std::filesystem::path pathInEnvironment(const char* name);

/// The user's folders for caches and for data, or empty if there are none.
std::filesystem::path userCacheFolder();
std::filesystem::path userDataFolder();

/// Creates the folder, for the user alone, if it is missing. Returns whether it exists and no other user can write it.
bool ensurePrivateFolder(const std::filesystem::path& folder);

/// Readers see the old file or the new one, never a part. Returns whether it worked.
/// A `lasting` file is on the disk before it replaces the old one, and whoever can enter its folder may read it.
bool writeAtomically(const std::filesystem::path& file, std::string_view contents, bool lasting = false);

/// The stack of a thread that asks for no other size, as a CPU driver's do.
std::size_t threadStackBytes();

/// Runs `body`, which must not throw, to its end on a thread with a stack of this size.
void onThread(std::size_t stackBytes, std::function<void()> body);

/// The same for any `body`, whose exception it passes on.
inline void onStack(std::size_t bytes, const std::function<void()>& body) {
  std::exception_ptr failure;
  onThread(bytes, [&] {
    try {
      body();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

/// The same with a stack that is large enough for a compiler.
inline void onLargeStack(const std::function<void()>& body) { onStack(std::size_t{16} << 20U, body); }

/// Asks for AMX's registers, for all threads of the process. Returns whether it may use them.
bool requestTileRegisters();

/// While it exists, no other process has one for the same folder.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
#ifdef _WIN32
  void* handle_;
#else
  int handle_;
#endif
};

}  // namespace kgen::system
