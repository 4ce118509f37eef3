#include "pipeline/term_places.h"

#include "base/strings.h"
#include "glossary/verifier.h"
#include "mining/phrases.h"
#include "text/target_forms.h"

namespace termwise {

// Takes words back to the base forms that a corpus shows.
class TermFinder::BaseForms {
 public:
  BaseForms(const mining::Side& side, const Language& language)
      : language_(language),
        vocabulary_(side.words().vocabulary),
        counts_(vocabulary_.size()),
        bases_(vocabulary_.size()) {
    // A sentence's first word says nothing of its own case.
    for (size_t pair = 0; pair < side.size(); ++pair) {
      for (size_t i = 1; i < side.length(pair); ++i) counts_[side.id(pair, i)] += side.is_content(pair, i);
    }
    parallel_for(bases_.size(), [&](size_t word) {
      const WordId lower = vocabulary_.find(to_lower(vocabulary_[word], language.code()));
      bases_[word] = {counts_[lower] > counts_[word] ? lower : static_cast<WordId>(word), base_of(word, true),
                      base_of(word, false)};
    });
  }

  std::string of(const mining::Side& side, size_t pair, Span phrase) const {
    const std::string_view text = side.text(pair);
    std::string result;
    size_t at = phrase.begin;
    for (size_t i = 0; i < side.length(pair); ++i) {
      const Token token = side.token(pair, i);
      if (!token.overlaps(phrase) || !side.is_content(pair, i)) continue;
      const Bases& bases = bases_[i == 0 ? bases_[side.id(pair, i)].at_start : side.id(pair, i)];
      result += Span{at, token.begin}.in(text);
      result += vocabulary_[token.size() == phrase.size() ? bases.alone : bases.in_phrase];
      at = token.end;
    }
    return result += Span{at, phrase.end}.in(text);
  }

 private:
  struct Bases {
    WordId at_start;  // what the word stands for as a sentence's first
    WordId alone;
    WordId in_phrase;
  };

  WordId base_of(WordId id, bool alone) const {
    const std::string& word = vocabulary_[id];
    WordId best = id;
    // A much rarer word is more likely a chance likeness.
    size_t most = counts_[id] / 8;
    for (WordForm& base : language_.bases(to_lower(word, language_.code()))) {
      if (is_upper(first_char(word))) base.text = capitalize(base.text, language_.code());
      const WordId other = vocabulary_.find(base.text);
      if (counts_[other] <= most) continue;
      if (!contains(target_forms(base.text, alone, {}, language_), word, &WordForm::text)) continue;
      most = counts_[other];
      best = other;
    }
    return best;
  }

  const Language& language_;
  const Vocabulary& vocabulary_;
  std::vector<size_t> counts_;  // of each word, as a content word
  std::vector<Bases> bases_;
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
