// Sequences of records that may be larger than memory: a spool keeps their order, a sorter sorts them.
#pragma once

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <optional>
#include <vector>

#include "base/files.h"
#include "base/parallel.h"

namespace termwise::lm {

// Written once, then read once. It goes to disk when it outgrows `memory` bytes.
template <class T>
class Spool {
 public:
  Spool(Path folder, size_t memory)
      : folder_(std::move(folder)), capacity_(std::max<size_t>(memory / sizeof(T), 1)) {}
  // Holds `items`, in memory or on disk. In the second case they are copied, and the vector can be used
  // again.
  Spool(Path folder, size_t memory, std::vector<T>& items, bool on_disk) : Spool(std::move(folder), memory) {
    if (on_disk) {
      write(items);
    } else {
      buffer_.swap(items);
    }
  }

  void push(const T& item) {
    if (buffer_.size() == capacity_) write(buffer_);
    buffer_.push_back(item);
  }

  // Ends the writing.
  void rewind() {
    if (!file_) return;
    write(buffer_);
    refill();
  }

  bool empty() const { return next_ == buffer_.size(); }
  const T& front() const { return buffer_[next_]; }
  void pop() {
    if (++next_ == buffer_.size()) refill();
  }

 private:
  void write(std::vector<T>& items) {
    if (!file_) file_.emplace(File::scratch(folder_));
    file_->write(bytes_of(std::span(items)));
    written_ += items.size();
    items.clear();
  }

  void refill() {
    buffer_.resize(std::min(capacity_, written_ - read_));
    next_ = 0;
    if (buffer_.empty()) {
      buffer_.shrink_to_fit();
      file_.reset();
    } else if (file_) {
      file_->read_at(read_ * sizeof(T), buffer_.data(), buffer_.size() * sizeof(T));
      read_ += buffer_.size();
    }
  }

  Path folder_;
  size_t capacity_;
  std::vector<T> buffer_;
  std::optional<File> file_;
  size_t next_ = 0;
  size_t written_ = 0;
  size_t read_ = 0;
};

// External merge sort: runs of `memory` bytes, merged as they are read.
template <class T, class Less>
class Sorter {
 public:
  Sorter(Path folder, size_t memory)
      : folder_(std::move(folder)), capacity_(std::max<size_t>(memory / sizeof(T), 16)) {
    buffer_.reserve(capacity_);
  }

  void push(const T& item) {
    if (buffer_.size() == capacity_) end_run(true);
    buffer_.push_back(item);
  }

  // Ends the writing.
  void sort() {
    if (!buffer_.empty()) end_run(!runs_.empty());
    buffer_ = std::vector<T>();
    for (Spool<T>& run : runs_) {
      run.rewind();
      heap_.push_back(&run);
    }
    std::ranges::make_heap(heap_, later);
  }

  bool empty() const { return heap_.empty(); }
  const T& front() const { return heap_[0]->front(); }
  void pop() {
    std::ranges::pop_heap(heap_, later);
    heap_.back()->pop();
    if (heap_.back()->empty()) {
      heap_.pop_back();
    } else {
      std::ranges::push_heap(heap_, later);
    }
  }

 private:
  static constexpr auto later = [](const Spool<T>* a, const Spool<T>* b) {
    return Less()(b->front(), a->front());
  };

  static void sort_in_parts(std::span<T> items, int parts) {
    if (parts <= 1 || items.size() < 4096)
      return boost::sort::pdqsort_branchless(items.begin(), items.end(), Less());
    std::vector<T> sample;
    for (size_t i = 0; i < items.size(); i += items.size() / 255) sample.push_back(items[i]);
    std::ranges::sort(sample, Less());
    const auto upper =
        std::ranges::partition(items, [&](const T& item) { return Less()(item, sample[sample.size() / 2]); });
    parallel_invoke({[&] { sort_in_parts(items.first(items.size() - upper.size()), (parts + 1) / 2); },
                     [&] { sort_in_parts(upper, (parts + 1) / 2); }});
  }

  void end_run(bool on_disk) {
    sort_in_parts(buffer_, thread_count());
    runs_.emplace_back(folder_, capacity_ * sizeof(T) / 256, buffer_, on_disk);
  }

  Path folder_;
  size_t capacity_;
  std::vector<T> buffer_;
  std::vector<Spool<T>> runs_;
  std::vector<Spool<T>*> heap_;
};

}  // namespace termwise::lm
