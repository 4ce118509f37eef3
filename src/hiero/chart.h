// All the ways to apply rules to the spans of a lattice, before any language model.
#pragma once

#include "hiero/option.h"

namespace termwise::hiero {

// Rules with one source side, applied to one span. A cell is the index of a span.
struct Application {
  Options options;
  std::array<uint32_t, kMostGaps> gaps;  // cells
  uint32_t arity;
  float lattice_score;
  uint32_t label = 0;  // unless it is 0, derivations list it among their origins
};

class Chart {
 public:
  // Empties it. `reach` is, for each node, the last one that a span from it needs to end at.
  void reset(std::vector<uint32_t> reach) {
    reach_ = std::move(reach);
    first_cell_.assign(1, 0);
    for (uint32_t node = 0; node < nodes(); ++node) {
      // Whatever lies inside a span must be a span too.
      if (node > 0) reach_[node] = std::max(reach_[node], reach_[node - 1]);
      first_cell_.push_back(first_cell_.back() + reach_[node] - node);
    }
    cells_.resize(std::max<size_t>(cells_.size(), cells()));
    for (uint32_t i = 0; i < cells(); ++i) cells_[i].clear();
  }

  Application& add(uint32_t begin, uint32_t end, const Application& application) {
    return cells_[cell(begin, end)].emplace_back(application);
  }

  uint32_t nodes() const { return static_cast<uint32_t>(reach_.size()); }
  uint32_t reach(uint32_t begin) const { return reach_[begin]; }
  uint32_t cell(uint32_t begin, uint32_t end) const { return first_cell_[begin] + end - begin - 1; }
  uint32_t cells() const { return first_cell_.back(); }
  std::span<const Application> applications(uint32_t cell) const { return cells_[cell]; }

 private:
  std::vector<uint32_t> reach_;
  std::vector<uint32_t> first_cell_;
  std::vector<std::vector<Application>> cells_;
};

}  // namespace termwise::hiero
