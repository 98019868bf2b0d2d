#include "netlib/dispatch.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "netlib/forecast.hpp"
#include "netlib/placement.hpp"
#include "netlib/system_blas.hpp"
#include "runtime/host_values.hpp"
#include "runtime/settings.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/system.hpp"
#include "sharing/host_team.hpp"

namespace kgen::netlib {

std::atomic<double> handedOverBelow = -HUGE_VAL;

namespace {

// A driver's threads do not survive a fork, and any thread may have held a lock of ours or the driver's. So a child
// touches neither. The handler is installed on loading, since the program may use the driver before it calls us.
bool isChild = false;
[[maybe_unused]] const bool watchesForks = (inForkedChildren([] { isChild = true; }), true);

void print(const std::string& line) { std::fprintf(stderr, "kgen: %s\n", line.c_str()); }

/// The output as it is before a call, for when there is no other BLAS to finish what a device has begun.
class Backup {
 public:
  explicit Backup(const Call& call)
      : place_(call.operands.at(call.outputSlot())),
        stored_(storedOperands(call).at(call.outputSlot()).value_or(Stored{})),
        values_(call.type, stored_.rows * stored_.cols) {
    copy(true);
  }

  void copy(bool saves) {
    for (std::size_t line = 0; line < stored_.strided(); ++line) {
      void* const theirs = static_cast<std::byte*>(place_.host) + line * place_.ld * values_.elementBytes();
      void* const ours = values_.data(line * stored_.contiguous());
      std::memcpy(saves ? ours : theirs, saves ? theirs : ours, stored_.contiguous() * values_.elementBytes());
    }
  }

 private:
  Argument place_;
  Stored stored_;
  HostArray values_;
};

class Dispatcher {
 public:
  static Dispatcher& instance() {
    // Never destroyed: at exit the OpenCL driver may be gone before a destructor could release its objects.
    static Dispatcher& dispatcher = *new Dispatcher;
    return dispatcher;
  }

  /// Throws, with the output as it was, only if neither a device nor the system's BLAS can do the call.
  void run(const Call& call) {
    const bool insists = offload_ == Offload::always || !systemHas(call);
    if (insists || (offload_ == Offload::automatic && isWorthSending(call))) {
      // A thread that finds the devices busy does not queue for them.
      std::unique_lock lock(teamMutex_, std::defer_lock);
      if (insists) lock.lock();
      if ((insists || lock.try_lock()) && runOnDevices(call, insists)) return;
    }
    if (logs_) print(describe(call) + "; by the system's BLAS");
    runOnHost(call);
  }

 private:
  enum class Offload : std::uint8_t { automatic, always, never };

  Dispatcher() {
    try {
      options_.engines = enginesByEnvironment();
      memoryBytes_ = memoryByEnvironment();
      setOffload(static_cast<Offload>(choiceByEnvironment("KGEN_OFFLOAD", {"auto", "always", "never"})));
    } catch (const Error& error) {
      print(std::string(error.what()) + "; the system's BLAS takes every call");
      setOffload(Offload::never);
    }
  }

  void setOffload(Offload offload) {
    offload_ = offload;
    if (logs_ || offload == Offload::always) return;
    handedOverBelow = offload == Offload::never ? HUGE_VAL : Forecast::fewestProducts;
  }

  auto withForecast(const auto& body) {
    const std::lock_guard lock(forecastMutex_);
    return body();
  }

  bool isWorthSending(const Call& call) try {
    if (const std::size_t side = withForecast([&] { return forecast_.sideToMeasure(call); })) {
      HostArray values(call.type, 2 * side * side);
      for (std::size_t i = 0; i < side * side; ++i) values.set(i, 1);
      const Argument input{.ld = side, .host = values.data()};
      const Argument output{.ld = side, .host = values.data(side * side)};
      runOnHost({.type = call.type, .m = side, .n = side, .k = side, .operands = {input, input, output}});
    }
    return withForecast([&] { return forecast_.favoursDevices(call); });
  } catch (const std::bad_alloc&) {
    return false;
  }

  void runOnHost(const Call& call) {
    const double seconds = secondsOf([&] { runInSystem(call); });
    if (offload_ == Offload::automatic) withForecast([&] { forecast_.noteHost(call, seconds); });
  }

  /// Returns false if it has left the whole call to the system's BLAS.
  bool runOnDevices(const Call& call, bool insists) {
    std::optional<Backup> backup;
    try {
      if (!team_) {
        const double seconds = secondsOf([&] { team_ = startTeam(deviceText_, memoryBytes_, insists); });
        std::array<double, numericTypes.size()> peaks{};
        for (const Type type : numericTypes) {
          const std::vector<double> speeds = sharing::Team::speedsOf(team_->owners(), type, options_);
          peaks.at(std::to_underlying(type)) = std::reduce(speeds.begin(), speeds.end());
        }
        withForecast([&] { forecast_.noteStart(seconds, peaks); });
        // The forecast now knows the devices.
        if (!insists && !isWorthSending(call)) return false;
      }
      if (!systemHas(call)) backup.emplace(call);
    } catch (const std::exception&) {
      giveUp(call);
      return false;
    }
    try {
      const double seconds = secondsOf([&] { team_->run(call, options_); });
      withForecast([&] { forecast_.noteDevices(call, seconds); });
    } catch (const std::exception&) {
      const std::unique_ptr<sharing::HostTeam> failed = std::move(team_);
      if (backup) backup->copy(false);
      giveUp(call);
      for (const Call& step : failed->unfinished()) runInSystem(step);
      return true;
    }
    if (logs_) print(describe(call) + "; on " + team_->names());
    return true;
  }

  /// Reports the exception being handled, or throws it on if there is no other BLAS.
  void giveUp(const Call& call) {
    if (!systemHas(call)) throw;
    if (logs_ || offload_ == Offload::always || !deviceText_.empty())
      print(describe(call) + ": " + currentError().what() + "; the system's BLAS takes over");
    if (offload_ == Offload::automatic) setOffload(Offload::never);
  }

  const bool logs_ = logsByEnvironment();
  const std::string deviceText_ = system::environment("KGEN_DEVICE");
  PlanOptions options_;
  std::optional<std::size_t> memoryBytes_;
  std::atomic<Offload> offload_;
  std::mutex forecastMutex_;
  Forecast forecast_;
  std::mutex teamMutex_;
  std::unique_ptr<sharing::HostTeam> team_;
};

}  // namespace

bool dispatch(const Function& function, bool systemHasIt, std::initializer_list<Value> values) {
  const std::expected<Call, int> call = parse(function, values);
  // What we do not understand may be an extension of the system's BLAS.
  if (systemHasIt && (!call || isChild)) {
    if (isChild && call && logsByEnvironment()) print(describe(*call) + "; by the system's BLAS");
    return false;
  }
  // A program's own xerbla may throw, as Octave's does.
  if (!call) reportToXerbla(function, call.error());
  try {
    if (!call || changesNothing(*call)) return true;
    if (isChild) throw Error(CL_INVALID_OPERATION, "a forked process cannot use a device, and there is no other BLAS");
    Dispatcher::instance().run(*call);
  } catch (const std::exception&) {
    std::fprintf(stderr, "kgen: a BLAS call failed, and its output is unchanged: %s\n", currentError().what());
    reportToXerbla(function, 0);
  }
  return true;
}

}  // namespace kgen::netlib
