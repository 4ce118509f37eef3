#include "server/lane.h"

#include "base/strings.h"

namespace termwise::server {

Lane::~Lane() {
  const std::scoped_lock lock(mutex_);
  is_closing_ = true;
  for (std::condition_variable* woken : idle_) woken->notify_one();
}

bool Lane::add(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  if (load_ == most_threads_ + most_waiting_) return false;
  if (!idle_.empty()) {
    idle_.back()->notify_one();
    idle_.pop_back();
  } else if (threads_.size() < most_threads_) {
    threads_.emplace_back([this] { work(); });
  }
  jobs_.push_back(std::move(job));
  ++load_;
  return true;
}

size_t Lane::load() const {
  const std::scoped_lock lock(mutex_);
  return load_;
}

void Lane::work() {
  std::condition_variable woken;
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    if (jobs_.empty()) {
      idle_.push_back(&woken);
      woken.wait(lock, [&] { return is_closing_ || !contains(idle_, &woken); });
      continue;
    }
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
    --load_;
  }
}

}  // namespace termwise::server
