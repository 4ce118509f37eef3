#include "termwise/score.h"

#include <algorithm>

#include "base/fail.h"
#include "base/parallel.h"
#include "formats/lines.h"
#include "korean/analyser.h"
#include "metrics/bleu.h"
#include "metrics/chrf.h"
#include "metrics/term_success.h"
#include "pipeline/review.h"

namespace termwise {

Similarity score(const Lines& hypotheses, const std::vector<Lines>& references, const std::string& to,
                 bool lowercase) {
  if (hypotheses.empty() || references.empty()) fail<UsageError>("there is nothing to compare");
  for (const Lines& reference : references)
    check_same_length("the translation", hypotheses.size(), "a reference", reference.size());
  const Bleu bleu = corpus_bleu(hypotheses, references, Language(to).code(), lowercase);
  const CorpusScore chrf = corpus_chrf(hypotheses, references, lowercase);
  return {bleu.score, chrf.score, bleu.signature, chrf.signature};
}

struct Reviewer::Parts {
  Segmenter segmenter;
};

Reviewer::Reviewer(const std::string& from, const std::string& to)
    : parts_(std::make_shared<const Parts>(Segmenter(std::make_shared<const LanguagePair>(
          korean::analysed(Language(from)), korean::analysed(Language(to)))))) {}

std::vector<Translation> Reviewer::review(std::span<const Line> sources,
                                          std::span<const std::string> translations, const Glossary& glossary,
                                          const std::stop_token& stop) const {
  check_same_length("the translation", translations.size(), "the source", sources.size());
  if (const Matcher* matcher = glossary.matcher())
    check_same_languages("glossary", matcher->languages(), "text", parts_->segmenter.languages());
  std::vector<Translation> reviews(sources.size());
  parallel_for(sources.size(), [&](size_t i) {
    check_not_stopped(stop);
    reviews[i] = termwise::review(parts_->segmenter, sources[i], translations[i], glossary);
  });
  return reviews;
}

double term_success(std::span<const Translation> reports) {
  TermSuccess success;
  for (const Translation& report : reports) {
    success.add_sentence(
        report.terms.size(),
        report.terms.size() - std::ranges::count(report.terms, TermUse::How::kMissed, &TermUse::how));
  }
  return success.by_phrase();
}

}  // namespace termwise
