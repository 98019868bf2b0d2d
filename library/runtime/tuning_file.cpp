#include "runtime/tuning_file.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "model/text.hpp"
#include "runtime/system.hpp"

namespace kgen {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view formatName = "kgenblas tuning";
constexpr std::array<std::string_view, 4> transposes{"NN", "NT", "TN", "TT"};

void require(bool holds, const std::string& reason) {
  if (!holds) throw std::runtime_error(reason);
}

std::string asJson(const std::string& text) { return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace); }

const Json& field(const Json& object, const char* name, bool (Json::*isRight)() const noexcept, const char* kind) {
  require(object.contains(name) && (object[name].*isRight)(), formatted("\"{}\" is missing, or is not {}", name, kind));
  return object[name];
}

std::string text(const Json& object, const char* name) { return field(object, name, &Json::is_string, "text"); }

std::int64_t count(const Json& object, const char* name) {
  const std::uint64_t value = field(object, name, &Json::is_number_unsigned, "a positive whole number");
  require(value != 0 && value <= INT64_MAX, formatted("\"{}\" is out of range", name));
  return static_cast<std::int64_t>(value);
}

std::pair<Shape, Strategy> parseEntry(const Json& entry) {
  const auto* const type = std::ranges::find(numericTypes, text(entry, "type"), [](Type each) { return nameOf(each); });
  require(type != numericTypes.end(), "\"type\" is not f16, bf16, f32, f64, c32 or c64");
  const std::string trans = text(entry, "trans");
  require(std::ranges::contains(transposes, trans), "\"trans\" is not NN, NT, TN or TT");
  return {{*type, trans[0] == 'T', trans[1] == 'T', count(entry, "m"), count(entry, "n"), count(entry, "k"),
           count(entry, "batch")},
          parseStrategy(text(entry, "strategy"))};
}

}  // namespace

fs::path tuningFileOf(const std::string& device) {
  fs::path folder = system::pathInEnvironment("CLBLAS_STORAGE_PATH");
  if (folder.empty() && !system::userDataFolder().empty()) folder = system::userDataFolder() / "kgenblas";
  std::string name = device.substr(0, 200);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter > 127 || (std::isalnum(letter) == 0 && letter != '-'); }, '_');
  return folder.empty() ? folder : folder / (name + ".json");
}

namespace {

Json parseJson(std::string_view contents) {
  require(!contents.starts_with("\xff\xfe") && !contents.starts_with("\xfe\xff"), "it is UTF-16; save it as UTF-8");
  try {
    return Json::parse(contents);
  } catch (const Json::exception& error) {
    throw std::runtime_error(formatted("it is not valid JSON: {:.300}", error.what()));
  }
}

/// Writing recurses, so what is kept must not be deep.
bool isShallow(const Json& value, int levels = 64) {
  return !value.is_structured() ||
         (levels > 0 && std::ranges::all_of(value, [&](const Json& inner) { return isShallow(inner, levels - 1); }));
}

/// The members of an object that are not among the known ones, each after a separator.
std::string otherMembers(const Json& object, std::initializer_list<std::string_view> known, std::string_view before,
                         std::string_view colon) {
  std::string members;
  for (const auto& [name, value] : object.items()) {
    if (!std::ranges::contains(known, name))
      members += formatted("{}{}{}{}", before, asJson(name), colon, value.dump());
  }
  return members;
}

Tuning tuningIn(const Json& file, const std::string& device) {
  require(file.contains("format") && file["format"] == formatName, "it is not a kgenBLAS tuning file");
  require(count(file, "version") == tuningFormatVersion,
          formatted("it has format version {}, from a later release; this one reads {}", count(file, "version"),
                    tuningFormatVersion));
  const std::string owner = asJson(text(file, "device"));
  require(owner == asJson(device), formatted("it is for the device {:.300}, not {}", owner, asJson(device)));
  Tuning tuning;
  int number = 0;
  for (const Json& entry : field(file, "shapes", &Json::is_array, "a list")) {
    ++number;
    try {
      const auto [shape, strategy] = parseEntry(entry);
      tuning.strategies[shape] = strategy;
    } catch (const std::exception& error) {
      throw std::runtime_error(formatted("in shape {}, {}", number, error.what()));
    }
  }
  return tuning;
}

/// The file's JSON, which is null if it does not exist, and what that holds.
std::pair<Json, Tuning> read(const fs::path& file, const std::string& device) {
  try {
    if (file.empty() || !fs::exists(file)) return {};
    const std::uintmax_t size = fs::file_size(file);
    require(size <= largestTuningFile, "it is larger than 4 MiB");
    std::string contents(size, '\0');
    require(std::ifstream(file, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(size)).good(),
            "it cannot be read");
    Json json = parseJson(contents);
    Tuning tuning = tuningIn(json, device);
    return {std::move(json), std::move(tuning)};
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(formatted("the tuning file {} cannot be used: {}", file.string(), error.what()));
  }
}

}  // namespace

Tuning parseTuning(std::string_view contents, const std::string& device) {
  return tuningIn(parseJson(contents), device);
}

Tuning loadTuning(const fs::path& file, const std::string& device) { return read(file, device).second; }

void storeTuning(const fs::path& file, const std::string& device, const Shape& shape,
                 const std::optional<Strategy>& strategy) {
  require(!file.empty(), "there is no folder for tuning files; set CLBLAS_STORAGE_PATH");
  fs::create_directories(file.parent_path());
  const system::FolderLock lock(file.parent_path());
  auto [before, tuning] = read(file, device);
  require(isShallow(before), "the tuning file " + file.string() + " nests more than 64 deep, and cannot be rewritten");
  // A user's notes, and what a later release adds, stay.
  std::map<Shape, std::string> notes;
  for (const Json& entry : before["shapes"])
    notes[parseEntry(entry).first] =
        otherMembers(entry, {"type", "trans", "m", "n", "k", "batch", "strategy"}, ",", ":");
  tuning.strategies.erase(shape);
  if (strategy) tuning.strategies.emplace(shape, *strategy);
  std::vector<std::string> lines;
  for (const auto& [each, best] : tuning.strategies) {
    const nlohmann::ordered_json entry{
        {"type", nameOf(each.type)},
        {"trans", transposes.at((each.transposedA ? 2 : 0) + (each.transposedB ? 1 : 0))},
        {"m", each.m},
        {"n", each.n},
        {"k", each.k},
        {"batch", each.batch},
        {"strategy", toString(best)}};
    std::string line = entry.dump();
    lines.push_back("\n    " + line.insert(line.size() - 1, notes[each]));
  }
  const std::string contents =
      formatted("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"device\": {}{},\n  \"shapes\": [{}\n  ]\n}}\n",
                formatName, tuningFormatVersion, asJson(device),
                otherMembers(before, {"format", "version", "device", "shapes"}, ",\n  ", ": "), joined(lines, ","));
  require(contents.size() <= largestTuningFile, "the tuning file would grow past 4 MiB");
  require(system::writeAtomically(file, contents, true), "the tuning file " + file.string() + " cannot be written");
}

}  // namespace kgen
