#include "align/itg_chart.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace termwise::align::itg {
namespace {

// Weights are multiplied by this before they meet a slice variable. More is slower, and mixes better.
constexpr double kSlack = 10;
constexpr int kBalancingRounds = 3;

}  // namespace

// A word's rules are improbable if the word is rare, however well they fit. So the weights of each word are
// divided by a factor that makes them sum to about 1. Every derivation has each factor once, so the
// distribution stays the same.
void Chart::balance() {
  auto& [kinds, source, target, links] = weights_;
  const std::array<double, kKinds>& usual = kinds[kRightOfStraight];
  const size_t width = target.size();
  std::vector<double> sums(width);
  for (int round = 0; round < kBalancingRounds; ++round) {
    for (size_t j = 0; j < width; ++j) sums[j] = target[j] * usual[kTargetWord];
    for (size_t i = 0; i < source.size(); ++i) {
      const std::span<double> row = std::span(links).subspan(i * width, width);
      double scale =
          1 / (source[i] * usual[kSourceWord] + std::accumulate(row.begin(), row.end(), 0.0) * usual[kLink]);
      if (round == 0) scale = std::sqrt(scale);
      source[i] *= scale;
      for (size_t j = 0; j < width; ++j) sums[j] += (row[j] *= scale) * usual[kLink];
    }
    for (size_t j = 0; j < width; ++j) target[j] *= sums[j] = 1 / sums[j];
    for (size_t i = 0; i < links.size(); i += width) {
      for (size_t j = 0; j < width; ++j) links[i + j] *= sums[j];
    }
  }
}

double Chart::height(const Node& node) const { return std::min(1.0, kSlack * weights_.of(node)); }

double Chart::rule_inside(const Cell& cell, Symbol symbol, Kind kind) const {
  const double weight = kSlack * weights_.of({cell.box, symbol, kind});
  // The rule's weight over its height.
  return weight > cell.slice ? cell.children[kind] * std::max(weight, 1.0) / kSlack : 0;
}

uint32_t Chart::cell_at(Box box, double slice) {
  const auto [entry, is_new] = index_.try_emplace(std::bit_cast<uint32_t>(box), cells_.size());
  if (is_new) cells_.push_back({.box = box, .slice = slice});
  return entry->second;
}

void Chart::add_edge(Box box, Edge edge, double slice) {
  const uint32_t index = cell_at(box, slice);
  Cell& cell = cells_[index];
  if (!std::exchange(cell.queued, true))
    by_size_[box.source_end - box.source_begin + box.target_end - box.target_begin].push_back(index);
  cell.children[edge.kind] += edge.weight;
  edge.previous = std::exchange(cell.last_edge, static_cast<uint32_t>(edges_.size()));
  edges_.push_back(edge);
}

void Chart::finish(uint32_t index, Random& random) {
  Cell& cell = cells_[index];
  for (uint8_t kind = 0; kind < kKinds; ++kind) {
    for (uint8_t symbol = 0; cell.children[kind] > 0 && symbol < kSymbols; ++symbol)
      cell.inside[symbol] += rule_inside(cell, static_cast<Symbol>(symbol), static_cast<Kind>(kind));
  }
  const auto [i, j, k, l] = cell.box;
  const double after_source = cell.inside[kAfterSourceWord];
  const double after_target = cell.inside[kAfterTargetWord];
  if (after_source > 0 && i > 0)
    add_edge(Box::of(i - 1, j, k, l), {kSourceWord, index, kNone, kNone, after_source}, draw_uniform(random));
  if (after_target > 0 && k > 0)
    add_edge(Box::of(i, j, k - 1, l), {kTargetWord, index, kNone, kNone, after_target}, draw_uniform(random));
  combine(index, kStraight, random);
  combine(index, kInverted, random);
}

// Joins a cell with the finished cells that it touches, as the left child and as the right.
void Chart::combine(uint32_t index, Kind kind, Random& random) {
  const Box box = cells_[index].box;
  for (const bool is_left : {true, false}) {
    const size_t symbol = first_child(kind) + (is_left ? 0 : 1);
    const double inside = cells_[index].inside[symbol];
    if (inside == 0) continue;
    const size_t corner = (is_left ? box.source_end : box.source_begin) * (weights_.target_words.size() + 1) +
                          (is_left == (kind == kStraight) ? box.target_end : box.target_begin);
    corners_[symbol][corner].push_back({box, index, inside});
    for (const Child& other : corners_[symbol ^ 1][corner]) {
      const Box both{
          std::min(box.source_begin, other.box.source_begin), std::max(box.source_end, other.box.source_end),
          std::min(box.target_begin, other.box.target_begin), std::max(box.target_end, other.box.target_end)};
      add_edge(
          both,
          {kind, is_left ? index : other.cell, is_left ? other.cell : index, kNone, inside * other.inside},
          draw_uniform(random));
    }
  }
}

void Chart::sample(uint32_t index, Symbol symbol, Derivation& nodes, Random& random) const {
  const Cell& cell = cells_[index];
  std::array<double, kKinds> weights{};
  for (uint8_t kind = 0; kind < kKinds; ++kind)
    weights[kind] = cell.children[kind] > 0 ? rule_inside(cell, symbol, static_cast<Kind>(kind)) : 0;
  const auto kind = static_cast<Kind>(draw_weighted(random, weights));
  nodes.push_back({cell.box, symbol, kind});
  if (kind == kLink) return;
  Edge chosen{};
  double left = draw_uniform(random) * cell.children[kind];
  for (uint32_t e = cell.last_edge; e != kNone && left >= 0; e = edges_[e].previous) {
    if (edges_[e].kind == kind) left -= (chosen = edges_[e]).weight;
  }
  sample(chosen.first, first_child(kind), nodes, random);
  if (chosen.second != kNone)
    sample(chosen.second, static_cast<Symbol>(first_child(kind) + 1), nodes, random);
}

Derivation Chart::resample(const Derivation& old, const RuleWeights& weights, Random& random) {
  weights_ = weights;
  balance();
  const size_t n = weights.source_words.size();
  const size_t m = weights.target_words.size();
  cells_.clear();
  index_.clear();
  edges_.clear();
  by_size_.resize(std::max(by_size_.size(), n + m + 1));
  for (auto& lists : corners_) {
    lists.resize(std::max(lists.size(), (n + 1) * (m + 1)));
    for (size_t corner = 0; corner < (n + 1) * (m + 1); ++corner) lists[corner].clear();
  }
  std::vector<size_t> old_link(n, m);
  for (const Node& node : old) {
    cell_at(node.box, draw_uniform(random) * height(node));
    if (node.kind == kLink) old_link[node.box.source_begin] = node.box.target_begin;
  }
  // Most links fall below their variable whatever the symbol, and need no cell.
  const double likeliest =
      std::ranges::max(weights_.kinds, {}, [](const auto& kinds) { return kinds[kLink]; })[kLink];
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < m; ++j) {
      const double slice = draw_uniform(random);
      if (j == old_link[i] || kSlack * likeliest * weights_.links[i * m + j] > slice)
        add_edge(Box::of(i, i + 1, j, j + 1), {kLink, kNone, kNone, kNone, 1}, slice);
    }
  }
  for (std::vector<uint32_t>& cells : by_size_) {
    for (const uint32_t cell : cells) finish(cell, random);
    cells.clear();
  }
  // The old derivation's root is the first cell.
  Derivation nodes;
  sample(0, kLeftOfStraight, nodes, random);
  return nodes;
}

}  // namespace termwise::align::itg
