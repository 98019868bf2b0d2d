#include "api/submit.hpp"

#include <utility>

#include "api/queue_set.hpp"
#include "model/text.hpp"
#include "planning/routines.hpp"

namespace kgen {
namespace {

void log(const std::string& call, const Outcome& outcome) {
  constexpr std::array origins{"hit", "hit on disk", "miss"};
  std::vector<std::string> strategies;
  for (const Launch& launch : outcome.plan.launches) {
    if (!followsStrategy(launch.spec.generator) || launch.spec.gate.rows != 0) continue;
    if (const std::string text = toString(launch.strategy); !std::ranges::contains(strategies, text))
      strategies.push_back(text);
  }
  if (strategies.empty()) strategies.emplace_back("streaming");
  const std::string line = formatted("kgen: {}; strategy {}; launches {}; workspace {} bytes; cache {}\n", call,
                                     joined(strategies, " + "), outcome.plan.launches.size(),
                                     outcome.plan.workspaceBytes, origins.at(std::to_underlying(outcome.origin)));
  std::fputs(line.c_str(), stderr);
}

/// The host never waits for a guard's verdict, so the driver prints it when it is known.
struct LoggedTally {
  std::string call;
  Tally tally{};

  struct Report {
    void operator()(LoggedTally* logged) const {
      const auto print = [](cl_event /*event*/, cl_int status, void* data) {
        const std::unique_ptr<LoggedTally> own(static_cast<LoggedTally*>(data));
        guarded([&] {
          if (status == CL_COMPLETE)
            std::fprintf(stderr, "kgen: %s; %s\n", own->call.c_str(), own->tally.describe().c_str());
        });
      };
      if (logged->tally.done()() == nullptr) return delete logged;
      // If this fails the tally stays, since the driver may still write to it.
      clSetEventCallback(logged->tally.done()(), CL_COMPLETE, print, logged);
    }
  };
};

/// Gives null, having enqueued nothing, if the call is better left to the first queue.
cl::Event share(Library& library, const Call& call, const PlanOptions& options, const QueueSet& queues) {
  if (call.level() != 3 || call.batching != Batching::none || (isNarrow(call.type) && call.routine != Routine::gemm))
    return {};
  const std::vector<sharing::Team::Owner> owners = queues.owners(library, call);
  if (owners.size() < 2 || !sharing::QueueTeam::gains(owners, call, options)) return {};
  cl::Event done =
      library.withTeam(owners, [&](sharing::QueueTeam& team) { return team.run(call, options, queues.start()); });
  if (library.logs && done() != nullptr)
    std::fprintf(stderr, "kgen: %s; shared by %zu devices\n", describe(call).c_str(), owners.size());
  return done;
}

}  // namespace

void run(Library& library, Executor& executor, Job job, const Queues& queues, const Target& target,
         const std::function<std::string()>& title, const Call* shareable) {
  job.options = {.engines = library.arithmetic == clblasArithmeticDefault, .strategy = threadState().strategy};
  const auto runOnFirst = [&](std::span<const cl_event> waitList, bool wantsEvent) {
    const std::unique_ptr<LoggedTally, LoggedTally::Report> tally(
        library.logs ? std::make_unique<LoggedTally>(title()).release() : nullptr);
    job.wantsEvent = wantsEvent;
    job.tally = tally ? &tally->tally : nullptr;
    Outcome outcome = executor.run(job, {target.submission.queue, target.submission.inOrder, waitList});
    if (library.logs) log(title(), outcome);
    return std::move(outcome.event);
  };
  if (queues.count > 1) {
    const QueueSet all(queues, target);
    const cl::Event shared = shareable == nullptr ? cl::Event() : share(library, *shareable, job.options, all);
    return all.end(shared() != nullptr ? shared : runOnFirst(all.start(), true));
  }
  cl::Event done = runOnFirst(target.submission.waitList, queues.events != nullptr);
  if (queues.events != nullptr) queues.events[0] = std::exchange(done(), nullptr);
}

clblasStatus submit(Call call, const Queues& queues) noexcept {
  return guarded([&] {
    const StoredOperands stored = validateShape(call);
    const Target target = validateQueues(queues, call);
    validateBuffers(call, stored, target.context);
    const std::shared_ptr<Library> library = Library::instance();
    const std::shared_ptr<Executor> executor = library->executor(target.context, target.device);
    if (isDouble(call.type) && !executor->device().doubles) {
      throw Error(clblasInvalidDevice, "the device has no double precision");
    }
    const std::vector<cl_long> offsets = offsetList(call);
    run(
        *library, *executor, {[&](Planner& planner) { plan(planner, call, stored); }, {}, offsets}, queues, target,
        [&] { return describe(call); }, &call);
  });
}

}  // namespace kgen

clblasStatus KGEN_SUBMIT(const kgen::Call& call, const kgen::Queues& queues,
                         std::optional<std::size_t>& refusedSlot) noexcept {
  const clblasStatus status = kgen::submit(call, queues);
  if (status != clblasSuccess) refusedSlot = kgen::threadState().refusedSlot;
  return status;
}
