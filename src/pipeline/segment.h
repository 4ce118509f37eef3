// The way in: from a line of text to sentences with constraints.
#pragma once

#include "glossary/matcher.h"
#include "pipeline/lifting.h"
#include "termwise/translator.h"
#include "text/accelerator.h"
#include "text/numbers.h"

namespace termwise {

struct Segment {
  struct Sentence {
    std::string before;  // the white space between it and the last one
    size_t begin = 0;    // in the segment's text
    SourceSentence source;
    std::vector<std::vector<const Term*>>
        terms;  // for each constraint, one for each target; none if it is protected
  };

  std::string text;  // in NFC, and without the accelerator and the tags below
  std::vector<LiftedTag> tags;
  // White space and escapes at the two ends.
  std::string prefix;
  std::string suffix;
  std::optional<Accelerator> accelerator;
  std::vector<Sentence> sentences;
  std::vector<const Term*> overruled;
  std::vector<const Term*> absent;
  std::shared_ptr<const Matcher> own_terms;  // keeps the line's terms alive
};

class Segmenter {
 public:
  // In tokens. A longer sentence is divided, at punctuation if it has some.
  static constexpr size_t kLongestSentence = 200;

  explicit Segmenter(std::shared_ptr<const LanguagePair> languages)
      : languages_(std::move(languages)), numbers_(*languages_) {}

  enum class Mode : uint8_t {
    kTranslate,
    kReview,  // as one sentence
    kLearn,   // as one sentence that keeps all its tags, as the other side of its pair does
  };
  // The result points into the glossary.
  Segment analyse(const Line& line, const Glossary& glossary, Mode mode = Mode::kTranslate) const;
  const LanguagePair& languages() const { return *languages_; }

 private:
  std::vector<Match> protect(std::string_view text, std::span<const Token> tokens) const;

  std::shared_ptr<const LanguagePair> languages_;
  NumberWriter numbers_;
};

// A line as models see it: in NFC, and without its accelerator.
std::string plain_text(std::string_view line);

}  // namespace termwise
