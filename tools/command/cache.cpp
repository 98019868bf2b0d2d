#include "command/commands.hpp"
#include "command/output.hpp"
#include "runtime/disk_cache.hpp"

namespace kgen {

int cache(bool clears) {
  const DiskCache disk = DiskCache::fromEnvironment();
  if (!disk.isUsable()) {
    throw std::runtime_error(
        formatted("the cache is off: '{}' cannot be made, or another user can write it. Set CLBLAS_CACHE_PATH to a "
                  "folder of your own",
                  disk.folder().string()));
  }
  const std::vector<DiskCache::Entry> entries = disk.entries();
  double mebibytes = 0;
  for (const DiskCache::Entry& entry : entries) {
    mebibytes += static_cast<double>(entry.size) / (1 << 20);
    if (clears) std::filesystem::remove(entry.file);
  }
  show("{}: {}{} entries, {:.1f} MiB of at most {}\n", disk.folder().string(), clears ? "removed " : "", entries.size(),
       mebibytes, DiskCache::defaultCapacity >> 20U);
  return 0;
}

}  // namespace kgen
