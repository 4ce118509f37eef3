// Files of token ids, and the batches that are drawn from them. Nothing here takes memory for each example.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "../plain/job.h"

namespace termwise::libtorch {

struct Example {
  std::span<const uint32_t> source;  // with the roles
  std::span<const uint32_t> target;

  size_t size() const { return source.size() + target.size(); }
};
using Batch = std::vector<Example>;

[[noreturn]] void fail_on_ids();

class Examples {
 public:
  // `file` must outlive it.
  explicit Examples(std::span<const uint32_t> file);

  size_t size() const { return size_; }
  // Reads only the index.
  Example operator[](size_t example) const;

 private:
  std::span<const uint32_t> words_;
  std::span<const uint32_t> index_;
  size_t size_ = 0;
};

// Into `parts` batches, each with about as many pieces, and examples of all lengths. Some may be empty.
std::vector<Batch> deal(Batch examples, size_t parts);

// The examples of the next update. `position` counts those that were drawn so far, and moves on. It goes
// through the versions of the corpus in turn, each time in a new order.
Batch draw(const Examples& examples, const neural::Job& job, uint64_t& position);

}  // namespace termwise::libtorch
