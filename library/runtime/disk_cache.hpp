#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kgen {

/// Checksummed entries in one folder, shared between processes. No failure of the disk is an error: an entry that
/// cannot be read is missing, and one that cannot be written is forgotten.
class DiskCache {
 public:
  static constexpr std::uintmax_t defaultCapacity = std::uintmax_t{256} << 20U;

  /// An empty path turns the cache off.
  explicit DiskCache(std::filesystem::path folder, std::uintmax_t capacity = defaultCapacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  /// `kgenblas` in `CLBLAS_CACHE_PATH`, or else in the user's cache folder.
  static DiskCache fromEnvironment();

  [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
  /// Removes the least recently used entries if the folder has grown past its capacity.
  void store(std::string_view key, std::string_view value) const;
  [[nodiscard]] bool isUsable() const;

  struct Entry {
    std::filesystem::file_time_type used;
    std::uintmax_t size;
    std::filesystem::path file;
  };
  /// Our files in the folder, the least recently used first.
  [[nodiscard]] std::vector<Entry> entries() const;
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  [[nodiscard]] std::filesystem::path fileOf(std::string_view key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t capacity_;
};

}  // namespace kgen
