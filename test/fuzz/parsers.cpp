// libFuzzer targets for our three parsers. KGEN_FUZZ names one: strategy, cache or tuning.

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "planning/routines.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/system.hpp"
#include "runtime/tuning_file.hpp"

namespace kgen {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

/// Whatever parses must be planned or refused, on any device.
void planWith(const PlanOptions& options, const Shape& shape) {
  static const std::array catalogs{Catalog(profile("avx512")), Catalog(profile("h100"))};
  const auto operand = [&](bool rowMajor) { return Operand{.view = {shape.type, rowMajor}, .ld = 1 << 20}; };
  for (const Catalog& catalog : catalogs) {
    try {
      Planner(catalog, options)
          .multiply(
              {operand(shape.transposedA), operand(!shape.transposedB), operand(false), {shape.m, shape.n, shape.k}});
    } catch (const StrategyError&) {
      require(options.strategy.has_value());
    }
  }
}

void fuzzStrategy(std::string_view text) {
  try {
    const Strategy strategy = parseStrategy(text);
    require(parseStrategy(toString(strategy)) == strategy);
    for (const Type type : numericTypes) planWith({.strategy = strategy}, {type, false, true, 300, 200, 5000, 1});
  } catch (const StrategyError&) {
    return;
  }
}

/// The input replaces an entry's file. It must then be missing, or be what was stored.
void fuzzCache(std::string_view text) {
  const std::filesystem::path folder = std::filesystem::current_path() / "entries";
  const DiskCache cache(folder);
  static const std::filesystem::path file =
      (cache.store("key", "value"), std::filesystem::directory_iterator(folder)->path());
  std::ofstream(file, std::ios::binary) << text;
  require(cache.load("key").value_or("value") == "value");
}

void fuzzTuning(std::string_view text) {
  Tuning tuning;
  try {
    tuning = parseTuning(text, "device");
  } catch (const std::runtime_error&) {
    return;
  }
  for (const auto& [shape, strategy] : tuning.strategies) {
    if (std::max({shape.m, shape.n, shape.k}) <= 1 << 14) planWith({.tuning = &tuning}, shape);
  }
}

}  // namespace
}  // namespace kgen

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string target = kgen::system::environment("KGEN_FUZZ");
  (target == "cache" ? kgen::fuzzCache : target == "tuning" ? kgen::fuzzTuning : kgen::fuzzStrategy)({data, size});
  return 0;
}
