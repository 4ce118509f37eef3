#include "hiero/parser.h"

#include <algorithm>
#include <numeric>

namespace termwise::hiero {

const Chart& Parser::parse(Input& input) {
  input_ = &input;
  arena_.clear();
  rules_.start(input);
  measure();
  for (const Offer& offer : input.offers) {
    const Option option = rules_.scorer().option(offer.target, nullptr, &offer.features);
    chart_.add(offer.begin, offer.end, {arena_.copy<Option>({&option, 1}), {}, 0, 0, offer.label});
  }
  for (uint32_t begin = 0; begin + 1 < nodes_; ++begin) {
    if (inside_bound_[begin] == 0) extend({&rules_.root(), {begin, begin}, {}, {}, 0}, begin);
  }
  rules_.learn_local_words(input);
  return chart_;
}

void Parser::measure() {
  const Lattice& lattice = input_->lattice;
  nodes_ = lattice.nodes();
  first_arc_.assign(nodes_ + 1, 0);
  // The span limit counts the words on the shortest path.
  std::vector<uint32_t> depth(nodes_, nodes_);
  depth[0] = 0;
  for (const Arc& arc : lattice.arcs) {
    ++first_arc_[arc.from + 1];
    depth[arc.to] = std::min(depth[arc.to], depth[arc.from] + 1);
  }
  std::partial_sum(first_arc_.begin(), first_arc_.end(), first_arc_.begin());
  for (uint32_t node = nodes_ - 1; node-- > 0;) depth[node] = std::min(depth[node], depth[node + 1]);
  std::vector<uint32_t> reach(nodes_);
  for (uint32_t node = 0; node < nodes_; ++node)
    reach[node] = static_cast<uint32_t>(
        std::ranges::upper_bound(depth, depth[node] + rules_.grammar().shape().span) - depth.begin() - 1);
  for (const Offer& offer : input_->offers) reach[offer.begin] = std::max(reach[offer.begin], offer.end);
  chart_.reset(std::move(reach));

  bound_from_.assign(nodes_, LocalWord::kNoBound);
  inside_bound_.assign(nodes_, 0);
  ordered_before_.assign(nodes_, 0);
  for (int index = 0; const Bound& bound : input_->bounds) {
    for (uint32_t node = bound.begin; node < bound.end; ++node) {
      bound_from_[node] = index;
      inside_bound_[node] = node > bound.begin ? 1 : 0;
    }
    ordered_before_[bound.end] = bound.ordered ? 1 : 0;
    ++index;
  }
  std::partial_sum(ordered_before_.begin(), ordered_before_.end(), ordered_before_.begin());
}

// Matches one more word, on an arc that leaves `from`. What lies between the item and that node is a gap.
void Parser::extend(const Item& item, uint32_t from) {
  const bool gap = from > item.span.end;
  const uint32_t limit = chart_.reach(item.span.begin);
  for (uint32_t a = first_arc_[from]; a < first_arc_[from + 1]; ++a) {
    const Arc& arc = input_->lattice.arcs[a];
    const PatternRules* rules = arc.to <= limit ? rules_.extend(*item.rules, arc.word, gap) : nullptr;
    if (rules == nullptr) continue;
    Item next = item;
    next.rules = rules;
    next.span.end = arc.to;
    next.bounds[item.rules->pattern.size] = bound_from_[from];
    next.arcs[item.rules->pattern.size] = a;
    next.lattice_score += arc.score;
    if (gap) next.gaps[item.rules->pattern.gaps()] = {item.span.end, from};
    if (rules->pattern.can_extend(false)) extend(next, arc.to);
    if (inside_bound_[arc.to] != 0) continue;
    apply(next);
    for (uint32_t after = arc.to + 1; after < limit && rules->pattern.can_extend(true); ++after) {
      if (inside_bound_[after] == 0) extend(next, after);
    }
  }
}

uint32_t Parser::label_of(const Item& item) {
  if (input_->labelled.empty()) return 0;
  auto& sources = input_->labelled.emplace_back();
  for (size_t i = 0; i < item.rules->pattern.size; ++i)
    sources[i] = input_->lattice.arcs[item.arcs[i]].source;
  return static_cast<uint32_t>(input_->labelled.size() - 1);
}

void Parser::apply(const Item& item) {
  const uint32_t label = label_of(item);
  const auto [begin, end] = item.span;
  for (const Edges edges : {kNoEdgeGap, kLeftGap, kRightGap, kBothGaps}) {
    const Options options = admitted(item, item.rules->options[edges]);
    if (options.empty()) continue;
    // Gaps stay clear of the sentence markers, on the first arc and the last.
    const uint32_t left = (edges & kLeftGap) != 0 ? 1 : 0;
    for (uint32_t first = begin - left; first >= left && chart_.reach(first) >= end; --first) {
      if ((edges & kRightGap) == 0) {
        add(item, label, options, {first, end});
      } else {
        for (uint32_t last = end + 1; last <= std::min(chart_.reach(first), nodes_ - 2); ++last)
          add(item, label, options, {first, last});
      }
      if (left == 0) break;
    }
  }
}

void Parser::add(const Item& item, uint32_t label, Options options, Range span) {
  if (inside_bound_[span.begin] != 0 || inside_bound_[span.end] != 0) return;
  std::array<Range, kMostGaps> gaps{};
  uint32_t arity = 0;
  if (span.begin < item.span.begin) gaps[arity++] = {span.begin, item.span.begin};
  for (size_t i = 0; i < item.rules->pattern.gaps(); ++i) gaps[arity++] = item.gaps[i];
  if (span.end > item.span.end) gaps[arity++] = {item.span.end, span.end};
  if (ordered_before_[span.end] - ordered_before_[span.begin] > 1) options = in_order(options, gaps);
  if (options.empty()) return;
  Application& application =
      chart_.add(span.begin, span.end, {options, {}, arity, item.lattice_score, label});
  for (uint32_t i = 0; i < arity; ++i) application.gaps[i] = chart_.cell(gaps[i].begin, gaps[i].end);
}

// The options that translate the bounds among the item's words as prescribed.
Options Parser::admitted(const Item& item, Options options) {
  const std::span<const int> bounds = std::span(item.bounds).first(item.rules->pattern.size);
  if (std::ranges::max(bounds) == LocalWord::kNoBound) return options;
  kept_.clear();
  for (Option option : options) {
    target_.assign(option.target().begin(), option.target().end());
    bool fits = true;
    for (size_t begin = 0, end = 1; fits && end <= bounds.size(); ++end) {
      if (end < bounds.size() && bounds[end] == bounds[begin]) continue;
      fits = bounds[begin] == LocalWord::kNoBound ||
             input_->admit(bounds[begin], (1U << end) - (1U << begin), target_);
      begin = end;
    }
    if (!fits) continue;
    option.symbols = arena_.copy<Symbol>(target_).data();
    kept_.push_back(option);
  }
  return arena_.copy<Option>(kept_);
}

// The options that leave the ordered bounds in their order.
Options Parser::in_order(Options options, std::span<const Range> gaps) {
  const auto keeps_order = [&](const Option& option) {
    uint32_t position = 0;
    for (const Symbol symbol : option.target()) {
      Range source{};
      if (symbol.is_gap()) {
        source = gaps[symbol.gap_index()];
      } else if (symbol.word >= rules_.scorer().first_local_word()) {
        const int bound = input_->local_words[symbol.word - rules_.scorer().first_local_word()].bound;
        source = {input_->bounds[bound].begin, input_->bounds[bound].end};
      }
      if (ordered_before_[source.begin] == ordered_before_[source.end]) continue;
      if (source.begin < position) return false;
      position = source.begin;
    }
    return true;
  };
  if (std::ranges::all_of(options, keeps_order)) return options;
  kept_.clear();
  std::ranges::copy_if(options, std::back_inserter(kept_), keeps_order);
  return arena_.copy<Option>(kept_);
}

}  // namespace termwise::hiero
