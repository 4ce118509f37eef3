// A small grammar and language models over a random aligned corpus.
#pragma once

#include "hiero/decoder.h"
#include "lm/estimator.h"
#include "support.h"

namespace termwise::hiero {

struct ToySystem {
  ScratchFolder folder;
  Random random{7};
  Text source = random_text(random, 60, 6, 7);
  Text target;
  Rows<align::Link> links;

  // Each word has two translations; neighbours sometimes change places, and some links are missing or
  // doubled.
  ToySystem() {
    for (size_t s = 0; s < source.sentences.size(); ++s) {
      const Words from = source.sentences[s];
      std::vector<uint16_t> order;
      for (size_t i = 0; i < from.size(); ++i)
        order.insert(order.end() - (i > 0 && draw_below(random, 4) == 0 ? 1 : 0), static_cast<uint16_t>(i));
      Strings to;
      align::Links row;
      for (const uint16_t i : order) {
        for (size_t copies = draw_below(random, 8) == 0 ? 2 : 1; copies > 0; --copies) {
          if (draw_below(random, 8) != 0) row.push_back({i, static_cast<uint16_t>(to.size())});
          to.push_back(source.vocabulary[from[i]] + (draw_below(random, 3) == 0 ? "b" : "a"));
        }
      }
      std::ranges::sort(row);
      target.add(to);
      links.add(row);
    }
  }

  Models models(GrammarLimits limits, const std::vector<size_t>& orders = {3}) const {
    const BitextArrays bitext =
        make_bitext(source, target, {&links, 1}, std::vector<bool>(target.vocabulary.size()));
    write_grammar(folder.path() / "grammar", source.vocabulary, target.vocabulary, bitext.view(), limits);
    std::vector<Path> paths;
    for (const size_t order : orders)
      lm::write_model(target, order, paths.emplace_back(folder.path() / std::to_string(order)), {});
    return {folder.path() / "grammar", paths};
  }

  // A sentence as a lattice. Any word may be translated as the first target word, at a cost.
  static Input input_of(Words words) {
    Input input;
    for (uint32_t i = 0; i < words.size() + 2; ++i) {
      const WordId word = i == 0 ? kSentenceBegin : i > words.size() ? kSentenceEnd : words[i - 1];
      input.lattice.arcs.push_back({i, i + 1, word});
      Offer& offer = input.offers.emplace_back(i, i + 1, std::vector{Symbol::of(std::min(word, kFirstWord))});
      offer.features[kPassThrough] = word < kFirstWord ? 0 : 1;
    }
    return input;
  }
};

constexpr Beam kNoPruning{60000, 1e9F};

}  // namespace termwise::hiero
