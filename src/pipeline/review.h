// Telling how a translation uses the glossary, whoever made it.
#pragma once

#include "pipeline/segment.h"

namespace termwise {

// For each constraint of a sentence, its place in a translation and which of its terms stands there.
struct Usage {
  std::vector<Place> places;
  std::vector<std::optional<size_t>> terms;
};

// From the text alone. An admitted term counts, and protected spans are not looked for.
Usage find_usage(const Segment::Sentence& sentence, std::string_view text, const Language& language);

// Adds a sentence's terms, hints and protected spans. Its translation starts at `begin` in the plain output.
void add_uses(const Segment::Sentence& sentence, std::string_view text, size_t begin, const Usage& usage,
              Translation& translation);

// Starts a line's report, with all that its source alone decides.
Translation start_report(const Segment& segment);
// Lists the forbidden terms in the plain output, other than in the places of terms.
void add_forbidden(const Glossary& glossary, const Language& language, Translation& translation);

// The report on a finished translation of a line.
Translation review(const Segmenter& segmenter, const Line& line, std::string_view text,
                   const Glossary& glossary);

// Whether it has every term and no forbidden one, and has lost no placeholder.
bool keeps_promise(const Translation& translation);

}  // namespace termwise
