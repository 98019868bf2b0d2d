#pragma once

#include <clBLAS-ext.h>

#include <atomic>

#include "sharing/queue_team.hpp"

namespace kgen {

/// What exists between `clblasSetup`, or the first call, and `clblasTeardown`.
class Library {
 public:
  /// The most contexts and devices whose kernels and workspace are kept. The least recently used goes first.
  static constexpr std::size_t mostExecutors = 32;
  /// The same for sets of queues that have shared a call.
  static constexpr std::size_t mostTeams = 4;

  /// Sets the library up if it is not. Throws `Error` if an environment variable has a bad value.
  static std::shared_ptr<Library> instance();
  static void tearDown();

  Library();

  std::shared_ptr<Executor> executor(cl_context context, cl_device_id device);

  cl::Event withTeam(const std::vector<sharing::Team::Owner>& owners,
                     const std::function<cl::Event(sharing::QueueTeam&)>& body);

  const bool logs;
  std::atomic<clblasArithmetic> arithmetic;

 private:
  struct Entry {
    cl_context context;
    cl_device_id device;
    std::shared_ptr<Executor> executor;
    cl_uint contextReferences;  ///< Those that the executor holds.
  };

  void makeRoom();

  const DiskCache disk_ = DiskCache::fromEnvironment();
  std::mutex mutex_;
  std::list<Entry> entries_;
  std::list<sharing::QueueTeam> teams_;
};

/// What `clblasSetStrategy` and `clblasGetErrorText` keep for the calling thread.
struct ThreadState {
  std::optional<Strategy> strategy;
  std::string errorText;
  std::optional<std::size_t> refusedSlot;
};

ThreadState& threadState();

/// Turns the exception being handled into a status, and keeps its reason for the calling thread.
clblasStatus reportCurrentError() noexcept;

/// Runs the body of a C function.
clblasStatus guarded(const auto& body) noexcept {
  try {
    threadState().errorText.clear();
    body();
    return clblasSuccess;
  } catch (...) {
    return reportCurrentError();
  }
}

}  // namespace kgen
