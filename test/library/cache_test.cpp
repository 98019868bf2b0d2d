#include <fstream>

#include "support/checks.hpp"

namespace kgen {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> filesIn(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

class Cache : public testing::Test {
 protected:
  TemporaryFolder parent;
  fs::path folder = parent.path / "deep" / "cache";
  DiskCache cache{folder};
};

TEST_F(Cache, KeepsEntriesByKeyInAPrivateFolder) {
  const std::string binary("a\0b\n", 4);
  EXPECT_EQ(cache.load("key"), std::nullopt);
  cache.store("key", binary);
  EXPECT_EQ(DiskCache(folder).load("key"), binary);
  EXPECT_EQ(cache.load("other"), std::nullopt);
  EXPECT_TRUE(isClosedToOthers(folder));
  EXPECT_EQ(filesIn(folder).size(), 1U);
}

TEST_F(Cache, ADamagedEntryIsMissing) {
  cache.store("key", "the value");
  const fs::path file = filesIn(folder).front();
  for (std::uintmax_t at = 0, size = fs::file_size(file); at < size; ++at) {
    cache.store("key", "the value");
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(static_cast<std::streamoff>(at)).put('#');
    EXPECT_EQ(cache.load("key"), std::nullopt);
    cache.store("key", "the value");
    fs::resize_file(file, at);
    EXPECT_EQ(cache.load("key"), std::nullopt);
  }
}

TEST_F(Cache, DropsTheLeastRecentlyUsedAndLeavesOtherFiles) {
  const DiskCache small(folder, 2500);
  small.store("old", std::string(1000, 'o'));
  small.store("used", std::string(1000, 'u'));
  std::ofstream(folder / "notes.txt") << std::string(5000, 'n');
  for (const fs::path& file : filesIn(folder))
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  EXPECT_TRUE(small.load("used"));
  small.store("new", std::string(1000, 'n'));
  EXPECT_FALSE(small.load("old"));
  EXPECT_TRUE(small.load("used") && small.load("new"));
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST_F(Cache, AFolderThatOthersCanWriteIsNotUsed) {
  cache.store("key", "value");
  letOthersWrite(folder);
  EXPECT_EQ(cache.load("key"), std::nullopt);
}

TEST_F(Cache, KernelsComeFromMemoryThenDiskThenTheCompiler) {
  const Call call = makeCall("sgemm", "NN", 9, 8, 7);
  const auto first = executorAs(testDevice(), cache);
  EXPECT_EQ(expectRight(*first, call).origin, Origin::compiler);
  EXPECT_EQ(expectRight(*first, call).origin, Origin::memory);
  EXPECT_EQ(expectRight(*executorAs(testDevice(), cache), call).origin, Origin::disk);
  for (const fs::path& file : filesIn(folder)) fs::resize_file(file, fs::file_size(file) - 1);
  EXPECT_EQ(expectRight(*executorAs(testDevice(), cache), call).origin, Origin::compiler);
  EXPECT_EQ(expectRight(*executorAs(testDevice(), cache), call).origin, Origin::disk);
}

TEST_F(Cache, KernelsThatWereBuiltTogetherServeApart) {
  if (!testDevice().cpu) GTEST_SKIP() << "the device is no CPU";
  const PlanOptions options{.strategy = parseStrategy("panel,g16x8,i8x4,k16,v4")};
  const auto runAnew = [&](const char* variant) {
    return expectRight(*executorAs(testDevice(), cache), makeCall("sgemm", variant, 9, 8, 7), options).origin;
  };
  EXPECT_EQ(runAnew("NN"), Origin::compiler);
  EXPECT_EQ(runAnew("NN"), Origin::disk);
  // This packs with a kernel of its own, and multiplies with the same.
  EXPECT_EQ(runAnew("TN"), Origin::compiler);
  EXPECT_EQ(runAnew("TN"), Origin::disk);
}

TEST_F(Cache, AFolderThatCannotBeMadeCostsOnlyABuild) {
  std::ofstream(parent.path / "deep") << "a file in the way";
  EXPECT_EQ(expectRight(*executorAs(testDevice(), cache), makeCall("sgemm", "NN", 9, 8, 7)).origin, Origin::compiler);
}

}  // namespace
}  // namespace kgen
