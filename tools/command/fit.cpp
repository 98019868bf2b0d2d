// Finds the weights of the cost model that explain a survey best.

#include <fstream>
#include <ranges>
#include <sstream>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "harness/survey.hpp"

namespace kgen {
namespace {

// clang-format off
#define WEIGHT(NAME) std::pair{#NAME, &CostWeights::NAME}
constexpr std::array namedWeights{
    WEIGHT(extraBytes), WEIGHT(dotsSteps), WEIGHT(dotsSum), WEIGHT(copyAlong), WEIGHT(copyAcross), WEIGHT(readInPlace),
    WEIGHT(readAliased), WEIGHT(update), WEIGHT(turnedUpdate), WEIGHT(partsSum), WEIGHT(eachLoad), WEIGHT(excessLoad),
    WEIGHT(step), WEIGHT(ends), WEIGHT(merge), WEIGHT(store), WEIGHT(tensorMaps), WEIGHT(fmaFeed), WEIGHT(engineFeed),
    WEIGHT(asynchronousFeed), WEIGHT(asynchronousPlanesFeed), WEIGHT(cutStep), WEIGHT(cutWait), WEIGHT(cutValue),
    WEIGHT(cutFloat), WEIGHT(cutProduct), WEIGHT(scatteredStore), WEIGHT(columnStore),
    WEIGHT(narrowScatteredStore), WEIGHT(narrowColumnStore), WEIGHT(secondRound), WEIGHT(alignedColumnStore),
    WEIGHT(overlap), WEIGHT(fallback), WEIGHT(judge), WEIGHT(tallStore), WEIGHT(cacheRate), WEIGHT(gather), WEIGHT(gatherRate)};
#undef WEIGHT
// clang-format on

struct Score {
  double misfit = 0;    ///< How badly estimates tell the good strategies of a call apart.
  double meanLoss = 0;  ///< Of the chosen strategy against the best, as a share of its time.
  double worstLoss = 0;
};

Score scoreOf(const Device& device, std::span<const Timings> calls) {
  Score score;
  for (const Timings& timings : calls) {
    const double best = std::ranges::min(timings, {}, &Timing::nanoseconds).nanoseconds;
    std::pair chosen{HUGE_VAL, best};
    std::array<double, 3> moments{};
    for (const auto& [product, candidate, nanoseconds] : timings) {
      // The wait for the last launch takes about as long as two more.
      const double estimated = estimate(device, product, candidate).nanoseconds + 2 * device.launchNanoseconds;
      chosen = std::min(chosen, {estimated, nanoseconds});
      for (int power = 0; double& moment : moments)
        moment += std::pow(best / nanoseconds, 2) * std::pow(std::log(estimated / nanoseconds), power++);
    }
    // A factor that all estimates of a call share changes no choice, so it counts for little.
    score.misfit += moments[2] / moments[0] - 0.95 * std::pow(moments[1] / moments[0], 2);
    score.meanLoss += (chosen.second / best - 1) / static_cast<double>(calls.size());
    score.worstLoss = std::max(score.worstLoss, chosen.second / best - 1);
  }
  return score;
}

/// Changes one weight at a time, in ever finer steps. Each is drawn weakly to its first value.
void improveWeights(Device& device, std::span<const Timings> calls) {
  const CostWeights first = device.weights;
  const auto badness = [&] {
    double sum = scoreOf(device, calls).misfit;
    for (const auto& [name, weight] : namedWeights)
      sum += 0.01 * std::pow(std::log(device.weights.*weight / (first.*weight)), 2);
    return sum;
  };
  double least = badness();
  for (const double factor : {2.0, 1.5, 1.5, 1.2, 1.2, 1.1, 1.1, 1.05}) {
    for (const auto& [named, change] : std::views::cartesian_product(namedWeights, std::array{factor, 1 / factor})) {
      double& weight = device.weights.*named.second;
      for (weight *= change; badness() < least; weight *= change) least = badness();
      weight /= change;
    }
  }
}

}  // namespace

int fit(const std::string& file) {
  Survey survey = parseSurvey((std::ostringstream() << std::ifstream(file).rdbuf()).str());
  Device& device = survey.device;
  if (survey.calls.size() < 2) throw std::invalid_argument("the survey has too few calls with today's strategies");
  std::array<std::vector<Timings>, 2> halves;
  for (std::size_t i = 0; i < survey.calls.size(); ++i) halves.at(i % 2).push_back(std::move(survey.calls[i]));
  const auto report = [&](std::string_view weights) {
    const Score score = scoreOf(device, halves[1]);
    show("With {} weights, the choice loses {:.1f}% to the best on average, and {:.0f}% at worst.\n", weights,
         100 * score.meanLoss, 100 * score.worstLoss);
  };
  show("{}: {} calls to fit, and {} others to judge by\n", device.name, halves[0].size(), halves[1].size());
  report("the library's");
  const CostWeights before = device.weights;
  improveWeights(device, halves[0]);
  report("these");
  for (const auto& [name, weight] : namedWeights) {
    if (std::abs(device.weights.*weight / (before.*weight) - 1) > 0.01)
      show("  .{} = {:.3g},\n", name, device.weights.*weight);
  }
  return 0;
}

}  // namespace kgen
