// For POSIX.

#include "support/system.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <fstream>

namespace kgen {

const char* const nullDevice = "/dev/null";
const char* const cacheFolderVariable = "XDG_CACHE_HOME";
const char* const dataFolderVariable = "XDG_DATA_HOME";

double residentMebibytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

bool isClosedToOthers(const std::filesystem::path& folder) {
  return std::filesystem::status(folder).permissions() == std::filesystem::perms::owner_all;
}

void letOthersWrite(const std::filesystem::path& folder) {
  std::filesystem::permissions(folder, std::filesystem::perms::others_write, std::filesystem::perm_options::add);
}

// The program's own definition already comes first for every library.
void* divertOpencl(const char* name, void* /*replacement*/) { return dlsym(RTLD_NEXT, name); }

}  // namespace kgen
