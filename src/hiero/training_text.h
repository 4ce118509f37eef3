// Sentence pairs as the statistical engine learns from them.
#pragma once

#include "align/aligner.h"
#include "hiero/source_words.h"

namespace termwise::hiero {

struct TrainingPair {
  std::vector<std::string> source;
  std::vector<std::string> target;  // in its own case
  align::Links known_links;         // such as between a protected token and its copy
};

// Both sides are in NFC.
TrainingPair make_training_pair(std::string_view source, std::string_view target,
                                const SourceWords& source_words, const Language& target_language);
// Links all the words of a short pair to each other, so that a glossary entry is learnt as a whole.
void tie_together(TrainingPair& pair);
// The words of target-language text, in their own case.
std::vector<std::string> target_words(std::string_view text, const Language& language);

// Aligns the words, whatever they touch. Protected tokens are linked to their copies and to nothing else.
Rows<align::Link> align_training_text(const Text& source, const Text& target,
                                      const Rows<align::Link>& known_links, const align::Options& options,
                                      const Progress& progress);

// For each word, whether it is kStrayWord with any spacing.
std::vector<bool> stray_words(const Vocabulary& vocabulary);

}  // namespace termwise::hiero
