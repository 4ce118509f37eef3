#include "examples.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <stdexcept>

namespace termwise::training {

std::vector<Example> parse_examples(std::span<const uint32_t> words, const neural::Architecture& shape) {
  const auto is_source = [&](uint32_t word) { return word % (1U << neural::kRoleShift) < shape.pieces; };
  const auto is_target = [&](uint32_t word) { return word < shape.targets; };
  std::vector<Example> examples;
  while (words.size() >= 2 && words[0] > 0 && words[1] > 0 &&
         size_t{words[0]} + words[1] <= words.size() - 2) {
    const Example example{words.subspan(2, words[0]), words.subspan(2 + words[0], words[1])};
    if (!std::ranges::all_of(example.source, is_source) || !std::ranges::all_of(example.target, is_target))
      break;
    examples.push_back(example);
    words = words.subspan(2 + example.size());
  }
  if (!words.empty())
    throw std::runtime_error("a file of token ids is damaged; delete this folder and train again");
  return examples;
}

std::vector<Batch> make_batches(std::vector<Example> examples, size_t tokens) {
  std::ranges::stable_sort(examples, {}, &Example::size);
  std::vector<Batch> batches;
  for (size_t size = 0; const Example& example : examples) {
    if (batches.empty() || size + example.size() > tokens) {
      batches.emplace_back();
      size = 0;
    }
    batches.back().push_back(example);
    size += example.size();
  }
  return batches;
}

const Example& Stream::at(uint64_t position) {
  if (position / job_.pairs != epoch_) {
    epoch_ = position / job_.pairs;
    order_.resize(job_.pairs);
    std::iota(order_.begin(), order_.end(), epoch_ * job_.pairs % examples_.size());
    std::mt19937_64 random(job_.seed << 32 ^ epoch_);
    for (size_t i = order_.size(); i > 1; --i) std::swap(order_[i - 1], order_[random() % i]);
  }
  return examples_[order_[position % job_.pairs]];
}

std::vector<Batch> Stream::next(uint64_t& position) {
  const size_t tokens = size_t{job_.tokens} * job_.delay;
  std::vector<Example> taken;
  for (size_t size = 0; taken.empty() || (size + at(position).size() <= tokens && taken.size() < job_.pairs);)
    size += taken.emplace_back(at(position++)).size();
  return make_batches(std::move(taken), job_.tokens);
}

}  // namespace termwise::training
