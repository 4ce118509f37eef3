#include "base/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <utility>

#ifdef TERMWISE_RACES
#include <sanitizer/tsan_interface.h>
#endif

namespace termwise {
namespace {

// A limit of one thread needs no arena, and so costs nothing to set.
thread_local bool is_alone = false;

// ThreadSanitizer cannot see into TBB, and must be told how it orders the work that it is given.
template <class Run>
void hand_to_tbb(const std::function<void(size_t)>& body, const Run& run) {
#ifdef TERMWISE_RACES
  std::array<char, 2> start_and_end{};
  __tsan_release(&start_and_end[0]);
  const boost::scope::scope_exit joined([&] { __tsan_acquire(&start_and_end[1]); });
  run([&](size_t i) {
    __tsan_acquire(&start_and_end[0]);
    const boost::scope::scope_exit ended([&] { __tsan_release(&start_and_end[1]); });
    body(i);
  });
#else
  run(body);
#endif
}

}  // namespace

void with_threads(int threads, const std::function<void()>& work) {
  const int cores = tbb::info::default_concurrency();
  const int wanted = threads > 0 ? std::min(threads, cores) : cores;
  const boost::scope::scope_exit restore([was = std::exchange(is_alone, wanted == 1)] { is_alone = was; });
  if (is_alone) return work();
  // While it waits for its own loops, the thread must not start other work, which might wait for it.
  if (wanted == thread_count()) return tbb::this_task_arena::isolate(work);
  tbb::task_arena(wanted).execute(work);
}

int thread_count() { return is_alone ? 1 : tbb::this_task_arena::max_concurrency(); }

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  if (count <= 1 || is_alone) {
    for (size_t i = 0; i < count; ++i) body(i);
    return;
  }
  hand_to_tbb(body, [count](const auto& task) {
    // In a shared context, an exception elsewhere would end this loop early without telling its caller.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(size_t{0}, count, task, tbb::simple_partitioner(), context);
  });
}

void parallel_blocks(size_t count, size_t block, const std::function<void(size_t, size_t)>& body) {
  parallel_for((count + block - 1) / block,
               [&](size_t i) { body(i * block, std::min(count, (i + 1) * block)); });
}

void parallel_invoke(const std::vector<std::function<void()>>& tasks) {
  parallel_for(tasks.size(), [&](size_t i) { tasks[i](); });
}

void parallel_queue(size_t count, const Progress& progress, const std::function<void(size_t)>& body) {
  std::mutex mutex;
  size_t next = 0;
  parallel_for(count, [&](size_t) {
    std::unique_lock lock(mutex);
    const size_t item = next++;
    progress(static_cast<double>(item) / static_cast<double>(count));
    lock.unlock();
    body(item);
  });
}

void Turns::take(const std::function<void()>& work) const {
  const int most = thread_count();
  std::condition_variable changed;
  std::unique_lock lock(mutex_);
  const auto wake_next = [&] {
    if (!waiting_.empty()) waiting_.front()->notify_one();
  };
  waiting_.push_back(&changed);
  changed.wait(lock, [&] { return waiting_.front() == &changed && working_ < most; });
  waiting_.pop_front();
  if (++working_ < most) wake_next();
  lock.unlock();
  const boost::scope::scope_exit leave([&] {
    lock.lock();
    --working_;
    wake_next();
  });
  work();
}

}  // namespace termwise
