#include "model/strategy.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "model/instruction.hpp"
#include "model/scheme.hpp"
#include "model/text.hpp"

namespace kgen {
namespace {

/// The word with which a strategy's text begins.
struct Word {
  std::string_view text;
  Loop loop;  ///< With an engine, that engine's loop takes the place of a walking item.
  Feed feed;
  Orientation orientation = Orientation::plain;
};

constexpr std::array<Word, 12> words{{{"dots", Loop::dots, Feed::inPlace},
                                      {"flippeddots", Loop::dots, Feed::inPlace, Orientation::flipped},
                                      {"direct", Loop::tiled, Feed::inPlace},
                                      {"local", Loop::tiled, Feed::local},
                                      {"walk", Loop::walking, Feed::inPlace},
                                      {"cached", Loop::walking, Feed::cached},
                                      {"flipped", Loop::walking, Feed::cached, Orientation::flipped},
                                      {"panela", Loop::walking, Feed::panelA},
                                      {"panelb", Loop::walking, Feed::panelB},
                                      {"panel", Loop::walking, Feed::panels},
                                      {"tensor", Loop::walking, Feed::tensor},
                                      {"cut", Loop::walking, Feed::cut}}};

constexpr std::string_view columnsWord = "columns";
constexpr int largestNumber = 8192;
constexpr std::size_t longestText = 128;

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
  if (const auto* const word = std::ranges::find(words, field, &Word::text); word != words.end()) {
    strategy.loop = word->loop;
    strategy.feed = word->feed;
    strategy.orientation = word->orientation;
  } else if (const std::optional<Engine> engine = findEngine(field)) {
    strategy.engine = *engine;
  } else if (const std::optional<SchemeName> scheme = findScheme(field)) {
    strategy.scheme = *scheme;
  } else if (field == columnsWord) {
    strategy.output = Output::columns;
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
  const auto* const word = std::ranges::find_if(words, [&](const Word& each) {
    return each.loop == (strategy.usesPlanes() ? Loop::walking : strategy.loop) && each.feed == strategy.feed &&
           each.orientation == strategy.orientation;
  });
  std::string text = formatted("{},g{}x{},i{}x{},k{}", word->text, strategy.group.rows, strategy.group.cols,
                               strategy.item.rows, strategy.item.cols, strategy.depth);
  if (strategy.vector != 1) text += formatted(",v{}", strategy.vector);
  if (strategy.split != 1) text += formatted(",s{}", strategy.split);
  if (strategy.stages != 0) text += formatted(",r{}", strategy.stages);
  if (strategy.usesEngine()) text += formatted(",{}", nameOf(strategy.engine));
  if (strategy.scheme != SchemeName::usual) text += formatted(",{}", nameOf(strategy.scheme));
  if (strategy.storesColumns()) text += formatted(",{}", columnsWord);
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
  if (strategy.walks() && strategy.usesEngine()) strategy.loop = loopOf(strategy.engine);
  return strategy;
}

}  // namespace kgen
