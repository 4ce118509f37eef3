// Threads for one kind of request, with a queue of its own, so that it never waits behind another kind.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace termwise::server {

class Lane {
 public:
  // Threads start as they are needed.
  Lane(size_t most_threads, size_t most_waiting) : most_threads_(most_threads), most_waiting_(most_waiting) {}
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  // False if the queue is full. A job must not throw.
  bool add(std::function<void()> job);
  // The jobs that run or wait.
  size_t load() const;

 private:
  void work();

  size_t most_threads_;
  size_t most_waiting_;
  mutable std::mutex mutex_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::condition_variable*> idle_;  // the last is woken first, since its caches are warm
  size_t load_ = 0;
  bool is_closing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace termwise::server
