#include "align/itg_grammar.h"

#include <algorithm>

namespace termwise::align::itg {
namespace {

// Each link with the unlinked words before it, in the order of the source.
std::vector<Box> blocks_of(const Links& links) {
  std::vector<Box> blocks;
  for (const Link link : links) {
    size_t target_begin = 0;
    for (const Link other : links) {
      if (other.target < link.target) target_begin = std::max<size_t>(target_begin, other.target + 1);
    }
    blocks.push_back(Box::of(blocks.empty() ? 0 : blocks.back().source_end, link.source + 1, target_begin,
                             link.target + 1));
  }
  return blocks;
}

Box hull(std::span<const Box> blocks) {
  return {blocks.front().source_begin, blocks.back().source_end,
          std::ranges::min(blocks, {}, &Box::target_begin).target_begin,
          std::ranges::max(blocks, {}, &Box::target_end).target_end};
}

void add_block(Box box, Symbol symbol, Derivation& nodes) {
  for (; box.source_begin + 1 < box.source_end; ++box.source_begin)
    nodes.push_back({box, std::exchange(symbol, kAfterSourceWord), kSourceWord});
  for (; box.target_begin + 1 < box.target_end; ++box.target_begin)
    nodes.push_back({box, std::exchange(symbol, kAfterTargetWord), kTargetWord});
  nodes.push_back({box, symbol, kLink});
}

// Returns null, or a block that is in the way.
const Box* add_tree(std::span<const Box> blocks, Symbol symbol, Derivation& nodes) {
  const Box box = hull(blocks);
  if (blocks.size() == 1) {
    add_block(box, symbol, nodes);
    return nullptr;
  }
  for (size_t middle = blocks.size() - 1; middle > 0; --middle) {
    const Box left = hull(blocks.first(middle));
    const Box right = hull(blocks.subspan(middle));
    if (left.target_end != right.target_begin && right.target_end != left.target_begin) continue;
    const Kind kind = left.target_end == right.target_begin ? kStraight : kInverted;
    nodes.push_back({box, symbol, kind});
    const Box* obstacle = add_tree(blocks.first(middle), first_child(kind), nodes);
    return obstacle != nullptr
               ? obstacle
               : add_tree(blocks.subspan(middle), static_cast<Symbol>(first_child(kind) + 1), nodes);
  }
  return &*std::ranges::max_element(blocks, {}, [&](const Box& block) {
    const auto rank =
        std::ranges::count_if(blocks, [&](Box other) { return other.target_end < block.target_end; });
    return std::abs(rank - (&block - blocks.data()));
  });
}

}  // namespace

Derivation derive(std::span<const Link> links, size_t source_size, size_t target_size) {
  Links kept(links.begin(), links.end());
  kept.push_back({static_cast<uint16_t>(source_size), static_cast<uint16_t>(target_size)});
  while (true) {
    const std::vector<Box> blocks = blocks_of(kept);
    Derivation nodes;
    const Box* obstacle = add_tree(blocks, kLeftOfStraight, nodes);
    if (obstacle == nullptr) return nodes;
    kept.erase(kept.begin() + (obstacle - blocks.data()));
  }
}

}  // namespace termwise::align::itg
