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
  struct Limits {
    size_t working;
    size_t threads;  // with those that have stepped aside
    size_t waiting;
  };
  // A job calls this before it waits for others' work, and then no longer counts as working.
  using StepAside = std::function<void()>;
  using Job = std::function<void(const StepAside&)>;

  // Threads start as they are needed.
  explicit Lane(Limits limits) : limits_(limits) {}
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  // False if the queue is full. A job must not throw.
  bool add(Job job);
  // The jobs that run or wait.
  size_t load() const;

 private:
  void start_next();
  void work();

  Limits limits_;
  mutable std::mutex mutex_;
  std::deque<Job> jobs_;
  std::vector<std::condition_variable*> idle_;  // the last is woken first, since its caches are warm
  size_t working_ = 0;                          // with those that have been woken
  size_t load_ = 0;
  bool is_closing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace termwise::server
