// A derivation under a synchronous grammar with one non-terminal: nested boxes, each of which is a rule made
// of the words and boxes directly inside it.
#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>

#include "align/sampler.h"

namespace termwise::align::scfg {

// A word, or a non-terminal that covers the words of a child.
struct Item {
  static constexpr uint8_t kWord = UINT8_MAX;

  uint8_t begin;
  uint8_t end;
  uint8_t child = kWord;

  bool is_word() const { return child == kWord; }
};
using Items = boost::container::static_vector<Item, Sampler::kLongestPair>;

struct Rule {
  Items source;
  Items target;

  Box box() const {
    return {source.front().begin, source.back().end, target.front().begin, target.back().end};
  }
};

// Some items of each side of a rule, as a box of their indexes.
using Cut = Box;

// The rule with what is cut out replaced by the non-terminal `child`, and that child's rule.
void split(const Rule& whole, Cut cut, uint8_t child, Rule& outer, Rule& inner);

// No two boxes have the same source span, and none has an empty side.
class Tree {
 public:
  // Where a source span is or could be a child.
  struct Site {
    uint8_t parent;
    std::optional<uint8_t> child;
  };

  // Each box comes after those that hold it.
  void assign(std::span<const Box> boxes);
  std::vector<Box> boxes() const;

  const Rule& operator[](uint8_t node) const { return rules_[node]; }
  template <class Visit>
  void each_rule(const Visit& visit, uint8_t node = 0) const {
    visit(rules_[node]);
    for (const Item item : rules_[node].source) {
      if (!item.is_word()) each_rule(visit, item.child);
    }
  }

  // Nothing if the span crosses a box. It must not be the whole source.
  std::optional<Site> site(size_t begin, size_t end) const;
  // The parent's rule, with the child's in place of its non-terminal.
  void merged(Site site, Rule& whole) const;
  // A number that no other node has, for the child at a site.
  uint8_t child_number(Site site) const { return site.child ? *site.child : free_.back(); }
  // Gives the site these rules: `whole` alone, or else divided at `cut`.
  void change(Site site, const Rule& whole, std::optional<Cut> cut);

 private:
  static constexpr size_t kMostNodes = 2 * Sampler::kLongestPair;

  void adopt(uint8_t node);

  std::array<Rule, kMostNodes> rules_;  // the root is first
  std::array<Box, kMostNodes> boxes_{};
  std::array<uint8_t, kMostNodes> parents_{};
  std::array<uint8_t, Sampler::kLongestPair> owners_{};  // of each source word
  std::vector<uint8_t> free_;
};

// The indexes of the items that cover a span exactly.
std::pair<uint8_t, uint8_t> items_of(const Items& items, size_t begin, size_t end);

}  // namespace termwise::align::scfg
