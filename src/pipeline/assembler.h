// Building a line's translation from those of its sentences.
#pragma once

#include "pipeline/projection.h"
#include "pipeline/review.h"

namespace termwise {

class Assembler {
 public:
  // All must outlive it.
  Assembler(const Segment& segment, const LanguagePair& languages, const TranslateOptions& options);

  // The engine's choices for the next sentence, which it was given as `asked`.
  void add(const Segment::Sentence& asked, std::vector<TargetSentence>& choices);
  // A finished translation of the next sentence.
  void add(const std::string& text);
  Translation take(const Glossary& glossary);

 private:
  struct Draft {
    AlignedText aligned;
    Candidate scores;
  };

  void extend(const Segment::Sentence& asked, std::span<const TargetSentence> choices, const Usage& usage);
  std::string_view separator(std::string_view before) const;

  const Segment& segment_;
  const LanguagePair& languages_;
  const TranslateOptions& options_;
  size_t next_ = 0;
  std::vector<Draft> drafts_;  // the best first
  Translation result_;
};

}  // namespace termwise
