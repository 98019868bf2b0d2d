#include <fstream>
#include <thread>

#include "runtime/tuning_file.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

// Format version 1, as released. Every later release must read this text.
constexpr std::string_view versionOne = R"({
  "format": "kgenblas tuning",
  "version": 1,
  "device": "Some \"GPU\"",
  "shapes": [
    {"type":"f32","trans":"TN","m":70,"n":60,"k":500,"batch":1,"strategy":"local,g16x16,i4x4,k4,v4,p3"}
  ]
}
)";
constexpr Shape itsShape{Type::f32, true, false, 70, 60, 500, 1};
const char* const itsDevice = "Some \"GPU\"";

std::string replaced(std::string_view from, std::string_view to) {
  std::string text(versionOne);
  return text.replace(text.find(from), from.size(), to);
}

std::string contentsOf(const std::filesystem::path& file) {
  return {std::istreambuf_iterator<char>(std::ifstream(file).rdbuf()), {}};
}

TEST(TuningFile, VersionOneIsReadAndWrittenAsReleased) {
  const Tuning tuning = parseTuning(versionOne, itsDevice);
  ASSERT_EQ(tuning.strategies.size(), 1U);
  const TemporaryFolder folder;
  storeTuning(folder.path / "new" / "file", itsDevice, itsShape, tuning.strategies.at(itsShape));
  EXPECT_EQ(contentsOf(folder.path / "new" / "file"), versionOne);
}

TEST(TuningFile, ReadsAsEditorsSaveIt) {
  EXPECT_EQ(parseTuning("\xef\xbb\xbf" + replaced("\n", "\r\n"), itsDevice).strategies.count(itsShape), 1U);
}

TEST(TuningFile, AFaultIsNamed) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "not valid JSON"},
      {std::string(versionOne.substr(0, 90)), "line 5"},
      {"\xff\xfe{", "UTF-16"},
      {std::string(1 << 20, '['), "not valid JSON"},
      {"[1]", "not a kgenBLAS tuning file"},
      {replaced("\"version\": 1", "\"version\": 2"), "version 2, from a later release"},
      {replaced("Some", "Another"), "for the device \"Another"},
      {replaced("70", "-70"), "in shape 1, \"m\""},
      {replaced("70", "1e999"), "not valid JSON"},
      {replaced("f32", "f33"), "\"type\""},
      {replaced("TN", "T"), "\"trans\""},
      {replaced("k4", "q4"), "unknown strategy field 'q4'"}};
  for (const auto& [text, cause] : cases) {
    try {
      parseTuning(text, itsDevice);
      ADD_FAILURE() << "accepted: " << cause;
    } catch (const std::runtime_error& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
}

TEST(TuningFile, ADamagedFileIsNeverOverwritten) {
  const TemporaryFolder folder;
  std::ofstream(folder.path / "file") << versionOne.substr(1);
  EXPECT_THROW(storeTuning(folder.path / "file", itsDevice, itsShape, lastResort), std::runtime_error);
  EXPECT_EQ(contentsOf(folder.path / "file"), versionOne.substr(1));
}

TEST(TuningFile, WritersKeepEachOthersShapes) {
  const TemporaryFolder folder;
  const auto write = [&](std::int64_t m) {
    for (std::int64_t n = 1; n <= 10; ++n)
      storeTuning(folder.path / "file", "\xff", {Type::c64, false, true, m, n, 1, 1}, lastResort);
  };
  std::thread other(write, 1);
  write(2);
  other.join();
  EXPECT_EQ(loadTuning(folder.path / "file", "\xff").strategies.size(), 20U);
}

TEST(Tuning, OverridesTheChoiceForItsShapeAlone) {
  const Tuning tuning = parseTuning(versionOne, itsDevice);
  Executor executor(compute().context, compute().device, testDevice(), DiskCache(""), tuning);
  const auto strategyFor = [&](const Call& call) { return expectRight(executor, call).plan.launches.front().strategy; };
  EXPECT_EQ(strategyFor(makeCall("sgemm", "TN", 70, 60, 500)), tuning.strategies.at(itsShape));
  EXPECT_EQ(strategyFor(makeCall("sgemm", "NT", 60, 70, 500, clblasRowMajor)), tuning.strategies.at(itsShape));
  EXPECT_NE(strategyFor(makeCall("sgemm", "TN", 70, 61, 500)), tuning.strategies.at(itsShape));
}

TEST(Tuning, CannotForceWhatDoesNotFitOrIsLessAccurate) {
  const Catalog catalog(profile("h100"));
  for (const char* text : {"local,g1024x1024,i2x2,k8", "panel,g128x128,i128x64,k32,r4,wgmma,p4"}) {
    const Tuning tuning{{{itsShape, parseStrategy(text)}}};
    Planner planner(catalog, {.tuning = &tuning});
    plan(planner, makeCall("sgemm", "TN", 70, 60, 500));
    EXPECT_LT(planner.takePlan().launches.front().strategy.group.rows, 128) << text;
  }
}

TEST(TuningFile, KeysThatItDoesNotKnowStay) {
  const TemporaryFolder folder;
  std::string text = replaced("\"batch\":1", R"("batch":1,"why":{"by":["me"]})");
  std::ofstream(folder.path / "file") << text.insert(1, R"("note": "keep \"this\"",)");
  storeTuning(folder.path / "file", itsDevice, {Type::f64, false, false, 9, 9, 9, 1}, lastResort);
  storeTuning(folder.path / "file", itsDevice, itsShape, lastResort);
  EXPECT_TRUE(contentsOf(folder.path / "file").contains(R"("note": "keep \"this\"")"));
  EXPECT_TRUE(contentsOf(folder.path / "file").contains(R"(k1","why":{"by":["me"]}})"));
  EXPECT_EQ(loadTuning(folder.path / "file", itsDevice).strategies.size(), 2U);
}

}  // namespace
}  // namespace kgen
