#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <ranges>

#include "command/entries.hpp"
#include "command/output.hpp"
#include "harness/calls.hpp"
#include "harness/data.hpp"
#include "harness/limits.hpp"
#include "harness/platform.hpp"
#include "harness/reference.hpp"
#include "harness/timing.hpp"

namespace kgen {
namespace {

constexpr std::size_t checkedElements = 1024;
constexpr int leastRounds = 3;
// A turn lasts long enough that a library runs with its own threads awake and at the clock that its own power allows.
constexpr int turns = 5;

/// The first call compiles, so it is checked and not timed.
void checkFirstCall(Entry& entry, const HostProblem& problem) {
  try {
    if (!entry.contender) throw std::runtime_error("it is not installed, or cannot run this call here");
    entry.contender->run();
    if (entry.kind == Entry::Kind::transfer) return;
    entry.error = measureAccuracy(problem, outputsOf(problem, *entry.contender), checkedElements).worst;
    if (entry.error > 1) entry.failure = formatted("wrong result: the error is {:.3g} times its bound", entry.error);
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
      showProgress(formatted("{}: round {}, {}", title, round + 1, entry.name));
      for (const double end = spent[i] + seconds / turns; spent[i] <= end; spent[i] += entry.seconds.back()) {
        entry.seconds.push_back(secondsOf([&] { entry.contender->run(); }));
      }
    }
    afterRound();
  }
}

/// The slower of moving a shared call's blocks and multiplying them.
Limits::Bound sharedBound(const std::vector<Entry>& entries) {
  double transferSeconds = 0;
  double callsPerSecond = 0;
  for (const Entry& entry : entries) {
    if (!entry.failure.empty()) continue;
    if (entry.kind == Entry::Kind::transfer) transferSeconds = median(entry.seconds);
    if (entry.kind == Entry::Kind::compute) callsPerSecond += 1 / median(entry.seconds);
  }
  if (callsPerSecond == 0 || transferSeconds * callsPerSecond > 1) return {transferSeconds, "transfer"};
  return {1 / callsPerSecond, "compute"};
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
    if (bound && (entry.kind == Entry::Kind::ours || entry.kind == Entry::Kind::peer))
      result.update({{"share", bound->seconds / seconds}, {"limit", bound->cause}});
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
  if (record["data"] != "uniform") title += ", " + record["data"].get<std::string>();
  for (const auto& result : record["results"]) {
    const std::string name = result["name"];
    if (result.contains("failure")) {
      show("{:<40} {:<10} {}\n", title, name, result["failure"].get<std::string>());
    } else {
      std::string share;
      if (result.contains("share")) {
        const bool isCached = result["limit"] == "memory" && result["share"] > 1.05;
        share = isCached ? "  from cache"
                         : formatted("  {:3.0f}% of {}", 100 * result["share"].get<double>(),
                                     result["limit"].get<std::string>());
      }
      show("{:<40} {:<10} {:>12.1f} {:>10.1f} {:>8.1f} {:>8}{}\n", title, name, 1e6 * result["seconds"].get<double>(),
           result["gflops"].get<double>(), result["gbytes"].get<double>(),
           name == "kgen" ? "checked" : formatted("{:.2f}x", result.value("ratio", 0.0)), share);
    }
    title.clear();
  }
  if (const std::string text = record.value("fallbacks", ""); !text.empty()) show("{:<40} {}\n", "", text);
  std::fflush(stdout);
}

void printSummary(const nlohmann::ordered_json& records) {
  std::map<std::string, std::vector<double>> logs;
  for (const auto& record : records) {
    for (const auto& result : record["results"]) {
      if (result["name"] != "kgen" && result["name"] != "transfer" && result.contains("ratio"))
        logs[result["name"]].push_back(std::log(result["ratio"].get<double>()));
    }
  }
  for (const auto& [name, values] : logs) {
    const auto [least, most] = std::ranges::minmax(values);
    show("Our lead over {} in {} cases: {:.2f}x in geometric mean, from {:.2f}x to {:.2f}x\n", name, values.size(),
         std::exp(std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())), std::exp(least),
         std::exp(most));
  }
}

}  // namespace

int bench(const BenchOptions& options) {
  const std::vector<Call> calls = callsOf(options);
  const std::vector<Compute> computes = severalDevices(options.device, options.queues);
  const Compute& compute = computes.front();
  const bool shared = options.host || computes.size() > 1;
  if (options.fma) setVariable("KGEN_ARITHMETIC", "fma");
  const std::string deviceName = compute.device.getInfo<CL_DEVICE_NAME>();
  CurrentLimits limits(compute);
  if (!options.json) {
    show("{}\n{:<40} {:<10} {:>12} {:>10} {:>8} {:>8}\n", deviceName, "case", "library", "us", "GFLOP/s", "GB/s",
         "our lead");
  }
  nlohmann::ordered_json records = nlohmann::ordered_json::array();
  bool allRight = true;
  for (const auto& [call, kind] : std::views::cartesian_product(calls, options.kinds)) {
    const std::string title =
        formatted("[{}/{}] {}", records.size() + 1, calls.size() * options.kinds.size(), describe(call));
    showProgress(title);
    HostProblem problem(call, HostProblem::Purpose::timing);
    reshapeData(problem, kind);
    std::vector<Entry> entries = enterContenders(options, problem, computes);
    for (Entry& entry : entries) {
      showProgress(formatted("{}: first call, {}", title, entry.name));
      checkFirstCall(entry, problem);
      allRight = allRight && (entry.kind != Entry::Kind::ours || entry.failure.empty());
    }
    timeInTurns(entries, options.seconds, title, [&] {
      if (!shared) limits.sample(call);
    });
    showProgress("");
    records.push_back(report(call, entries, shared ? sharedBound(entries) : limits.takeBound(call, !options.fma)));
    records.back()["data"] = kind;
    if (!shared && !options.fma && entries.front().failure.empty())
      records.back()["fallbacks"] = fallbacksOf(problem, compute);
    if (!options.json) printRows(records.back());
  }
  if (!options.json && records.size() > 1) printSummary(records);
  if (options.json) {
    nlohmann::ordered_json all{
        {"device", deviceName}, {"driver", compute.device.getInfo<CL_DRIVER_VERSION>()}, {"cases", records}};
    if (const std::optional<Limits> stored = storedLimits(compute.device)) {
      all["limits"] = {{"gbytes", stored->streams[0].bytes / 1e9},
                       {"gflops", stored->peakFlops(calls.front().type, !options.fma) / 1e9}};
    }
    show("{}\n", all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  return allRight ? 0 : 1;
}

}  // namespace kgen
