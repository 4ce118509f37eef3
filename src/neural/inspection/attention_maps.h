// Heat maps of a model's attention (Wang et al., 2020, Figures 2 and 3).
#pragma once

#include "neural/annotation.h"

namespace termwise::neural {

struct MapChoice {
  bool cross = true;            // the decoder's attention to the source, or else the encoder's to itself
  bool by_head = false;         // a map for each head, or else their mean
  std::optional<size_t> layer;  // from 1; unset, the last
};

// An SVG document, for a model that reads `source` and writes `output`.
std::string draw_attention(const Weights& weights, const Subwords& subwords, const Source& source,
                           Pieces output, const MapChoice& choice);

}  // namespace termwise::neural
