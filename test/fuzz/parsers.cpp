// libFuzzer targets for all that reads what a user wrote. KGEN_FUZZ names one; the last function lists them.

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <ranges>

#include "api/validate.hpp"
#include "arrays/bound_call.hpp"
#include "harness/survey.hpp"
#include "kernels/generate.hpp"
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

/// An expression, and then the type and name of each parameter, with null bytes between them. What is accepted must add
/// no statement, block or directive to the kernel.
void fuzzEpilogue(std::string_view text) {
  std::vector<std::string> words;
  for (const auto word : std::views::split(text, '\0')) words.emplace_back(std::string_view(word));
  if (words.empty()) return;
  UserEpilogue epilogue{words.front(), {}};
  for (std::size_t i = 2; i < words.size(); i += 2) epilogue.parameters.push_back({words[i - 1], words[i]});
  try {
    epilogue.validate();
  } catch (const std::invalid_argument&) {
    return;
  }
  const auto punctuationWith = [](const UserEpilogue& each) {
    static const Device device = profile("h100");
    const Kernel kernel = generate(device, {.strategy = lastResort}, &each);
    std::string source = sourceOf({&kernel, 1});
    std::erase_if(source, [](char letter) { return !std::string_view(";{}#\"'\\").contains(letter); });
    return source;
  };
  static const std::string harmless = punctuationWith({"value", {}});
  require(punctuationWith(epilogue) == harmless);
}

/// Each byte is a number in the arguments of `clblasApply`. They must make a call, or an error with a status.
void fuzzArrays(std::string_view text) {
  const auto next = [&]() -> std::size_t {
    const unsigned byte = text.empty() ? 0 : static_cast<unsigned char>(text.front());
    text.remove_prefix(text.empty() ? 0 : 1);
    constexpr std::array<std::size_t, 4> limits{std::size_t{1} << 31U, std::size_t{1} << 32U, std::size_t{1} << 63U, 0};
    return byte < 224 ? byte : limits.at(byte / 8 % 4) - byte % 8 * (byte % 2 == 0 ? 4 : 1);
  };
  const auto choice = [&]<class Enum>(Enum& value, std::size_t count) { value = static_cast<Enum>(next() % count); };
  const std::string name(routineTable()[next() % routineTable().size()].name);
  clblasOptions options{};
  options.alpha[0] = 2;
  choice(options.uplo, 2);
  choice(options.side, 2);
  choice(options.transA, 3);
  choice(options.transB, 3);
  for (std::size_t* number : {&options.below, &options.above}) *number = next();
  for (std::size_t* pair : {options.padding, options.stride, options.dilation}) pair[0] = pair[1] = next();
  std::vector<clblasArray> arrays(1 + next() % mostOperands);
  for (clblasArray& array : arrays) {
    choice(array.type, 7);
    array.offset = next();
    array.axes = static_cast<cl_uint>(next() % 6);
    for (cl_uint axis = 0; axis < array.axes; ++axis) {
      array.shape[axis] = next();
      array.strides[axis] = static_cast<std::ptrdiff_t>(next());
    }
  }
  try {
    arrays::BoundCall bound(name.c_str(), &options, arrays);
    if (isListed(bound.call().batching)) bound.listBatch(1 << 20);
    if (bound.work() == arrays::BoundCall::Work::call) validateShape(bound.call());
  } catch (const Error& error) {
    require(error.status() != CL_SUCCESS);
  }
}

void fuzzSurvey(std::string_view text) {
  try {
    const Survey survey = parseSurvey(text);
    for (const Timings& call : survey.calls) require(!call.empty());
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace
}  // namespace kgen

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace kgen;
  static const auto target =
      std::map<std::string, void (*)(std::string_view)>{{"strategy", fuzzStrategy}, {"cache", fuzzCache},
                                                        {"tuning", fuzzTuning},     {"epilogue", fuzzEpilogue},
                                                        {"arrays", fuzzArrays},     {"survey", fuzzSurvey}}
          .at(system::environment("KGEN_FUZZ"));
  target({data, size});
  return 0;
}
