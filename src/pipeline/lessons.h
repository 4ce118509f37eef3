// Annotating the pairs of a corpus, and writing them as the token ids that a model learns from.
//
// The paper annotates each glossary term that both sides hold. For Annotation::general, each version of the
// corpus gets other random phrases too, some with a made-up target or another source, so that the model
// learns to follow any glossary.
#pragma once

#include "base/random.h"
#include "neural/training/id_writer.h"
#include "pipeline/term_places.h"

namespace termwise {

class Lessons {
 public:
  // There are places for each pair. All must outlive it.
  Lessons(std::span<const SegmentPair> pairs, std::span<const TermPlaces> places,
          const neural::Architecture& shape, const neural::Subwords& subwords, const neural::Pieces& prompt)
      : pairs_(pairs), places_(places), shape_(shape), subwords_(subwords), prompt_(prompt) {}

  // Writes the pairs, once for each version. Returns how many of these examples are annotated.
  size_t write(neural::IdWriter& file, size_t versions, uint64_t seed, const Progress& progress) const;

 private:
  struct Use {
    TermPlace place;     // its `base` is what the model is shown
    std::string source;  // unless they are empty, these two replace the pair's own words
    std::string target;
  };
  struct Term {
    std::string_view source;
    std::string_view target;
  };

  std::vector<Use> choose(size_t pair, Random& random) const;
  Use vary(const TermPlace& place, const SegmentPair& pair, Random& random) const;
  std::optional<Term> other_term(Random& random) const;
  std::string other_word(Random& random) const;
  std::string_view other_source(std::string_view own, Random& random) const;
  void add_example(const SegmentPair& pair, std::vector<Use> uses, neural::IdBlock& block) const;

  std::span<const SegmentPair> pairs_;
  std::span<const TermPlaces> places_;
  const neural::Architecture& shape_;
  const neural::Subwords& subwords_;
  const neural::Pieces& prompt_;
};

}  // namespace termwise
