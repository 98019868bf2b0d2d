#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

// All that the library needs from the operating system.
namespace kgen::system {

/// The variable's value, or empty if it is not set.
std::string environment(const char* name);

/// The user's folders for caches and for data, or empty if there are none.
std::filesystem::path userCacheFolder();
std::filesystem::path userDataFolder();

/// Creates the folder, for the user alone, if it is missing. Returns whether it exists and no other user can write it.
bool ensurePrivateFolder(const std::filesystem::path& folder);

/// Readers see the old file or the new one, never a part. Returns whether it worked.
/// A `lasting` file is on the disk before it replaces the old one, and whoever can enter its folder may read it.
bool writeAtomically(const std::filesystem::path& file, std::string_view contents, bool lasting = false);

/// A function of another library than this one: one that the program has loaded, or else `fallback`. May be null.
void* findElsewhere(const char* name, const char* fallback);

/// A symbol as the program sees it. May be null.
void* findGlobal(const char* name);

/// The stack of a thread that asks for no other size, as a CPU driver's do.
std::size_t threadStackBytes();

/// Runs `body` to its end on a thread whose stack is large enough for a compiler, and passes on what it throws.
void onLargeStack(const std::function<void()>& body);

/// Asks for AMX's registers, for all threads of the process. Returns whether it may use them.
bool requestTileRegisters();

/// Runs the function in each child that the process forks.
void inForkedChildren(void (*function)());

/// While it exists, no other process has one for the same folder.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace kgen::system
