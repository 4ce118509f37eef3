// Measuring translations against references and against a glossary.
#pragma once

#include "termwise/translator.h"

namespace termwise {

// From 0 to 100, as sacreBLEU gives them, and with its signatures.
struct Similarity {
  double bleu = 0;
  double chrf = 0;
  std::string bleu_signature;
  std::string chrf_signature;
};

// `references` holds a line for each hypothesis, for each reference translation. `to` is their language.
Similarity score(const std::vector<std::string>& hypotheses,
                 const std::vector<std::vector<std::string>>& references, const std::string& to,
                 bool lowercase = false);

// Tells how finished translations use a glossary, whoever made them.
class Reviewer {
 public:
  Reviewer(const std::string& from, const std::string& to);

  // A report on each translation. A term that it lacks is TermUse::How::kMissed.
  std::vector<Translation> review(std::span<const Line> sources, std::span<const std::string> translations,
                                  const Glossary& glossary, const std::stop_token& stop = {}) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

// Of the terms in these reports, the percentage that were not missed; 100 if there are none.
double term_success(std::span<const Translation> reports);

}  // namespace termwise
