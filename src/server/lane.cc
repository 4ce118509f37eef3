#include "server/lane.h"

#include <system_error>
#include <utility>

#include "base/strings.h"

namespace termwise::server {

Lane::~Lane() {
  const std::scoped_lock lock(mutex_);
  is_closing_ = true;
  for (std::condition_variable* woken : idle_) woken->notify_one();
}

bool Lane::add(Job job) {
  const std::scoped_lock lock(mutex_);
  if (load_ == limits_.threads + limits_.waiting) return false;
  jobs_.push_back(std::move(job));
  start_next();
  if (threads_.empty()) jobs_.clear();
  load_ += threads_.empty() ? 0 : 1;
  return !threads_.empty();
}

size_t Lane::load() const {
  const std::scoped_lock lock(mutex_);
  return load_;
}

void Lane::start_next() {
  if (jobs_.empty() || working_ >= limits_.working) return;
  if (!idle_.empty()) {
    idle_.back()->notify_one();
    idle_.pop_back();
    ++working_;
  } else if (threads_.size() < limits_.threads) {
    try {
      threads_.emplace_back([this] { work(); });
      ++working_;
    } catch (const std::system_error&) {
      // The system has no more to give, so those that there are must do.
      return;
    }
  }
}

void Lane::work() {
  std::condition_variable woken;
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    if (jobs_.empty() || working_ > limits_.working) {
      --working_;
      idle_.push_back(&woken);
      woken.wait(lock, [&] { return is_closing_ || !contains(idle_, &woken); });
      continue;
    }
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    bool is_aside = false;
    job([&] {
      if (std::exchange(is_aside, true)) return;
      const std::scoped_lock own(mutex_);
      --working_;
      start_next();
    });
    lock.lock();
    working_ += is_aside ? 1 : 0;
    --load_;
  }
}

}  // namespace termwise::server
