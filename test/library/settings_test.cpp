#include <cstdlib>

#include "runtime/system.hpp"
#include "runtime/tuning_file.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

std::string logOf(const Call& call) {
  testing::internal::CaptureStderr();
  expectRight(call);
  return testing::internal::GetCapturedStderr();
}

TEST(Settings, TheLibraryIsSilentUnlessAsked) {
  const Setting quiet("KGEN_LOG", "");
  EXPECT_EQ(logOf(makeCall("sgemm", "NT", 5, 6, 7)), "");
}

TEST(Settings, TheLogHasALineForEachCall) {
  const TemporaryFolder folder;
  const Setting cache("CLBLAS_CACHE_PATH", folder.path.string());
  const Setting log("KGEN_LOG", "1");
  const Call call = makeCall("sgemm", "NT", 5, 6, 7);
  const std::string first = logOf(call);
  EXPECT_TRUE(first.starts_with("kgen: sgemm col NT 5x6x7; strategy ") && first.ends_with("; cache miss\n")) << first;
  EXPECT_EQ(std::ranges::count(first, '\n'), 1);
  EXPECT_TRUE(logOf(call).ends_with("; cache hit\n"));
  clblasTeardown();
  EXPECT_TRUE(logOf(call).ends_with("; cache hit on disk\n"));
  EXPECT_FALSE(std::filesystem::is_empty(folder.path / "kgenblas"));
}

TEST(Settings, TheCacheIsInTheUsersFolderByDefault) {
  const TemporaryFolder folder;
  const Setting unset("CLBLAS_CACHE_PATH", "");
  const Setting home(cacheFolderVariable, folder.path.string());
  expectRight(makeCall("sgemm", "NT", 5, 6, 7));
  EXPECT_FALSE(std::filesystem::is_empty(folder.path / "kgenblas"));
}

TEST(Settings, TuningFilesAreInTheUsersFolderByDefault) {
  const TemporaryFolder folder;
  const Setting unset("CLBLAS_STORAGE_PATH", "");
  const Setting home(dataFolderVariable, folder.path.string());
  storeTuning(tuningFileOf("A GPU"), "A GPU", {Type::f32, false, false, 9, 9, 9, 1}, lastResort);
  EXPECT_EQ(loadTuning(folder.path / "kgenblas" / "A_GPU.json", "A GPU").strategies.size(), 1U);
}

TEST(Settings, TheNullDeviceTurnsTheCacheOff) {
  const Setting off("CLBLAS_CACHE_PATH", nullDevice);
  EXPECT_FALSE(DiskCache::fromEnvironment().isUsable());
}

TEST(Settings, BadArithmeticIsRefused) {
  EXPECT_EQ(clblasSetArithmetic(clblasArithmeticDefault), clblasSuccess);
  const Setting bad("KGEN_ARITHMETIC", "fast");
  EXPECT_EQ(clblasSetup(), clblasInvalidValue);
  EXPECT_STREQ(clblasGetErrorText(), "KGEN_ARITHMETIC must be 'default' or 'fma', not 'fast'");
}

TEST(Settings, FmaArithmeticUsesNoEngine) {
  if (!hasGpuEngines()) GTEST_SKIP() << "the device is no GPU with a matrix engine";
  const Setting log("KGEN_LOG", "1");
  const Setting fma("KGEN_ARITHMETIC", "fma");
  const auto usesEngine = [] {
    return logOf(makeCall("hgemm", "NN", 1024, 1024, 1024)).find("mma") != std::string::npos;
  };
  EXPECT_FALSE(usesEngine());
  clblasSetArithmetic(clblasArithmeticDefault);
  EXPECT_TRUE(usesEngine());
  clblasSetArithmetic(clblasArithmeticFma);
  EXPECT_FALSE(usesEngine());
}

TEST(Settings, LetterCaseDoesNotMatter) {
  const Setting fma("KGEN_ARITHMETIC", "FMA");
  expectRight(makeCall("sgemm", "NT", 5, 6, 7), "Direct,G4x4,I2X2,K1");
  EXPECT_EQ(matchingDevices("CPU,Gpu").size(), matchingDevices("").size());
}

}  // namespace
}  // namespace kgen
