// Restoring case with a hidden Markov model, as SRILM's disambig does (Stolcke, 2002): the hidden states are
// cased words, which an n-gram model scores, and each emits its lower-case form.
#pragma once

#include "base/parallel.h"
#include "lm/model.h"
#include "text/language.h"

namespace termwise::hiero {

// A model of words, and one in which all but the commonest words are reduced to their case and ending. The
// second knows that a verb after "zum" or "Symbol" has a capital, whichever verb it is.
struct RecaserFiles {
  Path words;
  Path shapes;
};

void train_recaser(const std::vector<const Text*>& texts, const Language& language, const RecaserFiles& files,
                   const lm::Workspace& workspace, const Progress& progress = no_progress);

// Guesses from its ending whether a word that was never seen has a capital.
class EndingVotes {
 public:
  explicit EndingVotes(const Language& language) : without_votes_(language.has("capital-nouns") ? 1 : -1) {}

  void add(std::string_view word, std::string_view lower);
  bool favour_capital(std::string_view lower) const;

 private:
  int without_votes_;
  HashMap<uint64_t, int> votes_;
};

class Recaser {
 public:
  struct Word {
    std::string text;    // as models spell it
    bool cased = false;  // its case is settled, and it is only context
  };

  Recaser(const RecaserFiles& files, const Language& language);

  // Gives each word its likeliest case. The first gets no capital for being first. Unless all capitals are
  // likely, they are kept for words that are known in no other case.
  void recase(std::span<Word> words, bool all_capitals_likely = true) const;
  // The same for raw text, whose sentences also get their first capitals.
  std::string recase_text(std::string_view text) const;

 private:
  struct Choice {
    std::string text;
    WordId word;
    float prior;
  };
  std::vector<Choice> choices_for(const Word& word, bool all_capitals_likely) const;

  lm::Model model_;
  lm::Model shapes_;
  const Language& language_;
  StringMap<std::vector<WordId>> casings_;
  EndingVotes votes_;
};

}  // namespace termwise::hiero
