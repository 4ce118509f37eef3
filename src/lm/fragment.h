// Scoring text that is built from the inside out, as a chart decoder builds it (Heafield et al., 2011).
#pragma once

#include "lm/model.h"

namespace termwise::lm {

// What scoring needs to know of a piece of text whose neighbours are not known yet.
struct Fragment {
  // The first words, whose probabilities may change with what comes before, and those probabilities so far.
  std::array<WordId, kHighestOrder - 1> left{};
  std::array<float, kHighestOrder - 1> left_scores{};
  uint16_t left_length = 0;
  // Whether the words after `left`, here or still to come, are out of reach of what comes before.
  bool closed = false;
  State right;

  // Equal for fragments that any context would score alike.
  uint64_t hash(uint64_t seed) const {
    uint64_t hash = extend_hash(seed, (uint64_t{left_length} << 40) | (closed ? 1ULL << 32 : 0));
    for (size_t i = 0; i < left_length; ++i) hash = extend_hash(hash, left[i]);
    for (size_t i = 0; i < right.length; ++i) hash = extend_hash(hash, right.words[i]);
    return hash;
  }
};

// Joins words and fragments from left to right into `result`.
class FragmentScorer {
 public:
  FragmentScorer(const Model& model, Fragment& result) : model_(model), result_(result) {
    result.left_length = 0;
    result.closed = false;
    result.right.length = 0;
  }

  // What joining has added to the fragments' own log probabilities.
  float score() const { return score_; }

  void add(WordId word) {
    if (word == kSentenceBegin) {
      result_.closed = true;
      result_.right = model_.sentence_begin();
    } else {
      score_word(word);
    }
  }

  void add(const Fragment& next) {
    if (result_.left_length == 0 && !result_.closed) {
      result_ = next;
      return;
    }
    for (size_t i = 0; i < next.left_length; ++i) {
      score_ -= next.left_scores[i];
      // Once an n-gram no longer reaches back out of the fragment, the later ones do not either.
      if (score_word(next.left[i]) <= i + 1) {
        result_.right = next.right;
        return;
      }
    }
    if (!next.closed) return;
    // The word after `left` backs off from each context that reaches out of the fragment.
    for (size_t i = next.left_length; i < result_.right.length; ++i) score_ += result_.right.backoffs[i];
    result_.closed = true;
    result_.right = next.right;
  }

 private:
  size_t score_word(WordId word) {
    const Score score = model_.score(result_.right, word);
    score_ += score.log_probability;
    if (result_.closed) return score.length;
    if (score.length <= result_.left_length || result_.left_length + 1U == model_.order()) {
      result_.closed = true;
    } else {
      result_.left[result_.left_length] = word;
      result_.left_scores[result_.left_length++] = score.log_probability;
    }
    return score.length;
  }

  const Model& model_;
  Fragment& result_;
  float score_ = 0;
};

}  // namespace termwise::lm
