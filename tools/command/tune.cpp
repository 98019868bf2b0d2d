#include <csignal>

#include "command/output.hpp"
#include "command/subject.hpp"
#include "harness/contender.hpp"
#include "harness/reference.hpp"
#include "harness/timing.hpp"
#include "planning/repertoire.hpp"
#include "runtime/device_query.hpp"
#include "runtime/executor.hpp"
#include "runtime/tuning_file.hpp"

namespace kgen {
namespace {

using Clock = std::chrono::steady_clock;

/// Less than this is noise.
constexpr double leastGain = 1.03;

volatile std::sig_atomic_t interrupted = 0;

/// The strategies that differ from this one by one step.
std::vector<Strategy> neighboursOf(const Strategy& centre) {
  std::vector<Strategy> neighbours;
  const auto vary = [&](const auto&... fields) {
    for (const bool larger : {true, false}) {
      Strategy other = centre;
      ((fields(other) = larger ? 2 * fields(other) : fields(other) / 2), ...);
      if (((fields(other) >= 1 && fields(other) <= 8192) && ...)) neighbours.push_back(other);
    }
  };
  const auto groupRows = [](Strategy& s) -> int& { return s.group.rows; };
  const auto groupCols = [](Strategy& s) -> int& { return s.group.cols; };
  const auto itemRows = [](Strategy& s) -> int& { return s.item.rows; };
  const auto itemCols = [](Strategy& s) -> int& { return s.item.cols; };
  vary([](Strategy& s) -> int& { return s.parts; });
  vary([](Strategy& s) -> int& { return s.depth; });
  vary(groupRows);
  vary(groupCols);
  vary(groupRows, itemRows);
  vary(groupCols, itemCols);
  vary(itemRows);
  vary(itemCols);
  vary([](Strategy& s) -> int& { return s.split; });
  return neighbours;
}

/// Tries the model's ranking from the top, and the neighbours of each strategy that takes the lead.
class Search {
 public:
  Search(const Call& call, const Compute& compute, const Catalog& catalog, bool engines)
      : host_(call, HostProblem::Purpose::timing), compute_(compute), catalog_(catalog), options_{.engines = engines} {
    PlanOptions observing = options_;
    observing.observer = [&](const Product& product, const std::vector<Choice>& choices) {
      product_ = product;
      for (const Choice& choice : choices) {
        if (choice.estimate.nanoseconds < 3 * choices.front().estimate.nanoseconds) queue_.push_back(choice.strategy);
      }
    };
    Planner planner(catalog, observing);
    plan(planner, host_.call);
  }

  /// Nothing if the call has no strategy to choose.
  [[nodiscard]] std::optional<Shape> shape() const { return product_ ? shapeOf(*product_) : std::nullopt; }

  /// Gives the best strategy unless that is the model's. `stored` is an earlier winner, which is always tried.
  std::optional<Strategy> run(const Strategy* stored, Clock::time_point deadline, const std::string& title) {
    const Strategy model = queue_.front();
    const std::vector<Strategy> nearModel = neighboursOf(model);
    queue_.insert(queue_.begin() + std::min<std::ptrdiff_t>(std::ssize(queue_), 5), nearModel.begin(), nearModel.end());
    if (stored != nullptr) queue_.insert(queue_.begin() + 1, *stored);
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      if (next > (stored != nullptr ? 1 : 0) && (interrupted != 0 || Clock::now() > deadline)) break;
      const std::optional<Choice> choice =
          Selection(catalog_, options_, *product_, workspaceCap(catalog_.device())).admit(queue_[next]);
      if (!choice || std::ranges::count(tried, choice->strategy) != 0) continue;
      tried.push_back(choice->strategy);
      showProgress(formatted("{}: {:.2f}x so far; trying {}", title, gain, toString(choice->strategy)));
      if (!takesLead(choice->strategy) || choice->strategy == model) continue;
      const std::vector<Strategy> nearby = neighboursOf(best);
      queue_.insert(
          queue_.begin() + std::min<std::ptrdiff_t>(std::ssize(queue_), static_cast<std::ptrdiff_t>(next) + 3),
          nearby.begin(), nearby.end());
    }
    if (!leader_) throw std::runtime_error("no strategy gave a right result for " + describe(host_.call));
    if (best == model) return std::nullopt;
    // A lead that a second race does not confirm was noise.
    if (first_) gain = race(*first_, *leader_);
    return !first_ || gain >= leastGain ? std::optional(best) : std::nullopt;
  }

  std::vector<Strategy> tried;
  int failures = 0;
  Strategy best;
  double gain = 1;

 private:
  /// How many times faster the challenger is. They take turns, and a clear loser stops early.
  static double race(Contender& holder, Contender& challenger) {
    std::vector<double> ratios;
    for (double spent = 0; ratios.size() < 5 || (spent < 0.1 && ratios.size() < 500);) {
      const double held = secondsOf([&] { holder.run(); });
      const double challenged = secondsOf([&] { challenger.run(); });
      ratios.push_back(held / challenged);
      spent += held + challenged;
      if (ratios.size() >= 2 && spent > 0.02 && *std::ranges::max_element(ratios) < 0.8) break;
    }
    return median(ratios);
  }

  bool takesLead(const Strategy& strategy) {
    try {
      const std::shared_ptr<Contender> challenger = kgenContender(host_, compute_, toString(strategy));
      challenger->run();
      if (measureAccuracy(host_, outputsOf(host_, *challenger), 16384).worst > 1)
        throw std::runtime_error("wrong result");
      const double ratio = leader_ ? race(*leader_, *challenger) : 1;
      if (leader_ && ratio < leastGain) return false;
      if (tried.size() == 1) first_ = challenger;
      leader_ = challenger;
      best = strategy;
      gain *= ratio;
      return true;
    } catch (const std::exception&) {
      ++failures;
      return false;
    }
  }

  const HostProblem host_;
  const Compute& compute_;
  const Catalog& catalog_;
  const PlanOptions options_;
  std::optional<Product> product_;
  std::vector<Strategy> queue_;
  std::shared_ptr<Contender> first_;
  std::shared_ptr<Contender> leader_;
};

void buildRepertoire(Executor& executor, const Call& routine, const PlanOptions& options) {
  if (isDouble(routine.type) && !executor.device().doubles)
    throw std::runtime_error("the device has no double precision");
  int done = 0;
  const std::vector<KernelSpec> specs =
      repertoireOf(executor.catalog(), options, routine, [&](const auto& describe, const PlanOptions& used) {
        showProgress(formatted("{}: {} plans built", routineName(routine), done++));
        try {
          executor.build({describe, used});
        } catch (const Error&) {
          // Calls pass over a strategy that fails, so only a forced one may.
          if (!used.strategy) throw;
        }
      });
  showProgress("");
  show("{:<40} {} kernels\n", routineName(routine), specs.size());
  std::fflush(stdout);
}

int buildAhead(const TuneOptions& options, const Compute& compute, const Device& device, const Tuning& tuning) {
  const DiskCache disk = DiskCache::fromEnvironment();
  if (!disk.isUsable())
    throw std::runtime_error(
        "the kernel cache cannot be used; set CLBLAS_CACHE_PATH to a folder that only you can write");
  const PlanOptions planOptions{.engines = !options.fma, .tuning = &tuning};
  Executor executor(compute.context, compute.device, device, disk, tuning);
  if (options.everyCall) {
    for (const std::string& name : options.routines) buildRepertoire(executor, findRoutine(name), planOptions);
    return 0;
  }
  for (Call call : callsOf(options)) {
    const std::shared_ptr<void> lists = attachLists(call);
    const Outcome outcome = executor.build({[&](Planner& planner) { plan(planner, call); }, planOptions});
    show("{:<40} {}\n", describe(call), outcome.origin == Origin::compiler ? "built" : "already in the cache");
    std::fflush(stdout);
  }
  return 0;
}

}  // namespace

int tune(const TuneOptions& options) {
  const auto end =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(options.seconds));
  const std::vector<Call> calls = callsOf(options);
  const Compute compute(findDevice(options.device));
  const Catalog catalog(queryDevice(compute.device));
  const std::string& name = catalog.device().name;
  const std::filesystem::path file = tuningFileOf(name);
  const Tuning before = loadTuning(file, name);
  for (const Call& call : calls) {
    if (isDouble(call.type) && !catalog.device().doubles)
      throw std::invalid_argument(name + " has no double precision");
    if (call.routine != Routine::gemm && !options.buildOnly)
      throw std::invalid_argument("only GEMM can be tuned; --build-only takes any routine");
  }
  if (options.buildOnly) return buildAhead(options, compute, catalog.device(), before);

  // The driver has installed its own handlers by now. A second signal ends the process at once.
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int number) {
      interrupted = number;
      std::signal(number, SIG_DFL);
    });
  }
  for (std::size_t i = 0; i < calls.size() && interrupted == 0; ++i) {
    const std::string title = describe(calls[i]);
    if (i != 0 && Clock::now() > end) {
      show("{:<40} not tuned: the time is up\n", title);
      continue;
    }
    Search search(calls[i], compute, catalog, !options.fma);
    const std::optional<Shape> shape = search.shape();
    if (!shape) {
      show("{:<40} runs as GEMV, which has nothing to tune\n", title);
      continue;
    }
    const auto stored = before.strategies.find(*shape);
    const auto winner = search.run(stored == before.strategies.end() ? nullptr : &stored->second,
                                   Clock::now() + (end - Clock::now()) / (calls.size() - i),
                                   formatted("[{}/{}] {}", i + 1, calls.size(), title));
    storeTuning(file, name, *shape, winner);
    showProgress("");
    show("{:<40} {} tried, {} failed; {}\n", title, search.tried.size(), search.failures,
         winner ? formatted("{:.2f}x with {}", search.gain, toString(*winner)) : "1.00x: the model's choice stays");
    std::fflush(stdout);
  }
  show("{}The results are in {}\n", interrupted != 0 ? "Interrupted. " : "", file.string());
  return interrupted != 0 ? 128 + interrupted : 0;
}

}  // namespace kgen
