#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace kgen::sharing {

/// Threads for copying, since one fills only a fraction of a PCIe link. They sleep soon after a job, so that they take
/// nothing from the host's own BLAS.
class Crew {
 public:
  explicit Crew(std::size_t threads);

  /// Runs `body` with each number below `count`, on the calling thread too. It must not throw.
  void forEach(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  void serve(const std::stop_token& stop);
  /// Gives whether there was any work.
  bool help();

  std::mutex mutex_;
  std::condition_variable_any changed_;
  const std::function<void(std::size_t)>* body_ = nullptr;
  std::atomic<std::size_t> untaken_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace kgen::sharing
