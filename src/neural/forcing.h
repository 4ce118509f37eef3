// Keeping the glossary promise, whether or not a model was trained for it. The model's own translation stays
// if it holds every term. Otherwise each missed term goes down the Ways, and stops at the first in which the
// model is willing to write it. An unwilling model would write its own word, and put the term beside it.
#pragma once

#include "neural/wording.h"

namespace termwise::neural {

class Forcing {
 public:
  // The arguments must outlive it.
  Forcing(const SourceSentence& sentence, const Part& part, const Reader& reader);

  // The next search to run.
  Task task(const Engine::Search& search);
  // Takes a result for each of its goals. Gives the translations that keep the promise, with a place for each
  // slot, or none if there must be another search. A few searches always suffice.
  std::vector<TargetSentence> accept(const std::vector<Result>& results);

 private:
  bool can_show(const Constraint& constraint) const;
  void escalate(size_t slot);
  Goal goal(const Wording& wording, size_t beam) const;
  std::vector<size_t> locate(const Wording& wording, TargetSentence& target) const;

  const SourceSentence& sentence_;
  const Part& part_;
  const Reader& reader_;
  std::vector<Way> ways_;
  std::vector<bool> forced_;
  std::vector<Wording> wordings_;  // of the running search's goals
  size_t failures_ = 0;
};

}  // namespace termwise::neural
