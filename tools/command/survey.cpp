#include "harness/survey.hpp"

#include <clBLAS-ext.h>

#include <ranges>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "harness/calls.hpp"
#include "harness/contender.hpp"
#include "harness/timing.hpp"
#include "runtime/device_query.hpp"

namespace kgen {
namespace {

/// Strategies that the model puts further behind are not timed.
constexpr double furthestBehind = 2.5;
constexpr std::size_t mostSurveyed = 26;

}  // namespace

int survey(const TuneOptions& options) {
  const Compute compute(findDevice(options.device));
  const Catalog catalog(queryDevice(compute.device));
  SurveyedCalls calls;
  for (Call call : callsOf(options)) {
    call.order = clblasColumnMajor;
    layOut(call);
    showProgress(formatted("[{}] {}", calls.size() + 1, describe(call)));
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
    calls.emplace_back().first = call;
    // Other work on the machine only ever adds time.
    for (auto& [strategy, seconds] : times) {
      std::ranges::sort(seconds);
      calls.back().second[strategy] = std::round(1e7 * seconds[seconds.size() / 5]) / 10;
    }
  }
  showProgress("");
  show("{}", surveyText(catalog.device(), calls));
  return 0;
}

}  // namespace kgen
