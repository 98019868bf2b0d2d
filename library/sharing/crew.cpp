#include "sharing/crew.hpp"

#include <chrono>

namespace kgen::sharing {

Crew::Crew(std::size_t threads) {
  constexpr std::size_t mostThreads = 15;
  while (helpers_.size() + 1 < std::min(threads, mostThreads))
    helpers_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
}

void Crew::serve(const std::stop_token& stop) {
  // Waking takes a good part of a block's copy, so a helper stays awake between blocks.
  constexpr std::chrono::milliseconds awake(1);
  constexpr auto now = std::chrono::steady_clock::now;
  for (;;) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return untaken_ != 0; })) return;
    lock.unlock();
    for (auto busy = now(); now() - busy < awake; std::this_thread::yield()) {
      if (help()) busy = now();
    }
  }
}

bool Crew::help() {
  bool helped = false;
  for (std::size_t left = untaken_; left != 0;) {
    if (!untaken_.compare_exchange_weak(left, left - 1)) continue;
    (*body_)(left - 1);
    --unfinished_;
    helped = true;
  }
  return helped;
}

void Crew::forEach(std::size_t count, const std::function<void(std::size_t)>& body) {
  body_ = &body;
  unfinished_ = count;
  std::unique_lock lock(mutex_);
  untaken_ = count;
  lock.unlock();
  if (count > 8) changed_.notify_all();
  help();
  while (unfinished_ != 0) std::this_thread::yield();
}

}  // namespace kgen::sharing
