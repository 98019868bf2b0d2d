#include "api/submit.hpp"

#include <fmt/format.h>

#include <utility>

#include "api/library.hpp"
#include "planning/routines.hpp"

namespace kgen {
namespace {

std::vector<cl_long> offsetList(const Call& call) {
  std::vector<cl_long> list;
  if (call.batching != Batching::listed) return list;
  list.resize(3 * call.batch);
  for (std::size_t matrix = 0; matrix < 3; ++matrix) {
    const std::size_t* const offsets = call.operands[matrix].offsets;
    for (std::size_t i = 0; offsets != nullptr && i < call.batch; ++i)
      list[3 * i + matrix] = static_cast<cl_long>(offsets[i]);
  }
  return list;
}

void log(const Call& call, const Outcome& outcome) {
  constexpr std::array origins{"hit", "hit on disk", "miss"};
  std::vector<std::string> strategies;
  for (const Launch& launch : outcome.plan.launches) {
    if (launch.spec.generator > Generator::solve || launch.spec.gate.rows != 0) continue;
    if (const std::string text = toString(launch.strategy); std::ranges::count(strategies, text) == 0)
      strategies.push_back(text);
  }
  if (strategies.empty()) strategies.emplace_back("streaming");
  const std::string line =
      fmt::format("kgen: {}; strategy {}; launches {}; workspace {} bytes; cache {}\n", describe(call),
                  fmt::join(strategies, " + "), outcome.plan.launches.size(), outcome.plan.workspaceBytes,
                  origins.at(static_cast<std::size_t>(outcome.origin)));
  std::fputs(line.c_str(), stderr);
}

}  // namespace

clblasStatus submit(Call call, const Queues& queues) noexcept {
  return guarded([&] {
    validateShape(call);
    const Target target = validateQueues(queues, call);
    validateBuffers(call, target.context);
    const std::shared_ptr<Library> library = Library::instance();
    const std::shared_ptr<Executor> executor = library->executor(target.context, target.device);
    if (isDouble(call.type) && !executor->device().doubles) {
      throw Error(clblasInvalidDevice, "the device has no double precision");
    }
    const std::vector<cl_long> offsets = offsetList(call);
    const Job job{[&](Planner& planner) { plan(planner, call); },
                  {.engines = library->arithmetic == clblasArithmeticDefault, .strategy = threadState().strategy},
                  offsets,
                  queues.events != nullptr};
    Outcome outcome = executor->run(job, target.submission);
    if (library->logs) log(call, outcome);
    if (!job.wantsEvent) return;
    std::vector<cl::Event> copies(queues.count - 1, outcome.event);
    for (std::size_t i = 0; i < copies.size(); ++i) queues.events[i + 1] = std::exchange(copies[i](), nullptr);
    queues.events[0] = std::exchange(outcome.event(), nullptr);
  });
}

}  // namespace kgen
