#include <clBLAS-ext.h>
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "command/commands.hpp"
#include "command/progress.hpp"
#include "harness/calls.hpp"
#include "harness/contender.hpp"
#include "harness/limits.hpp"
#include "harness/reference.hpp"
#include "harness/timing.hpp"
#include "runtime/device_query.hpp"

namespace kgen {
namespace {

constexpr std::size_t checkedElements = 1024;
constexpr int leastRounds = 3;
// A turn lasts long enough that a library runs with its own threads awake and at the clock that its own power allows.
constexpr int turns = 5;

struct Entry {
  std::string name;
  bool ours;
  std::unique_ptr<Contender> contender;
  std::vector<double> seconds{};
  double error = 0;
  std::string failure{};
};

std::vector<Entry> enterContenders(const BenchOptions& options, const HostProblem& problem, const Compute& compute) {
  std::vector<Entry> entries;
  entries.push_back({"kgen", true, kgenContender(problem, compute)});
  for (const std::string& strategy : options.strategies)
    entries.push_back({strategy, true, kgenContender(problem, compute, strategy)});
  const Device device = queryDevice(compute.device);
  const auto enter = [&](const char* name, bool byDefault, const auto& make) {
    if (options.peers.empty() ? !byDefault : std::ranges::count(options.peers, name) == 0) return;
    if (std::unique_ptr<Contender> contender = make()) entries.push_back({name, false, std::move(contender)});
  };
  enter("openblas", device.cpu, [&] { return openblasContender(problem); });
  enter("cublas", device.computeCapability != 0, [&] { return cublasContender(problem); });
  enter("clblast", true, [&] { return clblastContender(problem, compute); });
  return entries;
}

/// The first call compiles, so it is checked and not timed.
void checkFirstCall(Entry& entry, const HostProblem& problem) {
  try {
    entry.contender->run();
    entry.error = measureAccuracy(problem, outputsOf(problem, *entry.contender), checkedElements).worst;
    if (entry.error > 1) entry.failure = fmt::format("wrong result: the error is {:.3g} times its bound", entry.error);
  } catch (const std::exception&) {
    entry.failure = currentError().what();
  }
}

/// The contenders take turns, so that all meet the same noise. A slow one sits out once it has had its time.
void timeInTurns(std::vector<Entry>& entries, double seconds, const std::string& title,
                 const std::function<void()>& afterRound) {
  std::vector<double> spent(entries.size());
  for (int round = 0; round < leastRounds || spent.front() < seconds; ++round) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      Entry& entry = entries[i];
      if (!entry.failure.empty()) spent[i] = seconds;
      if (!entry.failure.empty() || spent[i] > 3 * std::max(seconds, spent.front())) continue;
      showProgress(fmt::format("{}: round {}, {}", title, round + 1, entry.name));
      for (const double end = spent[i] + seconds / turns; spent[i] <= end; spent[i] += entry.seconds.back()) {
        entry.seconds.push_back(secondsOf([&] { entry.contender->run(); }));
      }
    }
    afterRound();
  }
}

nlohmann::ordered_json report(const Call& call, const std::vector<Entry>& entries,
                              const std::optional<Limits::Bound>& bound) {
  const Work work = workOf(call);
  nlohmann::ordered_json results = nlohmann::ordered_json::array();
  for (const Entry& entry : entries) {
    nlohmann::ordered_json& result = results.emplace_back(nlohmann::ordered_json{{"name", entry.name}});
    if (!entry.failure.empty()) {
      result["failure"] = entry.failure;
      continue;
    }
    const double seconds = median(entry.seconds);
    result.update({{"seconds", seconds},
                   {"gflops", work.flops / seconds / 1e9},
                   {"gbytes", work.bytes() / seconds / 1e9},
                   {"calls", entry.seconds.size()},
                   {"error", entry.error}});
    if (bound) result.update({{"share", bound->seconds / seconds}, {"limit", bound->cause}});
    if (entries.front().failure.empty()) result["ratio"] = seconds / median(entries.front().seconds);
  }
  return {{"case", describe(call)},
          {"routine", routineName(call)},
          {"m", call.m},
          {"n", call.n},
          {"k", call.k},
          {"batch", call.batch},
          {"flops", work.flops},
          {"bytes", work.bytes()},
          {"results", results}};
}

void printRows(const nlohmann::ordered_json& record) {
  std::string title = record["case"];
  for (const auto& result : record["results"]) {
    const std::string name = result["name"];
    if (result.contains("failure")) {
      fmt::print("{:<40} {:<10} {}\n", title, name, result["failure"].get<std::string>());
    } else {
      const std::string share =
          result.contains("share")
              ? fmt::format("  {:3.0f}% of {}", 100 * result["share"].get<double>(), result["limit"].get<std::string>())
              : "";
      fmt::print("{:<40} {:<10} {:>12.1f} {:>10.1f} {:>8.1f} {:>8}{}\n", title, name,
                 1e6 * result["seconds"].get<double>(), result["gflops"].get<double>(), result["gbytes"].get<double>(),
                 name == "kgen" ? "checked" : fmt::format("{:.2f}x", result.value("ratio", 0.0)), share);
    }
    title.clear();
  }
  std::fflush(stdout);
}

void printSummary(const nlohmann::ordered_json& records) {
  std::map<std::string, std::vector<double>> logs;
  for (const auto& record : records) {
    for (const auto& result : record["results"]) {
      if (result["name"] != "kgen" && result.contains("ratio"))
        logs[result["name"]].push_back(std::log(result["ratio"].get<double>()));
    }
  }
  for (const auto& [name, values] : logs) {
    const auto [least, most] = std::ranges::minmax(values);
    fmt::print("Our lead over {} in {} cases: {:.2f}x in geometric mean, from {:.2f}x to {:.2f}x\n", name,
               values.size(), std::exp(std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())),
               std::exp(least), std::exp(most));
  }
}

}  // namespace

int bench(const BenchOptions& options) {
  const std::vector<Call> calls = callsOf(options);
  for (const std::string& strategy : options.strategies) parseStrategy(strategy);
  const Compute compute(findDevice(options.device));
  if (options.fma) clblasSetArithmetic(clblasArithmeticFma);
  const std::string deviceName = compute.device.getInfo<CL_DEVICE_NAME>();
  CurrentLimits limits(compute);
  if (!options.json) {
    fmt::print("{}\n{:<40} {:<10} {:>12} {:>10} {:>8} {:>8}\n", deviceName, "case", "library", "us", "GFLOP/s", "GB/s",
               "our lead");
  }
  nlohmann::ordered_json records = nlohmann::ordered_json::array();
  bool allRight = true;
  for (const Call& call : calls) {
    const std::string title = fmt::format("[{}/{}] {}", records.size() + 1, calls.size(), describe(call));
    showProgress(title);
    const HostProblem problem(call, HostProblem::Purpose::timing);
    std::vector<Entry> entries = enterContenders(options, problem, compute);
    for (Entry& entry : entries) {
      showProgress(fmt::format("{}: first call, {}", title, entry.name));
      checkFirstCall(entry, problem);
      allRight = allRight && (!entry.ours || entry.failure.empty());
    }
    timeInTurns(entries, options.seconds, title, [&] { limits.sample(call); });
    showProgress("");
    records.push_back(report(call, entries, limits.takeBound(call, !options.fma)));
    if (!options.json) printRows(records.back());
  }
  if (!options.json && calls.size() > 1) printSummary(records);
  if (options.json) {
    nlohmann::ordered_json all{
        {"device", deviceName}, {"driver", compute.device.getInfo<CL_DRIVER_VERSION>()}, {"cases", records}};
    if (const std::optional<Limits> stored = storedLimits(compute.device)) {
      all["limits"] = {{"gbytes", stored->streams[0].bytes / 1e9},
                       {"gflops", stored->peakFlops(calls.front().type, !options.fma) / 1e9}};
    }
    fmt::print("{}\n", all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  return allRight ? 0 : 1;
}

}  // namespace kgen
