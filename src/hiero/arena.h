// Memory for many small arrays that are all dropped at once.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>

namespace termwise::hiero {

class Arena {
 public:
  template <class T>
  std::span<T> copy(std::span<const T> items) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* begin = static_cast<T*>(memory_.allocate(items.size_bytes(), alignof(T)));
    std::uninitialized_copy(items.begin(), items.end(), begin);
    bytes_ += items.size_bytes();
    return {begin, items.size()};
  }
  size_t bytes() const { return bytes_; }
  void clear() {
    memory_.release();
    bytes_ = 0;
  }

 private:
  std::pmr::monotonic_buffer_resource memory_{1 << 16};
  size_t bytes_ = 0;
};

}  // namespace termwise::hiero
