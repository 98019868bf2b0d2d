#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// All that the library needs from the operating system.
namespace kgen::system {

/// The variable's value, or empty if it is not set.
std::string environment(const char* name);

/// The user's folder for caches, or empty if there is none.
std::filesystem::path userCacheFolder();

/// Creates the folder, for the user alone, if it is missing. Returns whether it exists and no other user can write it.
bool ensurePrivateFolder(const std::filesystem::path& folder);

/// Readers see the old file or the new one, never a part. Returns whether it worked.
bool writeAtomically(const std::filesystem::path& file, std::string_view contents);

}  // namespace kgen::system
