#include "api/library.hpp"

#include <cstdio>
#include <map>

#include "runtime/device_query.hpp"
#include "runtime/settings.hpp"

namespace kgen {
namespace {

struct Holder {
  std::mutex mutex;
  std::shared_ptr<Library> library;
};

Holder& holder() {
  // Never destroyed: at exit the OpenCL driver may be gone before a destructor could release its objects.
  static Holder& instance = *new Holder;
  return instance;
}

cl_uint referencesTo(cl_context context) {
  cl_uint count = 0;
  check(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr), "clGetContextInfo");
  return count;
}

}  // namespace

std::shared_ptr<Library> Library::instance() {
  const std::lock_guard lock(holder().mutex);
  if (!holder().library) holder().library = std::make_shared<Library>();
  return holder().library;
}

void Library::tearDown() {
  const std::lock_guard lock(holder().mutex);
  holder().library.reset();
}

Library::Library()
    : logs(logsByEnvironment()), arithmetic(enginesByEnvironment() ? clblasArithmeticDefault : clblasArithmeticFma) {}

// OpenCL does not say when a program is done with a context, and a GPU's context takes hundreds of megabytes.
// Where a driver counts only explicit references, ours being the last ones shows it.
void Library::makeRoom() {
  teams_.clear();
  std::map<cl_context, cl_uint> ours;
  for (const Entry& entry : entries_) ours[entry.context] += entry.contextReferences;
  entries_.remove_if([&](const Entry& entry) { return referencesTo(entry.context) <= ours[entry.context]; });
  if (entries_.size() == mostExecutors) entries_.pop_back();
  for (const Entry& entry : entries_) entry.executor->releaseWorkspace();
}

std::shared_ptr<Executor> Library::executor(cl_context context, cl_device_id device) {
  const std::lock_guard lock(mutex_);
  // An executor retains its context and device, so no others can have these addresses.
  const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return entry.context == context && entry.device == device;
  });
  if (found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    makeRoom();
    const cl::Device retained(device, true);
    const Device description = queryDevice(retained);
    const cl_uint before = referencesTo(context);
    auto executor = std::make_shared<Executor>(cl::Context(context, true), retained, description, disk_,
                                               storedTuning(description.name));
    entries_.push_front({context, device, std::move(executor), referencesTo(context) - before});
  }
  return entries_.front().executor;
}

cl::Event Library::withTeam(const std::vector<sharing::Team::Owner>& owners,
                            const std::function<cl::Event(sharing::QueueTeam&)>& body) {
  // The team leaves the list meanwhile, so no other thread uses it, and one that throws is dropped.
  std::list<sharing::QueueTeam> taken;
  std::unique_lock lock(mutex_);
  const auto found =
      std::ranges::find_if(teams_, [&](const sharing::QueueTeam& team) { return team.hasQueues(owners); });
  if (found != teams_.end()) taken.splice(taken.end(), teams_, found);
  lock.unlock();
  if (taken.empty() || taken.front().wasTerminated()) taken.emplace_front(owners);
  cl::Event done = body(taken.front());
  lock.lock();
  teams_.splice(teams_.begin(), taken, taken.begin());
  if (teams_.size() > mostTeams) teams_.pop_back();
  return done;
}

ThreadState& threadState() {
  thread_local ThreadState state;
  return state;
}

clblasStatus reportCurrentError() noexcept {
  try {
    const Error error = currentError();
    threadState().errorText = error.what();
    threadState().refusedSlot = error.slot;
    if (logsByEnvironment()) std::fprintf(stderr, "kgen: error %d: %s\n", error.status(), error.what());
    return static_cast<clblasStatus>(error.status());
  } catch (...) {
    return clblasOutOfHostMemory;
  }
}

}  // namespace kgen
