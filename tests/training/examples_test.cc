#include "examples.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <ranges>

#include "neural/training/id_writer.h"

namespace termwise::libtorch {
namespace {

// Example i has the source {i}, and a target of 1 + i % `lengths` pieces.
std::vector<uint32_t> file_of(uint32_t count, uint32_t lengths) {
  const ScratchFolder folder;
  neural::IdWriter writer(folder.path() / "ids");
  for (uint32_t i = 0; i < count; ++i) {
    neural::IdBlock block;
    block.add({{i}, {neural::Role::kPad}}, neural::Pieces(1 + i % lengths));
    writer.add(block);
  }
  writer.commit();
  const MappedFile file(folder.path() / "ids");
  std::vector<uint32_t> words(file.bytes().size() / sizeof(uint32_t));
  std::memcpy(words.data(), file.bytes().data(), file.bytes().size());
  return words;
}

TEST(Examples, EachPairIsDrawnOnceAnEpochAndEachVersionInTurn) {
  for (const uint32_t pairs : {1, 2, 12, 17, 256, 1000}) {
    const std::vector<uint32_t> file = file_of(2 * pairs, 1);
    const neural::Job job{.pairs = pairs, .tokens = 4, .delay = 3};
    std::vector<uint32_t> seen;
    for (uint64_t position = 0; position < 3 * pairs;) {
      const Batch batch = draw(Examples(file), job, position);
      EXPECT_EQ(batch.size(), std::min(pairs, 6U));
      for (const Example& example : batch) seen.push_back(example.source[0]);
    }
    const auto epoch = [&](size_t number) { return std::span(seen).subspan(number * pairs, pairs); };
    for (const uint32_t number : {0, 1, 2})
      EXPECT_TRUE(std::ranges::is_permutation(
          epoch(number), std::views::iota(number % 2 * pairs, (number % 2 + 1) * pairs)));
    if (pairs < 256) continue;
    EXPECT_FALSE(std::ranges::equal(epoch(0), epoch(2)));
    // Of independent numbers, neighbours are a third of the range apart.
    double distance = 0;
    for (size_t i = 1; i < pairs; ++i) distance += std::abs(1.0 * seen[i] - seen[i - 1]);
    EXPECT_NEAR(distance / pairs / pairs, 1.0 / 3, 0.05);
  }
}

TEST(Examples, AreDealtWholeAndEvenly) {
  const std::vector<uint32_t> file = file_of(100, 30);
  uint64_t position = 0;
  const Batch all = draw(Examples(file), {.pairs = 100, .tokens = 10000}, position);
  for (const size_t parts : {1, 3, 8, 101}) {
    std::vector<uint32_t> seen;
    std::vector<size_t> sizes;
    for (const Batch& batch : deal(all, parts)) {
      sizes.push_back(0);
      for (const Example& example : batch) seen.push_back(example.source[0]), sizes.back() += example.size();
    }
    EXPECT_TRUE(std::ranges::is_permutation(seen, std::views::iota(0U, 100U)));
    EXPECT_EQ(sizes.size(), parts);
    EXPECT_LE(std::ranges::max(sizes) - std::ranges::min(sizes), parts > 100 ? 31 : 2);
  }
}

TEST(Examples, ADamagedFileIsRefused) {
  const std::vector<uint32_t> file = file_of(5, 3);
  const auto read_all = [](std::span<const uint32_t> words) {
    const Examples examples(words);
    for (size_t i = 0; i < examples.size(); ++i) examples[i];
  };
  read_all(file);
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_THROW(read_all(std::span(file).first(size)), std::runtime_error) << size;
  for (size_t word = file.size() - 24; word < file.size(); ++word) {
    std::vector<uint32_t> damaged = file;
    damaged[word] += 1000;
    EXPECT_THROW(read_all(damaged), std::runtime_error) << word;
  }
}

}  // namespace
}  // namespace termwise::libtorch
