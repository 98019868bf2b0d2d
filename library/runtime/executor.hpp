#pragma once

#include "planning/planner.hpp"
#include "runtime/kernel_cache.hpp"
#include "runtime/tally.hpp"
#include "runtime/workspace.hpp"

namespace kgen {

/// A call to run.
struct Job {
  std::function<void(Planner&)> describe;
  PlanOptions options{};
  std::span<const cl_long> offsets{};  ///< Of a listed batch: A's, B's and C's for each product.
  bool wantsEvent = false;
  Tally* tally = nullptr;  ///< If set, it counts the tiles that fall back.
};

struct Outcome {
  cl::Event event;  ///< Covers all the work. It may be null unless the job wants it.
  Plan plan;
  Origin origin = Origin::memory;
};

/// Runs jobs on one context and device, from any thread. A strategy that does not build, launch or give the known
/// answer gives way to the next best. Only a refused build, a wrong answer or a lost race is held against it in later
/// calls.
class Executor {
 public:
  Executor(const cl::Context& context, const cl::Device& device, Device description, DiskCache disk,
           Tuning tuning = {});

  Outcome run(const Job& job, const Submission& submission);
  /// Plans the job and builds its kernels, but launches nothing.
  Outcome build(const Job& job);

  void releaseWorkspace() { workspace_.releaseUnleased(); }

  [[nodiscard]] cl::CommandQueue makeQueue() const { return {context_, device_}; }
  [[nodiscard]] const cl::Context& context() const { return context_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Device& device() const { return catalog_.device(); }
  [[nodiscard]] std::int64_t workspaceBytes() const { return workspace_.bytesHeld(); }

 private:
  using Kernels = std::vector<CompiledKernel*>;

  Kernels planAndPrepare(Outcome& outcome, const Job& job, PlanOptions options);
  /// For when no strategy is left, which shows that the fault was not theirs.
  void forgetRejections();
  /// A product or a solve, with the launches around it, must give the known answer, once for each device and driver.
  void prove(CompiledKernel& kernel, const Launch& launch, std::span<const Rejection> rejected, Origin& origin);
  bool givesKnownAnswer(const KernelSpec& spec, std::span<const Rejection> rejected, Origin& origin);
  /// An engine whose rate is only a datasheet's must also beat FMA, once for each device and driver.
  void race(const Launch& launch, Origin& origin);
  /// Runs a plan of our own on a queue of our own.
  void enqueueAside(const Plan& plan, const cl::CommandQueue& queue, const PlanBuffers& buffers, Origin& origin);
  /// Returns false, with the user's buffers untouched, if the plan could not have its workspace and another may be
  /// tried.
  bool enqueue(Outcome& outcome, const Kernels& kernels, const Job& job, const Submission& submission,
               const PlanOptions& options);
  cl::Buffer offsetsBuffer(std::span<const cl_long> offsets);

  cl::Context context_;
  cl::Device device_;
  Catalog catalog_;
  Tuning tuning_;
  RecentChoices recent_;
  KernelCache kernels_;
  WorkspacePool workspace_;
  std::mutex proving_;  ///< Threads that start together share one known answer.

  std::mutex mutex_;  ///< For the members below.
  std::vector<Rejection> rejected_;
  std::vector<Rejection> winners_;  ///< Of races.
  std::vector<cl_long> lastOffsets_;
  cl::Buffer lastOffsetsBuffer_;
};

}  // namespace kgen
