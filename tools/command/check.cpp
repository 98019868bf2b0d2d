#include <random>
#include <set>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "harness/calls.hpp"
#include "harness/contender.hpp"
#include "harness/limits.hpp"
#include "harness/reference.hpp"
#include "planning/catalog.hpp"
#include "runtime/device_query.hpp"

namespace kgen {
namespace {

class Checker {
 public:
  explicit Checker(const CheckOptions& options) : compute_(findDevice(options.device)), random_(options.seed) {}

  void describeDevice() const {
    const cl::Device& handle = compute_.device;
    show("Device:   {}, {} units at {} MHz, {} MiB\n", device_.name, device_.units, device_.clockMegahertz,
         device_.memoryBytes >> 20);
    show("Driver:   {}, {}\n", cl::Platform(handle.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
         handle.getInfo<CL_DRIVER_VERSION>());
    show("Version:  {}\n", handle.getInfo<CL_DEVICE_VERSION>());
  }

  /// Each routine once, in a random precision, variant and size.
  void checkRoutines() {
    std::vector<Call> routines = allRoutines();
    std::ranges::shuffle(routines, random_);
    std::set<Routine> done;
    for (const Call& routine : routines) {
      if ((isDouble(routine.type) && !device_.doubles) || !done.insert(routine.routine).second) continue;
      const Call call = randomCall(routine, routine.level() == 1 ? 200000 : 200, 3);
      if (const Verdict verdict = verdictOn(call, ""); !verdict.reason.empty()) {
        show("  FAILED  {}: {}\n", describe(call), verdict.reason);
        ++failures_;
      }
    }
    show("  {} of {} routines are right.\n", done.size() - failures_, done.size());
  }

  /// The library passes over an engine that it refuses here, so only a wrong result is a failure.
  void checkEngines() {
    if (device_.engines.empty()) show("  The library knows none on this device.\n");
    const Catalog catalog(device_);
    for (const char* name : {"hgemm", "bgemm", "sgemm", "cgemm", "dgemm", "zgemm"}) {
      const Call routine = findRoutine(name);
      std::set<std::pair<Engine, SchemeName>> done;
      for (const auto& [strategy, resources] : catalog.candidates(routine.type)) {
        if (!strategy.usesEngine() || (isDouble(routine.type) && !device_.doubles) ||
            !done.emplace(strategy.engine, strategy.scheme).second)
          continue;
        const auto [isWrong, reason] = verdictOn(randomCall(routine, 600, 0), toString(strategy));
        failures_ += isWrong ? 1 : 0;
        show("  {:<7} {} {}{}{}\n",
             reason.empty() ? "right"
             : isWrong      ? "FAILED"
                            : "unused",
             name, toString(strategy), reason.empty() ? "" : ": ", reason);
      }
    }
  }

  [[nodiscard]] std::size_t failures() const { return failures_; }
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Compute& compute() const { return compute_; }

 private:
  /// Engines get sides that are aligned, as some of them need.
  Call randomCall(const Call& routine, std::size_t least, std::size_t beyondAligned) {
    const std::vector<std::string> variants = variantsOf(routine);
    const auto side = [&] { return (least + random_() % least) / 8 * 8 + beyondAligned; };
    const std::size_t n = side();
    const std::size_t m = side();
    return callsOf({.routines = {routineName(routine)},
                    .variants = {variants.at(random_() % variants.size())},
                    .sizes = {formatted("{}x{}x{}", m, n, side())},
                    .layout = random_() % 2 == 0 ? "col" : "row",
                    .image = "19x23x11",
                    .beta = 0.5})
        .front();
  }

  struct Verdict {
    bool isWrong = false;
    std::string reason{};  ///< Why there is no right result, or else empty.
  };

  Verdict verdictOn(const Call& call, const std::string& strategy) const {
    showProgress(describe(call));
    Verdict verdict;
    try {
      const HostProblem problem(call, HostProblem::Purpose::testing);
      const std::unique_ptr<Contender> ours = kgenContender(problem, compute_, strategy);
      ours->run();
      if (const double error = measureAccuracy(problem, outputsOf(problem, *ours), 20000).worst; error > 1)
        verdict = {true, formatted("the error is {:.3g} times its bound", error)};
    } catch (const std::exception&) {
      verdict.reason = currentError().what();
    }
    showProgress("");
    return verdict;
  }

  const Compute compute_;
  const Device device_ = queryDevice(compute_.device);
  std::mt19937 random_;
  std::size_t failures_ = 0;
};

}  // namespace

int check(const CheckOptions& options) {
  Checker checker(options);
  show("kgenBLAS {}, kgen check --seed {}\n", KGEN_VERSION, options.seed);
  checker.describeDevice();
  show("\nRoutines, against a reference in higher precision\n");
  checker.checkRoutines();
  show("\nMatrix engines\n");
  checker.checkEngines();

  show("\nSpeed\n");
  const Limits limits =
      Prober(checker.compute()).measureLimits([](const std::string& what, double) { showProgress(what); });
  showProgress("");
  show("Limits: {:.0f} GB/s of copying, {:.0f} GFLOP/s of float FMA, {:.1f} us for a launch\n",
       limits.streams[1].bytes / 1e9, limits.peakFlops(Type::f32, false) / 1e9, limits.launchSeconds * 1e6);
  BenchOptions timed;
  timed.device = options.device;
  timed.peers = {"none"};
  timed.seconds = 0.2;
  timed.routines = {"sgemm", "hgemm", "sgemv"};
  if (checker.device().doubles) timed.routines.emplace_back("dgemm");
  timed.sizes = {"512", limits.peakFlops(Type::f32, false) > 2e12 ? "4096" : "1536"};
  const bool allRight = bench(timed) == 0 && checker.failures() == 0;
  show("\n{}\n", allRight ? "All results are right." : "Some calls FAILED. Please report this text.");
  return allRight ? 0 : 1;
}

}  // namespace kgen
