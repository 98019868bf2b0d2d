// The evidence for the cost model: timings of its strategies, and the weights that explain them best.

#include <fstream>
#include <nlohmann/json.hpp>
#include <ranges>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "harness/calls.hpp"
#include "harness/contender.hpp"
#include "harness/timing.hpp"
#include "planning/layout.hpp"
#include "planning/routines.hpp"
#include "runtime/device_query.hpp"

namespace kgen {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceFacts, name, cpu, vendor, units, clockMegahertz, vectorBytes, maxGroupItems,
                                   localBytes, memoryBytes, maxBufferBytes, computeCapability, matrixLanes, integerDot)

namespace {

/// Strategies that the model puts further behind are not timed.
constexpr double furthestBehind = 2.5;
constexpr std::size_t mostSurveyed = 8;

// clang-format off
#define WEIGHT(NAME) std::pair{#NAME, &CostWeights::NAME}
constexpr std::array namedWeights{
    WEIGHT(extraBytes), WEIGHT(dotsSteps), WEIGHT(dotsSum), WEIGHT(copyAlong), WEIGHT(copyAcross), WEIGHT(readInPlace),
    WEIGHT(readAliased), WEIGHT(update), WEIGHT(turnedUpdate), WEIGHT(partsSum), WEIGHT(eachLoad), WEIGHT(excessLoad),
    WEIGHT(step), WEIGHT(ends), WEIGHT(merge), WEIGHT(store), WEIGHT(tensorMaps), WEIGHT(fmaFeed), WEIGHT(engineFeed),
    WEIGHT(asynchronousFeed), WEIGHT(asynchronousPlanesFeed)};
#undef WEIGHT
// clang-format on

/// A GEMM's product, and the ways to do it from best to worst.
std::pair<Product, std::vector<Choice>> rankingOf(const Catalog& catalog, const Call& call) {
  if (call.routine != Routine::gemm || call.batching != Batching::none)
    throw std::invalid_argument("a survey takes single GEMMs");
  std::pair<Product, std::vector<Choice>> ranking;
  Planner planner(catalog,
                  {.usesMatvec = false, .observer = [&](const Product& product, const std::vector<Choice>& choices) {
                     ranking = {product, choices};
                   }});
  plan(planner, call);
  return ranking;
}

struct Timing {
  Product product;
  Candidate candidate;
  double nanoseconds;
};
using Timings = std::vector<Timing>;

Timings timingsOf(const Catalog& catalog, const nlohmann::json& record) {
  Call call = findRoutine(record.at("routine").get<std::string>());
  setVariant(call, record.at("variant").get<std::string>());
  std::tie(call.m, call.n, call.k) = record.at("size").get<std::tuple<std::size_t, std::size_t, std::size_t>>();
  layOut(call);
  validateShape(call);
  const auto [product, choices] = rankingOf(catalog, call);
  Timings timings;
  for (const Choice& choice : choices) {
    const double microseconds = record.at("microseconds").value(toString(choice.strategy), 0.0);
    if (microseconds <= 0) continue;
    timings.push_back({arranged(product, choice.strategy),
                       {choice.strategy, estimateResources(catalog.device(), call.type, choice.strategy)},
                       1e3 * microseconds});
  }
  return timings;
}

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

int survey(const TuneOptions& options) {
  const Compute compute(findDevice(options.device));
  const Catalog catalog(queryDevice(compute.device));
  std::vector<std::string> lines;
  for (Call call : callsOf(options)) {
    call.order = clblasColumnMajor;
    layOut(call);
    showProgress(formatted("[{}] {}", lines.size() + 1, describe(call)));
    const std::vector<Choice> choices = rankingOf(catalog, call).second;
    const HostProblem host(call, HostProblem::Purpose::timing);
    const DeviceProblem problem(host, compute.context);
    std::map<std::string, std::vector<double>> times;
    for (const Choice& choice : choices | std::views::take(mostSurveyed)) {
      if (choice.estimate.nanoseconds < furthestBehind * choices.front().estimate.nanoseconds)
        times[toString(choice.strategy)];
    }
    // The strategies take turns. The first round compiles.
    double spent = 0;
    for (int round = 0; round < 4 || spent < options.seconds; ++round) {
      for (auto& [strategy, seconds] : times) {
        clblasSetStrategy(strategy.c_str());
        seconds.push_back(secondsOf([&] {
          cl_command_queue queue = compute.queue();
          if (callClblas(problem.call, {1, &queue, 0, nullptr, nullptr}) != clblasSuccess)
            throw std::runtime_error(clblasGetErrorText());
          compute.queue.finish();
        }));
        spent += round == 0 ? 0 : seconds.back();
      }
    }
    nlohmann::ordered_json record{{"routine", routineName(call)},
                                  {"variant", std::string{"NTC"[call.transA], "NTC"[call.transB]}},
                                  {"size", {call.m, call.n, call.k}}};
    // Other work on the machine only ever adds time.
    for (auto& [strategy, seconds] : times) {
      std::ranges::sort(seconds);
      record["microseconds"][strategy] = std::round(1e7 * seconds[seconds.size() / 5]) / 10;
    }
    lines.push_back(record.dump());
  }
  showProgress("");
  show("{{\"device\": {},\n\"calls\": [\n{}\n]}}\n",
       nlohmann::json(DeviceFacts(catalog.device())).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
       joined(lines, ",\n"));
  return 0;
}

int fit(const std::string& file) {
  const nlohmann::json survey = nlohmann::json::parse(std::ifstream(file));
  Device device(survey.at("device").get<DeviceFacts>());
  if (std::min({device.units, device.clockMegahertz, device.vectorBytes, device.maxGroupItems, device.localBytes}) < 1)
    throw std::invalid_argument("the survey's device has a size that is not positive");
  const Catalog catalog(device);
  std::array<std::vector<Timings>, 2> halves;
  for (std::size_t i = 0; const nlohmann::json& record : survey.at("calls")) {
    if (Timings timings = timingsOf(catalog, record); !timings.empty())
      halves.at(i++ % 2).push_back(std::move(timings));
  }
  if (halves[1].empty()) throw std::invalid_argument("the survey has too few calls with today's strategies");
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
