#include "harness/data.hpp"

#include <cmath>

namespace kgen {
namespace {

/// One real number of an input: the uniform one from -1 to 1 that it has so far, and its place.
struct Sample {
  double uniform;
  bool ofA;
  std::size_t outer;  ///< The row of A, or the column of B.
  std::size_t k;
  std::size_t depth;
  int range;  ///< The type's exponents reach about three times this.

  /// With mean 0 and variance 1, and tails like those of a normal distribution.
  [[nodiscard]] double bell() const { return 0.5513 * std::log((1.0001 + uniform) / (1.0001 - uniform)); }
  /// A power of two from 2^-range to 2^range.
  [[nodiscard]] double scale(std::size_t index) const {
    return std::ldexp(1.0, static_cast<int>(index * 37 % (2 * range + 1)) - range);
  }
  [[nodiscard]] double opposed(std::size_t index) const { return ofA ? scale(index) : 1 / scale(index); }
};

struct Kind {
  const char* name;
  double (*value)(const Sample&);
};

// clang-format off
constexpr auto kinds = std::to_array<Kind>({
  {"uniform", [](const Sample& s) { return s.uniform; }},
  {"bell", [](const Sample& s) { return s.bell(); }},
  {"positive", [](const Sample& s) { return std::abs(s.uniform); }},
  {"relu", [](const Sample& s) { return s.ofA ? std::max(s.bell(), 0.0) : s.bell(); }},
  {"tiny", [](const Sample& s) { return 1e-19 * s.uniform; }},
  {"rows", [](const Sample& s) { return s.uniform * s.scale(s.outer); }},
  {"depth", [](const Sample& s) { return s.uniform * s.opposed(s.k); }},
  {"rotated", [](const Sample& s) { return s.uniform * s.opposed(s.k + s.outer); }},
  {"softmax", [](const Sample& s) { return s.ofA ? std::exp(4 * s.bell() - 22) : s.uniform; }},
  {"kernel", [](const Sample& s) { return s.ofA ? std::exp(-120 * s.uniform * s.uniform) : s.uniform; }},
  {"outliers", [](const Sample& s) { return s.bell() * (s.ofA && s.k % 200 == 7 ? 100 : 1); }},
  {"spike", [](const Sample& s) { return s.k != s.depth / 2 ? s.uniform : s.ofA ? 1e12 : 0; }},
  {"diagonal", [](const Sample& s) { return s.ofA && s.k == s.outer % s.depth ? 1e9 : s.uniform; }},
  {"sparse", [](const Sample& s) { return std::abs(s.uniform) < 0.02 ? 50 * s.uniform : 0; }},
  {"permutation", [](const Sample& s) { return !s.ofA ? s.uniform : s.k == (7 * s.outer + 3) % s.depth ? 1.0 : 0.0; }},
  {"triangle", [](const Sample& s) { return s.ofA && s.k > s.outer ? 0 : s.uniform; }},
});
// clang-format on

}  // namespace

std::vector<std::string> dataKinds() {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

void reshapeData(HostProblem& problem, std::string_view name) {
  const auto* const kind = std::ranges::find(kinds, name, &Kind::name);
  const Call& call = problem.call;
  if (kind == kinds.begin()) return;
  if (kind == kinds.end()) throw std::invalid_argument("there is no such kind of data");
  if (call.level() != 3 || call.isTriangular() || isNarrow(call.type))
    throw std::invalid_argument("kinds of data are for GEMM, SYMM, HEMM and rank-k updates in S, D, C or Z");
  for (const std::size_t slot : {0, 1}) {
    if (!problem.stored[slot]) continue;
    const bool isLeft = call.isRankK() || (slot == 0) == (call.side == clblasLeft);
    const bool rowsAreOuter = isLeft == ((slot == 0 || call.isRankK() ? call.transA : call.transB) == clblasNoTrans);
    HostArray& array = problem.arrays[slot];
    problem.forEachElement(slot, [&](std::size_t row, std::size_t col, std::size_t index) {
      const auto value = [&](double uniform) {
        return kind->value({uniform, slot == 0, rowsAreOuter ? row : col, rowsAreOuter ? col : row, call.depth(),
                            isDouble(call.type) ? 400 : 40});
      };
      const Scalar old = array.get(index);
      array.set(index, {value(old.real()), isComplex(call.type) ? value(old.imag()) : 0});
    });
  }
}

}  // namespace kgen
