#include "runtime/executor.hpp"

#include <algorithm>

#include "kernels/generate.hpp"
#include "model/geometry.hpp"
#include "model/spec.hpp"
#include "model/text.hpp"
#include "planning/cost.hpp"
#include "planning/layout.hpp"
#include "runtime/known_answer.hpp"
#include "runtime/trial.hpp"

namespace kgen {
namespace {

/// Whether the driver would fail again: it refused the kernel, or the kernel gave a wrong answer.
bool isLasting(const Error& error) {
  return std::ranges::contains(
      std::array{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BINARY, CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_VALUE},
      error.status());
}

bool writesUserMemory(const Launch& launch) {
  const Generator generator = launch.spec.generator;
  // In a plan with workspace, the first pass of a reduction writes only there.
  using enum Generator;
  if (std::ranges::contains(std::array{measure, judge, pack, reduce}, generator)) return false;
  return !launch[generator == matvec || generator == map ? Role::y
                 : generator == solveVector              ? Role::x
                                                         : Role::c]
              .inWorkspace;
}

}  // namespace

Executor::Executor(const cl::Context& context, const cl::Device& device, Device description, DiskCache disk,
                   Tuning tuning)
    : context_(context),
      device_(device),
      catalog_(std::move(description)),
      tuning_(std::move(tuning)),
      kernels_(context, device, catalog_.device(), std::move(disk)),
      workspace_(context, workspaceCap(catalog_.device())) {}

Outcome Executor::run(const Job& job, const Submission& submission) {
  PlanOptions options = job.options;
  Outcome outcome;
  for (;;) {
    const Kernels kernels = planAndPrepare(outcome, job, options);
    if (enqueue(outcome, kernels, job, submission, options)) return outcome;
    options.workspaceLimit = 0;
  }
}

Outcome Executor::build(const Job& job) {
  Outcome outcome;
  planAndPrepare(outcome, job, job.options);
  return outcome;
}

Executor::Kernels Executor::planAndPrepare(Outcome& outcome, const Job& job, PlanOptions options) {
  options.tuning = &tuning_;
  options.recent = &recent_;
  std::unique_lock lock(mutex_);
  std::vector<Rejection> rejected = rejected_;
  lock.unlock();
  for (std::exception_ptr failure;;) {
    options.rejected = rejected;
    Planner planner(catalog_, options);
    try {
      job.describe(planner);
    } catch (const StrategyError&) {
      if (rejected.empty()) throw;
      forgetRejections();
      if (failure) std::rethrow_exception(failure);
      rejected.clear();
      continue;
    }
    outcome.plan = planner.takePlan();
    Kernels kernels;
    kernels.reserve(outcome.plan.launches.size());
    const std::vector<Launch>& launches = outcome.plan.launches;
    std::size_t next = 0;
    try {
      for (; next < launches.size(); ++next) kernels.push_back(&kernels_.get(launches[next], outcome.origin, launches));
      for (next = 0; next < launches.size(); ++next) prove(*kernels[next], launches[next], rejected, outcome.origin);
      const bool races = !options.strategy && !device().enginesAreMeasured;
      for (next = 0; races && next < launches.size(); ++next) race(launches[next], outcome.origin);
      return kernels;
    } catch (const std::exception&) {
      const Launch& launch = launches[next];
      // The fault may be the expression's, which must not be held against a strategy.
      if (launch.epilogue() != nullptr && kernels.size() < launches.size()) throw;
      if (options.strategy || !followsStrategy(launch.spec.generator)) throw;
      if (launch.spec.strategy == lastResort) {
        forgetRejections();
        throw;
      }
      failure = std::current_exception();
      rejected.push_back({launch[Role::a].view.type, canonical(launch.strategy)});
      const std::lock_guard guard(mutex_);
      if (isLasting(currentError())) rejected_.push_back(rejected.back());
    }
  }
}

void Executor::forgetRejections() {
  const std::lock_guard lock(mutex_);
  rejected_.clear();
}

void Executor::prove(CompiledKernel& kernel, const Launch& launch, std::span<const Rejection> rejected,
                     Origin& origin) {
  if ((launch.spec.generator != Generator::matmul && !usesSolver(launch.spec.generator)) || launch.spec.gate.rows != 0)
    return;
  // The launch's own spec has lost the traits that only its packing needs.
  KernelSpec spec = launch.spec;
  spec.a = launch[Role::a].kernelView();
  spec.b = launch[Role::b].kernelView();
  spec.c = launch[Role::c].kernelView();
  const bool isPlainOpenCl = !spec.strategy.usesEngine() && launch.own.batch.parts == 0;
  if (spec.fused != Fused{} || spec.a.isEncoded() || spec.b.isEncoded()) {
    // An activation has no exact answer. The bare product vouches for an engine, and for gathering.
    if (isPlainOpenCl) return;
    spec.fused = {};
    spec.a.encoding = spec.b.encoding = Encoding::plain;
  }
  if (kernel.isProvenFor(spec)) return;
  const std::lock_guard lock(proving_);
  if (kernel.isProvenFor(spec)) return;
  bool right = false;
  try {
    right = givesKnownAnswer(spec, rejected, origin);
  } catch (const cl::Error&) {
    // Plain OpenCL C may run untested while memory is short, but nothing else may.
    if (!isPlainOpenCl) throw;
    return;
  }
  if (!right) throw Error(CL_BUILD_PROGRAM_FAILURE, "the driver gives a wrong answer with " + toString(spec.strategy));
  kernel.noteProvenFor(spec);
}

bool Executor::givesKnownAnswer(const KernelSpec& spec, std::span<const Rejection> rejected, Origin& origin) {
  const auto planOf = [&](const Product& product) {
    Planner planner(catalog_, {.rejected = rejected});
    planner.launch(spec.generator, product, spec.strategy);
    return planner.takePlan();
  };
  std::string question = "Do these give the known answer?\n";
  for (const Launch& launch :
       planOf({{spec.a}, {spec.b}, {spec.c}, {1, 1, 1}, 1, 0, spec.batching, 0, spec.operation == Operation::gram})
           .launches)
    question += kernels_.get(launch, origin).source();
  if (const std::optional<std::string> answer = kernels_.recall(question)) return answer == "yes";

  // A kernel that can gather runs all its code when it does.
  Strategy inParts = spec.strategy;
  if (spec.generator == Generator::matmul && canGather(device(), spec)) inParts.parts = 2;
  const KnownAnswer problem(spec, context_, inParts.parts);
  Product product = problem.product();
  product.batching = Batching::none;
  const Product divided = arranged(device(), product, inParts);
  const Plan plan = planOf(divided.gathers ? divided : problem.product());
  const cl::CommandQueue queue = makeQueue();
  const cl::Buffer workspace(context_, CL_MEM_READ_WRITE, static_cast<std::size_t>(plan.workspaceBytes) + 1);
  const cl::Buffer arrivals = plan.countsArrivals() ? makeArrivals(context_) : cl::Buffer();
  std::array<cl_long, ListEntry::sizeFor(Batching::scaled)> entry{};
  encode(computedAs(spec.c.type), problem.product().alpha, &entry[ListEntry::alpha]);
  encode(computedAs(spec.c.type), problem.product().beta, &entry[ListEntry::beta]);
  const cl::Buffer offsets(context_, CL_MEM_COPY_HOST_PTR, sizeof entry, entry.data());
  enqueueAside(plan, queue, {workspace(), offsets(), arrivals()}, origin);
  const bool right = problem.isRight(queue);
  kernels_.remember(question, right ? "yes" : "no");
  return right;
}

void Executor::enqueueAside(const Plan& plan, const cl::CommandQueue& queue, const PlanBuffers& buffers,
                            Origin& origin) {
  for (const Launch& launch : plan.launches)
    kernels_.get(launch, origin).enqueue(queue(), launch, buffers, {}, nullptr);
}

void Executor::race(const Launch& launch, Origin& origin) {
  const KernelSpec& spec = launch.spec;
  if (spec.generator != Generator::matmul || spec.gate.rows != 0 || !spec.strategy.usesEngine()) return;
  const Rejection runner{spec.a.type, spec.strategy};
  const auto hasWon = [&] {
    const std::lock_guard lock(mutex_);
    return std::ranges::contains(winners_, runner);
  };
  if (hasWon()) return;
  const std::lock_guard lock(proving_);
  const std::string question = formatted("Does {} beat FMA in {}?\n", toString(spec.strategy), nameOf(spec.a.type));
  std::optional<std::string> answer = hasWon() ? "yes" : kernels_.recall(question);
  if (!answer) {
    const cl::CommandQueue queue = makeQueue();
    const Trial trial(spec.a.type, peakFlops(catalog_, spec.a.type, false), queue);
    const auto secondsWith = [&](const PlanOptions& options) {
      Planner planner(catalog_, options);
      planner.multiply(trial.product());
      const Plan plan = planner.takePlan();
      const cl::Buffer workspace(context_, CL_MEM_READ_WRITE, static_cast<std::size_t>(plan.workspaceBytes) + 1);
      const cl::Buffer arrivals = makeArrivals(context_);
      return trial.seconds([&] { enqueueAside(plan, queue, {workspace(), nullptr, arrivals()}, origin); });
    };
    answer = secondsWith({.strategy = spec.strategy}) < secondsWith({.engines = false}) ? "yes" : "no";
    kernels_.remember(question, *answer);
  }
  if (answer != "yes")
    throw Error(CL_BUILD_PROGRAM_FAILURE, toString(spec.strategy) + " is slower than FMA on this device");
  const std::lock_guard guard(mutex_);
  winners_.push_back(runner);
}

cl::Buffer Executor::offsetsBuffer(std::span<const cl_long> offsets) {
  if (offsets.empty()) return {};
  // Programs tend to repeat one list, and a new buffer costs more than a small batch.
  const std::lock_guard lock(mutex_);
  if (!std::ranges::equal(offsets, lastOffsets_)) {
    std::vector<cl_long> copy(offsets.begin(), offsets.end());
    lastOffsetsBuffer_ =
        cl::Buffer(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, offsets.size_bytes(), copy.data());
    lastOffsets_ = std::move(copy);
  }
  return lastOffsetsBuffer_;
}

bool Executor::enqueue(Outcome& outcome, const Kernels& kernels, const Job& job, const Submission& submission,
                       const PlanOptions& options) {
  const bool essential = options.workspaceLimit == 0;
  const bool isLastTry = essential || options.strategy;
  const Plan& plan = outcome.plan;
  std::span<const cl_event> waitList = submission.waitList;
  if (plan.launches.empty()) {
    outcome.event = enqueueNothing(submission);
    return true;
  }
  const cl::Buffer offsets = offsetsBuffer(job.offsets);
  WorkspacePool::Lease lease = workspace_.acquire(plan.workspaceBytes, submission, essential);
  const bool hasWorkspace = lease.buffer() != nullptr;
  if (plan.workspaceBytes != 0 && !hasWorkspace) {
    if (isLastTry) throw Error(CL_OUT_OF_RESOURCES, "workspace cannot be had");
    return false;
  }
  std::vector<cl_event> firstWaits;
  if (lease.previousUse(submission) != nullptr) {
    firstWaits.assign(waitList.begin(), waitList.end());
    firstWaits.push_back(lease.previousUse(submission));
    waitList = firstWaits;
  }

  cl::Event last;
  bool written = false;
  try {
    const PlanBuffers buffers{lease.buffer(), offsets(), plan.countsArrivals() ? lease.arrivals() : nullptr};
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const KernelSpec& spec = plan.launches[i].spec;
      if (job.tally != nullptr && spec.gate.rows != 0 && spec.generator == Generator::matmul) {
        last = job.tally->read(submission.queue, lease.buffer(), plan.launches[i], waitList);
        waitList = {&last(), 1};
      }
      const bool isLast = i + 1 == kernels.size();
      const bool needsEvent = !submission.inOrder || (isLast && job.wantsEvent);
      cl::Event event;
      kernels[i]->enqueue(submission.queue, plan.launches[i], buffers, waitList, needsEvent ? &event() : nullptr);
      written = written || writesUserMemory(plan.launches[i]);
      last = std::move(event);
      waitList = {&last(), submission.inOrder ? 0U : 1U};
    }
    if (job.wantsEvent) outcome.event = cl::Event(last);
    lease.usedUntil(std::move(last), submission);
  } catch (const cl::Error&) {
    if (!hasWorkspace) throw;
    lease.discard();
    // Some drivers allocate a buffer only when a launch first uses it.
    if (written || isLastTry) throw;
    return false;
  }
  return true;
}

}  // namespace kgen
