#include "align/scfg_tree.h"

#include <algorithm>

namespace termwise::align::scfg {
namespace {

void split_side(const Items& whole, size_t begin, size_t end, uint8_t child, Items& outer, Items& inner) {
  inner.assign(whole.data() + begin, whole.data() + end);
  outer.assign(whole.data(), whole.data() + begin);
  outer.push_back({inner.front().begin, inner.back().end, child});
  outer.insert(outer.end(), whole.data() + end, whole.data() + whole.size());
}

void merge_side(const Items& outer, uint8_t child, const Items& inner, Items& whole) {
  const auto gap = std::ranges::find(outer, child, &Item::child);
  whole.assign(outer.begin(), gap);
  whole.insert(whole.end(), inner.begin(), inner.end());
  whole.insert(whole.end(), gap + 1, outer.end());
}

Items words(uint8_t end) {
  Items items;
  for (uint8_t i = 0; i < end; ++i) items.push_back({i, static_cast<uint8_t>(i + 1)});
  return items;
}

}  // namespace

std::pair<uint8_t, uint8_t> items_of(const Items& items, size_t begin, size_t end) {
  return {std::ranges::find(items, begin, &Item::begin) - items.begin(),
          std::ranges::find(items, end, &Item::end) - items.begin() + 1};
}

void split(const Rule& whole, Cut cut, uint8_t child, Rule& outer, Rule& inner) {
  split_side(whole.source, cut.source_begin, cut.source_end, child, outer.source, inner.source);
  split_side(whole.target, cut.target_begin, cut.target_end, child, outer.target, inner.target);
}

void Tree::assign(std::span<const Box> boxes) {
  free_.clear();
  for (uint8_t node = kMostNodes; --node > 0;) free_.push_back(node);
  rules_[0] = {words(boxes[0].source_end), words(boxes[0].target_end)};
  adopt(0);
  for (const Box box : boxes.subspan(1)) {
    const uint8_t parent = owners_[box.source_begin];
    const Rule whole = rules_[parent];
    const auto [i, j] = items_of(whole.source, box.source_begin, box.source_end);
    const auto [k, l] = items_of(whole.target, box.target_begin, box.target_end);
    change({parent}, whole, Cut{i, j, k, l});
  }
}

std::vector<Box> Tree::boxes() const {
  std::vector<Box> boxes;
  each_rule([&](const Rule& rule) { boxes.push_back(rule.box()); });
  return boxes;
}

void Tree::adopt(uint8_t node) {
  boxes_[node] = rules_[node].box();
  for (const Item item : rules_[node].source)
    (item.is_word() ? owners_[item.begin] : parents_[item.child]) = node;
}

std::optional<Tree::Site> Tree::site(size_t begin, size_t end) const {
  uint8_t node = owners_[begin];
  for (; boxes_[node].source_end < end; node = parents_[node]) {
    if (boxes_[node].source_begin != begin) return std::nullopt;
  }
  for (uint8_t last = owners_[end - 1]; last != node; last = parents_[last]) {
    if (boxes_[last].source_end != end) return std::nullopt;
  }
  if (boxes_[node].source_begin == begin && boxes_[node].source_end == end) return Site{parents_[node], node};
  return Site{node};
}

void Tree::merged(Site site, Rule& whole) const {
  if (!site.child) {
    whole = rules_[site.parent];
    return;
  }
  merge_side(rules_[site.parent].source, *site.child, rules_[*site.child].source, whole.source);
  merge_side(rules_[site.parent].target, *site.child, rules_[*site.child].target, whole.target);
}

void Tree::change(Site site, const Rule& whole, std::optional<Cut> cut) {
  if (site.child) free_.push_back(*site.child);
  if (cut) {
    split(whole, *cut, free_.back(), rules_[site.parent], rules_[free_.back()]);
    adopt(free_.back());
    free_.pop_back();
  } else {
    rules_[site.parent] = whole;
  }
  adopt(site.parent);
}

}  // namespace termwise::align::scfg
