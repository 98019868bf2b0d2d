#include <algorithm>

#include "model/text.hpp"
#include "schemes/schemes.hpp"

namespace kgen {
namespace {

struct Entry {
  std::string_view word;
  std::optional<Scheme> (*forType)(Type);
};

/// What a strategy means if it names no scheme.
std::optional<Scheme> usual(Type type) { return realOf(type) == Type::f32 ? slices(type) : native(type); }

constexpr std::array table{Entry{"", usual},          Entry{"halves", halves},     Entry{"residues", residues},
                           Entry{"normals", normals}, Entry{"fixed", fixedSlices}, Entry{"shallow", shallowSlices}};

using ByType = std::array<std::optional<Scheme>, numericTypes.size()>;

ByType tabulate(const Entry& row) {
  ByType schemes;
  std::ranges::transform(numericTypes, schemes.begin(), row.forType);
  return schemes;
}

}  // namespace

std::optional<SchemeName> findScheme(std::string_view word) {
  const auto* const row = std::ranges::find(table.begin() + 1, table.end(), word, &Entry::word);
  return row == table.end() ? std::nullopt : std::optional(static_cast<SchemeName>(row - table.begin()));
}

std::string_view nameOf(SchemeName name) { return table.at(std::to_underlying(name)).word; }

std::vector<SchemeName> schemesFor(Type type) {
  std::vector<SchemeName> names;
  for (const Entry& row : table) {
    if (row.forType(type)) names.push_back(static_cast<SchemeName>(&row - table.begin()));
  }
  return names;
}

const Scheme& schemeOf(Type type, const Strategy& strategy) {
  // Never destroyed, since a program may call us as it exits.
  static const auto& all = *new auto([] {
    std::array<ByType, table.size() + 1> schemes;
    *std::ranges::transform(table, schemes.begin(), tabulate).out = tabulate({"", native});
    return schemes;
  }());
  const std::optional<Scheme>& scheme =
      (strategy.usesEngine() ? all.at(std::to_underlying(strategy.scheme)) : all.back()).at(std::to_underlying(type));
  if (!scheme)
    throw StrategyError(formatted("the scheme '{}' does not serve {}", nameOf(strategy.scheme), nameOf(type)));
  return *scheme;
}

}  // namespace kgen
