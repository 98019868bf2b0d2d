#include <clBLAS-ext.h>

#include "harness/contender.hpp"
#include "harness/foreign_call.hpp"
#include "harness/platform.hpp"
#include "planning/routines.hpp"
#include "runtime/arguments.hpp"
#include "runtime/device_query.hpp"
#include "runtime/executor.hpp"
#include "runtime/settings.hpp"

namespace kgen {
namespace {

/// What clBLAS and CLBlast spell alike. They differ in the type of an increment.
template <class Increment>
void spellBuffers(NativeCall& native, const Call& call, const Dialect& dialect) {
  spell(native, call, dialect, [&](std::size_t slot, Form form) {
    const Argument& argument = call.operands.at(slot);
    native.add(argument.buffer);
    isListed(call.batching) ? native.add(argument.offsets) : native.add(argument.offset);
    if (form == Form::matrix || form == Form::banded) native.add(argument.ld);
    if (form == Form::vector) native.add(static_cast<Increment>(argument.increment));
    if (call.batching == Batching::strided) native.add(argument.stride);
  });
  if (call.batching != Batching::none) native.add(call.batch);
}

std::string batchSuffix(const Call& call) {
  return std::array{"", "StridedBatched", "Batched", "Batched"}.at(std::to_underlying(call.batching));
}

std::string functionName(const Call& call) {
  return capitalisedName(call, call.isSearch() ? 1 : 0) + batchSuffix(call);
}

void bindClblas(NativeCall& native, const Call& call, const Queues& queues) {
  static const SharedLibrary self{clblasFile()};

  const bool mixed = call.type == Type::bf16 || call.outputType != call.type;
  // clblasElementType counts as Type does.
  if (mixed) native.add(static_cast<int>(call.type), static_cast<int>(call.outputType));
  spellBuffers<int>(native, call, {true, true, [](Takes /*parameter*/, int value) { return value; }});
  native.add(queues.count, queues.queues, queues.waitCount, queues.waitList, queues.events);
  const std::string name = "clblas" + (mixed ? "GemmEx" + batchSuffix(call) : functionName(call));
  if (!native.bind(self.find(name))) throw std::runtime_error("the library has no " + name);
}

class OpenclContender : public Contender {
 public:
  OpenclContender(const HostProblem& problem, const Compute& compute)
      : device(problem, compute.context), queue(compute.queue) {}

  HostArray operand(std::size_t slot) override { return device.download(queue, slot); }

  DeviceProblem device;
  cl::CommandQueue queue;
  NativeCall native;
};

class KgenContender : public OpenclContender {
 public:
  KgenContender(const HostProblem& problem, const Compute& compute, std::string strategy,
                std::span<const Compute> others)
      : OpenclContender(problem, compute), strategy_(std::move(strategy)), queues_{queue()} {
    for (const Compute& other : others) queues_.push_back(other.queue());
    bindClblas(native, device.call, {static_cast<cl_uint>(queues_.size()), queues_.data(), 0, nullptr, nullptr});
  }

  void run() override {
    const bool failed =
        (!strategy_.empty() && clblasSetStrategy(strategy_.c_str()) != clblasSuccess) || native.run() != 0;
    const std::string reason = clblasGetErrorText();
    if (!strategy_.empty()) clblasSetStrategy(nullptr);
    if (failed) throw std::runtime_error(reason);
    queue.finish();
  }

 private:
  std::string strategy_;
  std::vector<cl_command_queue> queues_;
};

class DescribedContender : public OpenclContender {
 public:
  DescribedContender(const HostProblem& problem, const Compute& compute, const Device& description)
      : OpenclContender(problem, compute),
        executor_(compute.context, compute.device, description, DiskCache::fromEnvironment(),
                  storedTuning(description.name)) {}

  void run() override {
    executor_.run(
        {.describe = [&](Planner& planner) { plan(planner, device.call); }, .offsets = offsets_, .tally = tally},
        {queue()});
    queue.finish();
  }

  Tally* tally = nullptr;

 private:
  Executor executor_;
  const std::vector<cl_long> offsets_ = offsetList(device.call);
};

class ClblastContender : public OpenclContender {
 public:
  ClblastContender(const HostProblem& problem, const Compute& compute) : OpenclContender(problem, compute) {
    Call call = device.call;
    if (call.routine == Routine::nrm2 || call.routine == Routine::asum) {
      // It takes even a real result as an element of the vector's type.
      const std::size_t bytes = problem.arrays[0].bytes();
      const cl::Buffer longer(compute.context, CL_MEM_READ_WRITE, 2 * bytes);
      queue.enqueueCopyBuffer(device.buffers[0], longer, 0, 0, bytes);
      call.operands[0] = {longer(), call.operands[0].offset / partsOf(call.type)};
      device.buffers[0] = longer;
    }
    Dialect dialect{.takesOrder = true, .takesScratch = false, .option = cblasOption, .halfScalars = true};
    if (isListed(call.batching)) {
      dialect.addScalar = [&](Takes what, Type type) {
        HostArray& list = lists_.emplace_back(type, call.batch);
        for (std::size_t i = 0; i < call.batch; ++i)
          list.set(i, what == Takes::alpha ? problem.scalarsOf(i).alpha : problem.scalarsOf(i).beta);
        native.add(list.data());
      };
    }
    spellBuffers<std::size_t>(native, call, dialect);
    native.add(&queue(), nullptr);
  }

  void run() override {
    check(native.run(), "CLBlast");
    queue.finish();
  }

  HostArray operand(std::size_t slot) override { return countedFromOne(device.call, OpenclContender::operand(slot)); }

 private:
  std::deque<HostArray> lists_;
};

const SharedLibrary& systemClblast() {
  static const SharedLibrary library{"libclblast.so.1"};
  return library;
}

std::unique_ptr<Contender> clblastIn(const SharedLibrary& library, const HostProblem& problem, const Compute& compute) {
  void* const function = library.find("CLBlast" + functionName(problem.call));
  if (function == nullptr) return nullptr;
  auto contender = std::make_unique<ClblastContender>(problem, compute);
  contender->native.bind(function);
  return contender;
}

}  // namespace

Outputs outputsOf(const HostProblem& problem, Contender& contender) {
  Outputs outputs;
  for (const std::size_t slot : problem.outputSlots) outputs.push_back(contender.operand(slot));
  return outputs;
}

DeviceProblem::DeviceProblem(const HostProblem& problem, const cl::Context& context)
    : host(problem), call(problem.call) {
  for (std::size_t i = 0; i < problem.arrays.size(); ++i) {
    const HostArray& array = problem.arrays[i];
    call.operands[i].buffer =
        buffers.emplace_back(context, CL_MEM_COPY_HOST_PTR, array.bytes(), const_cast<void*>(array.data()))();
  }
}

HostArray DeviceProblem::download(const cl::CommandQueue& queue, std::size_t slot) const {
  HostArray array(host.arrays[slot].type(), host.arrays[slot].size());
  queue.enqueueReadBuffer(buffers[slot], CL_TRUE, 0, array.bytes(), array.data());
  return array;
}

clblasStatus callClblas(const Call& call, const Queues& queues) {
  NativeCall native;
  bindClblas(native, call, queues);
  return static_cast<clblasStatus>(native.run());
}

std::unique_ptr<Contender> kgenContender(const HostProblem& problem, const Compute& compute,
                                         const std::string& strategy, std::span<const Compute> others) {
  return std::make_unique<KgenContender>(problem, compute, strategy, others);
}

std::unique_ptr<Contender> describedContender(const HostProblem& problem, const Compute& compute,
                                              const Device& description) {
  return std::make_unique<DescribedContender>(problem, compute, description);
}

std::string fallbacksOf(const HostProblem& problem, const Compute& compute) {
  const Device description = queryDevice(compute.device);
  if (description.engines.empty() || problem.call.level() != 3) return "";
  Tally tally;
  DescribedContender contender(problem, compute, description);
  contender.tally = &tally;
  contender.run();
  return tally.describe();
}

std::unique_ptr<Contender> clblastContender(const HostProblem& problem, const Compute& compute) {
  // Ours may be first on the library path. Only ours depends on our clBLAS.
  if (systemClblast().find("clblasGetErrorText") != nullptr) return nullptr;
  // Its 16-bit routines sum in half precision.
  return isNarrow(problem.call.type) ? nullptr : clblastIn(systemClblast(), problem, compute);
}

const SharedLibrary& dropInLibrary() {
  systemClblast();  // Once ours is loaded, that name would find it.
  static const SharedLibrary library{clblasFile().parent_path() / "kgenblas" / KGEN_CLBLAST_FILE};
  return library;
}

std::unique_ptr<Contender> dropInContender(const HostProblem& problem, const Compute& compute) {
  return clblastIn(dropInLibrary(), problem, compute);
}

}  // namespace kgen
