// Parallel loops. The threading library's headers stay behind this one.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace termwise {

// Runs `work` with its parallel loops limited to `threads` threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

int thread_count();

// Calls body(i) for each i below `count`. Each call should be worth a microsecond or more.
void parallel_for(size_t count, const std::function<void(size_t)>& body);

// Calls body(begin, end) on consecutive blocks of `block` items. The blocks do not depend on the threads.
void parallel_blocks(size_t count, size_t block, const std::function<void(size_t, size_t)>& body);

void parallel_invoke(const std::vector<std::function<void()>>& tasks);

// Reports the finished share of a long job, from one thread at a time. It may throw to stop the job.
using Progress = std::function<void(double)>;
inline void no_progress(double /*share*/) {}

// The progress of the part of a job that lies between two shares. `whole` must outlive it.
inline Progress part_of(const Progress& whole, double begin, double end) {
  return [&whole, begin, end](double share) { whole(begin + share * (end - begin)); };
}

// Like parallel_for, but starts the items in order. Put the long ones first, and the threads finish together.
void parallel_queue(size_t count, const Progress& progress, const std::function<void(size_t)>& body);

// Lets thread_count() threads work at once, however many call. The others wait in order.
class Turns {
 public:
  void take(const std::function<void()>& work) const;

 private:
  mutable std::mutex mutex_;
  mutable std::deque<std::condition_variable*> waiting_;
  mutable int working_ = 0;
};

// Lends out workspaces that are costly to make, each to one thread at a time.
template <class T>
class Pool {
 public:
  explicit Pool(std::function<std::unique_ptr<T>()> make = [] { return std::make_unique<T>(); })
      : make_(std::move(make)) {}

  auto borrow() const {
    std::unique_ptr<T> item;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      item = std::move(idle_.back());
      idle_.pop_back();
    }
    auto give_back = [this](T* used) {
      const std::scoped_lock lock(mutex_);
      idle_.emplace_back(used);
    };
    return std::unique_ptr<T, decltype(give_back)>((item ? std::move(item) : make_()).release(), give_back);
  }

 private:
  std::function<std::unique_ptr<T>()> make_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace termwise
