#include "base/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace termwise {

void with_threads(int threads, const std::function<void()>& work) {
  const int cores = tbb::info::default_concurrency();
  const int wanted = threads > 0 ? std::min(threads, cores) : cores;
  if (wanted == thread_count()) return work();
  tbb::task_arena(wanted).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  if (count == 1) {
    body(0);
  } else {
    // In a shared context, an exception elsewhere would end this loop early without telling its caller.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(size_t{0}, count, body, tbb::simple_partitioner(), context);
  }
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

}  // namespace termwise
