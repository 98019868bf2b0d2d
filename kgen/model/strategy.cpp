#include "model/strategy.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "model/text.hpp"

namespace kgen {
namespace {

constexpr std::array<std::string_view, 9> stagingNames{"direct", "local",  "walk",  "cached", "flipped",
                                                       "panela", "panelb", "panel", "tensor"};
constexpr std::array<std::string_view, 3> engineNames{"fma", "mma", "wgmma"};
constexpr int largestNumber = 8192;
constexpr std::size_t longestText = 128;

template <class Enum>
std::optional<Enum> lookUp(const auto& names, std::string_view word) {
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

int parseNumber(std::string_view digits, std::string_view field) {
  int value = 0;
  const char* const last = std::to_address(digits.end());
  if (std::from_chars(std::to_address(digits.begin()), last, value).ptr != last || value < 1 || value > largestNumber) {
    throw StrategyError(formatted("strategy field '{}' needs whole numbers from 1 to {}", field, largestNumber));
  }
  return value;
}

Extent parseExtent(std::string_view field) {
  const std::size_t cross = field.find('x');
  if (cross == std::string_view::npos) {
    throw StrategyError(formatted("strategy field '{}' needs rows and columns, as in {}8x4", field, field[0]));
  }
  return {parseNumber(field.substr(1, cross - 1), field), parseNumber(field.substr(cross + 1), field)};
}

void parseField(std::string_view field, Strategy& strategy) {
  if (const auto staging = lookUp<Staging>(stagingNames, field)) {
    strategy.staging = *staging;
  } else if (const auto engine = lookUp<Engine>(engineNames, field)) {
    strategy.engine = *engine;
  } else if (field.starts_with('g')) {
    strategy.group = parseExtent(field);
  } else if (field.starts_with('i')) {
    strategy.item = parseExtent(field);
  } else if (field.starts_with('k')) {
    strategy.depth = parseNumber(field.substr(1), field);
  } else if (field.starts_with('v')) {
    strategy.vector = parseNumber(field.substr(1), field);
  } else if (field.starts_with('s')) {
    strategy.split = parseNumber(field.substr(1), field);
  } else if (field.starts_with('p')) {
    strategy.parts = parseNumber(field.substr(1), field);
  } else if (field.starts_with('r')) {
    strategy.stages = static_cast<std::int16_t>(parseNumber(field.substr(1), field));
  } else {
    throw StrategyError(formatted("unknown strategy field '{}'; an example is local,g64x64,i4x4,k16,v4", field));
  }
}

}  // namespace

std::string toString(const Strategy& strategy) {
  std::string text =
      formatted("{},g{}x{},i{}x{},k{}", stagingNames.at(std::to_underlying(strategy.staging)), strategy.group.rows,
                strategy.group.cols, strategy.item.rows, strategy.item.cols, strategy.depth);
  if (strategy.vector != 1) text += formatted(",v{}", strategy.vector);
  if (strategy.split != 1) text += formatted(",s{}", strategy.split);
  if (strategy.stages != 0) text += formatted(",r{}", strategy.stages);
  if (strategy.engine != Engine::fma) {
    text += formatted(",{}", engineNames.at(std::to_underlying(strategy.engine)));
  }
  if (strategy.parts != 1) text += formatted(",p{}", strategy.parts);
  return text;
}

Strategy parseStrategy(std::string_view text) {
  if (text.size() > longestText) throw StrategyError(formatted("a strategy has at most {} characters", longestText));
  Strategy strategy;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    parseField(lowerCase(text.substr(begin, end - begin)), strategy);
    begin = end + 1;
  }
  if (strategy.group.rows == 0 || strategy.item.rows == 0 || strategy.depth == 0) {
    throw StrategyError("a strategy needs a group tile (g), an item tile (i) and a K step (k)");
  }
  return strategy;
}

}  // namespace kgen
