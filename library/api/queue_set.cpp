#include "api/queue_set.hpp"

#include <utility>

namespace kgen {

QueueSet::QueueSet(const Queues& queues, const Target& first) : queues_(queues) {
  for (cl_command_queue queue : std::span(queues.queues, queues.count)) {
    std::optional<Target>& target = targets_.emplace_back(targets_.empty() ? first : targetOf(queue));
    if (target && target->context != first.context) target.reset();
    if (!target) continue;
    target->submission.waitList = first.submission.waitList;
    start_.push_back(markers_.emplace_back(enqueueNothing(target->submission))());
    check(clFlush(queue), "clFlush");
  }
}

std::vector<sharing::Team::Owner> QueueSet::owners(Library& library, const Call& call) const {
  std::vector<sharing::Team::Owner> owners;
  for (const std::optional<Target>& target : targets_) {
    if (!target) continue;
    const std::shared_ptr<Executor> executor = library.executor(target->context, target->device);
    if (std::ranges::count(owners, executor, &sharing::Team::Owner::executor) != 0) continue;
    if (isDouble(call.type) && !executor->device().doubles) continue;
    owners.push_back({executor, cl::CommandQueue(target->submission.queue, true), target->submission.inOrder,
                      sharing::QueueTeam::memoryOf(executor->device())});
  }
  return owners;
}

void QueueSet::end(const cl::Event& done) const {
  std::vector<cl::Event> events;
  events.reserve(targets_.size());
  for (const std::optional<Target>& target : targets_)
    events.push_back(target ? flushedMarker(target->submission.queue, {&done(), 1}) : done);
  for (std::size_t i = 0; queues_.events != nullptr && i < events.size(); ++i)
    queues_.events[i] = std::exchange(events[i](), nullptr);
}

}  // namespace kgen
