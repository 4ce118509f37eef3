#include "examples.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <queue>
#include <stdexcept>

namespace termwise::libtorch {
namespace {

uint64_t long_at(std::span<const uint32_t> words, size_t place) {
  return words[2 * place] | uint64_t{words[2 * place + 1]} << 32;
}

// The finaliser of SplitMix64.
uint64_t mixed(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// A random permutation of the numbers below `count`, without a table: a Feistel network, applied until its
// result is in range (Black and Rogaway, 2002).
uint64_t shuffled(uint64_t number, uint64_t count, uint64_t key) {
  const int half = (std::bit_width(count) + 1) / 2;
  const uint64_t mask = (uint64_t{1} << half) - 1;
  do {
    for (uint64_t round = 0; round < 6; ++round) {
      const uint64_t low = number & mask;
      number = low << half | ((number >> half ^ mixed(key + (round << 32) + low)) & mask);
    }
  } while (number >= count);
  return number;
}

}  // namespace

void fail_on_ids() {
  throw std::runtime_error("a file of token ids is damaged; delete this folder and train again");
}

Examples::Examples(std::span<const uint32_t> file) {
  if (file.size() < 4) fail_on_ids();
  size_ = long_at(file.last(2), 0);
  if (size_ > file.size() / 4 - 1) fail_on_ids();
  index_ = file.last(4 * size_ + 4);
  words_ = file.first(file.size() - index_.size());
  if (long_at(index_, 0) != 0 || long_at(index_, 2 * size_) != words_.size()) fail_on_ids();
}

Example Examples::operator[](size_t example) const {
  const uint64_t begin = long_at(index_, 2 * example);
  const uint64_t middle = long_at(index_, 2 * example + 1);
  const uint64_t end = long_at(index_, 2 * example + 2);
  if (begin >= middle || middle >= end || end > words_.size()) fail_on_ids();
  return {words_.subspan(begin, middle - begin), words_.subspan(middle, end - middle)};
}

std::vector<Batch> deal(Batch examples, size_t parts) {
  std::ranges::stable_sort(examples, std::greater(), &Example::size);
  using Load = std::pair<size_t, size_t>;  // pieces, part
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (size_t part = 0; part < parts; ++part) lightest.emplace(0, part);
  std::vector<Batch> batches(parts);
  for (const Example& example : examples) {
    const auto [pieces, part] = lightest.top();
    lightest.pop();
    lightest.emplace(pieces + example.size(), part);
    batches[part].push_back(example);
  }
  return batches;
}

Batch draw(const Examples& examples, const neural::Job& job, uint64_t& position) {
  Batch taken;
  for (size_t size = 0; taken.size() < job.pairs; ++position) {
    const uint64_t epoch = position / job.pairs;
    const Example example =
        examples[epoch * job.pairs % examples.size() +
                 shuffled(position % job.pairs, job.pairs, mixed(mixed(job.seed) + epoch))];
    size += example.size();
    if (size > size_t{job.tokens} * job.delay && !taken.empty()) break;
    taken.push_back(example);
  }
  return taken;
}

}  // namespace termwise::libtorch
