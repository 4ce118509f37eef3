#include "pipeline/term_places.h"

#include "glossary/verifier.h"
#include "mining/phrases.h"
#include "text/target_forms.h"

namespace termwise {

// Takes words back to the base forms that a corpus shows.
class TermFinder::BaseForms {
 public:
  BaseForms(const mining::Side& side, const Language& language) : language_(language) {
    // A sentence's first word says nothing of its own case.
    for (size_t pair = 0; pair < side.size(); ++pair) {
      for (size_t i = 1; i < side.length(pair); ++i) {
        if (side.is_content(pair, i)) ++counts_[std::string(side.token(pair, i).in(side.text(pair)))];
      }
    }
  }

  std::string of(const mining::Side& side, size_t pair, Span phrase) const {
    const std::string_view text = side.text(pair);
    std::string result;
    size_t at = phrase.begin;
    for (size_t i = 0; i < side.length(pair); ++i) {
      const Token token = side.token(pair, i);
      if (!token.overlaps(phrase) || !side.is_content(pair, i)) continue;
      std::string word(token.in(text));
      if (std::string lower = to_lower(word, language_.code()); i == 0 && count(lower) > count(word))
        word = std::move(lower);
      result += Span{at, token.begin}.in(text);
      result += base_of(word, token.size() == phrase.size());
      at = token.end;
    }
    return result += Span{at, phrase.end}.in(text);
  }

 private:
  size_t count(const std::string& word) const {
    const auto found = counts_.find(word);
    return found == counts_.end() ? 0 : found->second;
  }

  std::string base_of(const std::string& word, bool alone) const {
    std::string best = word;
    // A much rarer word is more likely a chance likeness.
    size_t most = count(word) / 8;
    for (WordForm& base : language_.bases(to_lower(word, language_.code()))) {
      if (is_upper(first_char(word))) base.text = capitalize(base.text, language_.code());
      if (count(base.text) <= most) continue;
      const std::vector<WordForm> forms = target_forms(base.text, alone, {}, language_);
      if (std::ranges::find(forms, word, &WordForm::text) == forms.end()) continue;
      most = count(base.text);
      best = base.text;
    }
    return best;
  }

  const Language& language_;
  StringMap<size_t> counts_;
};

namespace {

TermPlaces entries_in(const SegmentPair& pair, const Segment& segment, const Language& language) {
  if (segment.sentences.empty() || segment.accelerator) return {};
  std::vector<Constraint> constraints = segment.sentences[0].source.constraints;
  std::erase_if(constraints, [](const Constraint& constraint) { return constraint.hint; });
  if (constraints.empty()) return {};
  const Verifier verifier(pair.target, language);
  TermPlaces places;
  for (size_t c = 0; const Span place : verifier.locate(constraints)) {
    const Constraint& constraint = constraints[c++];
    const std::optional<size_t> chosen = verifier.target_at(place, constraint);
    if (!chosen) continue;
    const size_t shift = segment.prefix.size();
    places.push_back({is_protected(constraint.kind) ? TermPlace::Kind::kProtected : TermPlace::Kind::kEntry,
                      {constraint.span.begin + shift, constraint.span.end + shift},
                      place,
                      constraint.accepted()[*chosen]});
  }
  return places;
}

}  // namespace

TermFinder::TermFinder(std::span<const SegmentPair> pairs, Glossary glossary,
                       const std::shared_ptr<const LanguagePair>& languages,
                       const mining::AlignedCorpus* aligned)
    : pairs_(pairs), glossary_(std::move(glossary)), languages_(languages), aligned_(aligned) {
  if (aligned != nullptr) bases_ = std::make_shared<const BaseForms>(aligned->target(), languages->target);
}

std::vector<TermPlaces> TermFinder::places(Span pairs) const {
  std::vector<TermPlaces> places(pairs.size());
  if (!languages_) return places;
  const Segmenter segmenter(languages_);
  parallel_for(pairs.size(), [&](size_t i) {
    const size_t pair = pairs.begin + i;
    const Segment segment = segmenter.analyse({pairs_[pair].source, {}}, glossary_, Segmenter::Mode::kLearn);
    places[i] = entries_in(pairs_[pair], segment, languages_->target);
    if (aligned_ == nullptr) return;
    for (const mining::PhrasePair& phrase : mining::term_like_phrases(*aligned_, pair)) {
      places[i].push_back({TermPlace::Kind::kPhrase, phrase.source, phrase.target,
                           bases_->of(aligned_->target(), pair, phrase.target)});
    }
  });
  return places;
}

}  // namespace termwise
