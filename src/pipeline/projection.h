// Putting a line's tags around the words of its translation, by the links between the words of the two.
#pragma once

#include "pipeline/segment.h"

namespace termwise {

// A line's translation, without tags. All spans are in the two whole lines.
struct AlignedText {
  std::string text;
  std::vector<Span> sentences;  // one for each of the source's
  std::vector<WordLink> links;
  std::vector<WordLink> places;  // of terms and protected spans

  // Adds the translation of the segment's next sentence.
  void append(const Segment::Sentence& source, const TargetSentence& target, bool with_links);
};

// Each pair keeps its parent and encloses one stretch of words, unless there are more pairs than words. No
// tag divides a term.
std::string with_tags(const Segment& source, const AlignedText& target, const Language& language);

}  // namespace termwise
