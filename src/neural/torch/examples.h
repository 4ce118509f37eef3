// Files of token ids, and the batches that are drawn from them.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "../plain/job.h"

namespace termwise::training {

struct Example {
  std::span<const uint32_t> source;  // with the roles
  std::span<const uint32_t> target;

  size_t size() const { return source.size() + target.size(); }
};
using Batch = std::vector<Example>;

// The words must outlive the result.
std::vector<Example> parse_examples(std::span<const uint32_t> words, const neural::Architecture& shape);

// Consecutive batches of at most `tokens` pieces, of examples of similar length.
std::vector<Batch> make_batches(std::vector<Example> examples, size_t tokens);

// Goes through the versions of the corpus in turn, each time in a new order.
class Stream {
 public:
  // The examples and the job must outlive it.
  Stream(std::span<const Example> examples, const neural::Job& job) : examples_(examples), job_(job) {}

  // The batches of one update. `position` counts the examples that were drawn so far, and moves on.
  std::vector<Batch> next(uint64_t& position);

 private:
  const Example& at(uint64_t position);

  std::span<const Example> examples_;
  const neural::Job& job_;
  uint64_t epoch_ = UINT64_MAX;
  std::vector<uint32_t> order_;
};

}  // namespace termwise::training
