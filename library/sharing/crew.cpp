#include "sharing/crew.hpp"

namespace kgen::sharing {

Crew::Crew(std::size_t threads) {
  constexpr std::size_t mostThreads = 12;
  while (helpers_.size() + 1 < std::min(threads, mostThreads)) {
    helpers_.emplace_back([this](const std::stop_token& stop) {
      std::unique_lock lock(mutex_);
      while (changed_.wait(lock, stop, [&] { return untaken_ != 0; })) help(lock);
    });
  }
}

void Crew::help(std::unique_lock<std::mutex>& lock) {
  while (untaken_ != 0) {
    const std::size_t number = --untaken_;
    lock.unlock();
    (*body_)(number);
    lock.lock();
    if (--unfinished_ == 0) finished_.notify_one();
  }
}

void Crew::forEach(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::unique_lock lock(mutex_);
  body_ = &body;
  untaken_ = unfinished_ = count;
  if (count > 2) changed_.notify_all();
  help(lock);
  finished_.wait(lock, [&] { return unfinished_ == 0; });
}

}  // namespace kgen::sharing
