// One sentence with its constraints, put as the decoder's input.
#pragma once

#include "hiero/hypergraph.h"
#include "hiero/input.h"
#include "hiero/source_words.h"
#include "hiero/wordings.h"

namespace termwise::hiero {

// A word of a translation.
struct OutputWord {
  static constexpr size_t kNoConstraint = SIZE_MAX;

  Piece piece;
  std::string model_text;  // in its own case, if that is settled; otherwise the recaser chooses
  bool cased = false;
  size_t constraint = kNoConstraint;
  Span place;  // the constraint's part of the piece's text, which is less than all of a compound
  bool forced = false;
  std::vector<Span> sources;  // the words that it is linked to, if links are wanted
};

class Problem {
 public:
  // All but `source` must outlive it.
  Problem(const SourceSentence& sentence, const Models& models, const LanguagePair& languages,
          const SourceWords& source);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  Input& input() { return input_; }
  // What a word of a derivation stands for.
  OutputWord word(WordId id) const;
  // All of them, without the sentence markers.
  std::vector<OutputWord> words(const Derivation& derivation) const;

 private:
  void add_slot(Slot slot);
  void offer_copy(const SourceWord& word, uint32_t begin, uint32_t end, float score);
  void add_constraint(size_t constraint, std::span<const Slot> slots);
  void add_bound(size_t constraint, std::span<const Slot> slots);
  void offer_wordings(size_t constraint, uint32_t begin, uint32_t end, int bound);
  Offer& offer(uint32_t begin, uint32_t end, std::vector<Symbol> target);
  Symbol local(OutputWord word, int bound);
  bool admit(size_t bound, uint32_t words, std::span<Symbol> target);
  std::optional<OutputWord> as_part_of(size_t constraint, const Wording::Word& wanted, Symbol symbol,
                                       bool may_join) const;

  const SourceSentence& sentence_;
  const Models& models_;
  const LanguagePair& languages_;
  const Vocabulary& target_words_;
  std::vector<std::vector<Wording>> wordings_;  // of each constraint
  std::vector<std::string> stand_ins_;  // for each constraint, the word that the model itself would use
  std::vector<size_t> constraint_of_bound_;
  uint32_t last_node_ = 0;
  Input input_;
  std::vector<OutputWord> local_words_;
  StringMap<WordId> local_ids_;
};

}  // namespace termwise::hiero
