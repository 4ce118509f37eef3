#include "pipeline/assembler.h"

#include <algorithm>

#include "pipeline/finish.h"
#include "text/target_sentence.h"

namespace termwise {

Assembler::Assembler(const Segment& segment, const LanguagePair& languages, const TranslateOptions& options)
    : segment_(segment),
      languages_(languages),
      options_(options),
      drafts_{{{segment.prefix}}},
      result_(start_report(segment)) {}

void Assembler::add(const Segment::Sentence& asked, std::vector<TargetSentence>& choices) {
  Usage usage;
  for (TargetSentence& choice : choices) {
    auto terms = finish(asked, choice, languages_.target);
    if (&choice == choices.data()) usage = {choice.places, std::move(terms)};
  }
  if (!options_.enforce) usage = find_usage(segment_.sentences[next_], choices[0].text, languages_.target);
  extend(asked, choices, usage);
}

void Assembler::add(const std::string& text) {
  const Usage usage = find_usage(segment_.sentences[next_], text, languages_.target);
  extend(segment_.sentences[next_], std::array{TargetSentence{text, usage.places}}, usage);
}

void Assembler::extend(const Segment::Sentence& asked, std::span<const TargetSentence> choices,
                       const Usage& usage) {
  const auto wanted = static_cast<size_t>(options_.n_best);
  // The best pairs of a draft and a choice. The i-th draft and j-th choice have i * j pairs before them.
  std::vector<std::pair<size_t, size_t>> pairs;
  for (size_t i = 0; i < drafts_.size(); ++i) {
    for (size_t j = 0; j < choices.size() && (i + 1) * (j + 1) <= wanted; ++j) pairs.emplace_back(i, j);
  }
  std::ranges::stable_sort(pairs, std::greater(), [&](auto pair) {
    return drafts_[pair.first].scores.score + choices[pair.second].score;
  });
  pairs.resize(std::min(pairs.size(), wanted));
  std::vector<Draft> longer;
  for (const auto& [i, j] : pairs) {
    Draft& draft = longer.emplace_back(pairs.size() == 1 ? std::move(drafts_[i]) : drafts_[i]);
    draft.aligned.text += separator(draft.aligned.text);
    draft.aligned.append(asked, choices[j], !segment_.tags.empty());
    draft.scores.score += choices[j].score;
    add_features(draft.scores.features, choices[j].features);
  }
  drafts_ = std::move(longer);
  add_uses(segment_.sentences[next_++], choices[0].text, drafts_[0].aligned.sentences.back().begin, usage,
           result_);
}

// Scripts differ in whether a space follows a sentence.
std::string_view Assembler::separator(std::string_view before) const {
  const std::string& own = segment_.sentences[next_].before;
  if (next_ == 0) return "";
  if (own.empty() && !languages_.source.uses_spaces()) return languages_.target.uses_spaces() ? " " : "";
  return own == " " && is_unspaced(last_char(before)) ? "" : std::string_view(own);
}

Translation Assembler::take(const Glossary& glossary) {
  for (Draft& draft : drafts_) {
    std::string& text = draft.scores.text = with_tags(segment_, draft.aligned, languages_.target);
    if (segment_.accelerator) put_accelerator(text, *segment_.accelerator);
    text += segment_.suffix;
    result_.candidates.push_back(std::move(draft.scores));
  }
  result_.plain_output = drafts_[0].aligned.text + segment_.suffix;
  add_forbidden(glossary, languages_.target, result_);
  return std::move(result_);
}

}  // namespace termwise
