#include "runtime/disk_cache.hpp"

#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "model/text.hpp"
#include "runtime/system.hpp"

namespace kgen {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".kgen";

std::string digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

/// An entry's first line. It names the key too, so that a renamed file is not taken for another entry.
std::string headerOf(std::string_view key, std::string_view value) {
  return formatted("kgenblas {} {}\n", digest(key), digest(value));
}

}  // namespace

DiskCache DiskCache::fromEnvironment() {
  fs::path parent = system::pathInEnvironment("CLBLAS_CACHE_PATH");
  if (parent.empty()) parent = system::userCacheFolder();
  return DiskCache(parent.empty() ? parent : parent / "kgenblas");
}

// Entries are executable code, so a folder that another user could write is not used.
bool DiskCache::isUsable() const { return !folder_.empty() && system::ensurePrivateFolder(folder_); }

fs::path DiskCache::fileOf(std::string_view key) const { return folder_ / (digest(key) + std::string(extension)); }

std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (!isUsable()) return std::nullopt;
  const fs::path file = fileOf(key);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  const std::size_t headerSize = headerOf("", "").size();
  if (error || size < headerSize || size > capacity_) return std::nullopt;
  std::string contents(size, '\0');
  std::ifstream(file, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(size));
  std::string value = contents.substr(headerSize);
  if (!contents.starts_with(headerOf(key, value))) return std::nullopt;
  fs::last_write_time(file, fs::file_time_type::clock::now(), error);
  return value;
}

void DiskCache::store(std::string_view key, std::string_view value) const {
  if (isUsable() && system::writeAtomically(fileOf(key), headerOf(key, value) + std::string(value))) trim();
}

std::vector<DiskCache::Entry> DiskCache::entries() const {
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator it(folder_, error); it != fs::directory_iterator(); it.increment(error)) {
    // Temporary files count too, so those that a killed process left go in time.
    if (it->path().filename().native().find(fs::path(extension).native()) != digest("").size()) continue;
    const std::uintmax_t size = it->file_size(error);
    if (error) continue;
    entries.push_back({it->last_write_time(error), size, it->path()});
  }
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.used < b.used; });
  return entries;
}

void DiskCache::trim() const {
  const std::vector<Entry> all = entries();
  std::uintmax_t total = 0;
  for (const Entry& entry : all) total += entry.size;
  std::error_code ignored;
  for (auto entry = all.begin(); total > capacity_; total -= entry++->size) fs::remove(entry->file, ignored);
}

}  // namespace kgen
