#include "hiero/statistical_engine.h"

#include <algorithm>

#include "base/fail.h"
#include "hiero/eojeols.h"
#include "hiero/weights.h"

namespace termwise::hiero {
namespace {

// Different derivations can come out as the same text.
constexpr size_t kDerivationsPerResult = 20;

// A word that is carried over from the source keeps a case that no model could know: "iPhone", "SQL".
void copy_inner_capitals(const SourceSentence& sentence, const Language& language,
                         std::vector<OutputWord>& words) {
  if (is_all_capitals(sentence.text)) return;
  for (const Token& token : sentence.tokens) {
    const std::string_view written = token.in(sentence.text);
    if (token.kind != TokenKind::kWord || !has_inner_capital(written)) continue;
    const std::string lower = to_lower(written, language.code());
    for (OutputWord& word : words) {
      if (word.cased || word.piece.text != lower) continue;
      word.piece.text = word.model_text = written;
      word.cased = true;
    }
  }
}

}  // namespace

StatisticalEngine::StatisticalEngine(const EngineFiles& files, const LanguagePair& languages)
    : languages_(languages),
      source_words_(languages.source, files.segmenter),
      weights_(read_weights(files.weights)),
      decoders_([this] { return std::make_unique<Decoder>(*models_, weights_); }) {
  parallel_invoke({[&] { models_ = std::make_unique<Models>(files.grammar, files.language_models); },
                   [&] { recaser_ = std::make_unique<Recaser>(files.recaser, languages.target); }});
}

std::vector<std::vector<TargetSentence>> StatisticalEngine::translate(
    const std::vector<SourceSentence>& sentences, const Search& search) const {
  std::vector<std::vector<TargetSentence>> results(sentences.size());
  parallel_for(sentences.size(), [&](size_t i) {
    check_not_stopped(search.stop);
    turns_.take([&] { results[i] = translate(sentences[i], search); });
  });
  return results;
}

std::vector<TargetSentence> StatisticalEngine::translate(const SourceSentence& sentence,
                                                         const Search& search) const {
  const auto wanted = static_cast<size_t>(search.n_best);
  Problem problem(sentence, *models_, languages_, source_words_);
  const Beam beam = Beam::of(search.beam > 0 ? search.beam : Beam::kDefaultPops);
  const Hypergraph graph = decoders_.borrow()->decode(problem.input(), beam, wanted > 1 ? SIZE_MAX : 0);
  KBest k_best(graph, weights_);
  std::vector<TargetSentence> results;
  StringSet seen;
  for (size_t rank = 0; results.size() < wanted && rank < wanted * kDerivationsPerResult; ++rank) {
    const std::optional<Derivation> derivation = k_best.get(rank);
    if (!derivation) break;
    TargetSentence result = write(sentence, problem, *derivation);
    if (seen.insert(to_lower(result.text)).second) results.push_back(std::move(result));
  }
  return results;
}

TargetSentence StatisticalEngine::write(const SourceSentence& sentence, const Problem& problem,
                                        const Derivation& derivation) const {
  std::vector<OutputWord> words = problem.words(derivation);
  copy_inner_capitals(sentence, languages_.target, words);
  if (languages_.target.has("particles")) form_eojeols(languages_.target, words);
  std::vector<Recaser::Word> casings;
  for (const OutputWord& word : words) {
    Piece seen = word.piece;
    seen.text = word.model_text;
    casings.push_back({seen.spelled(), word.cased});
  }
  // An acronym in the translation needs one in the source, if the source's script can show it.
  const auto may_be_acronym = [&](const Token& token) {
    return token.kind == TokenKind::kWord &&
           (is_all_capitals(token.in(sentence.text)) || !any_char(token.in(sentence.text), has_case));
  };
  recaser_->recase(casings, std::ranges::any_of(sentence.tokens, may_be_acronym));

  TargetSentence result{.places = std::vector<Place>(sentence.constraints.size()), .score = derivation.score};
  for (size_t i = 0; i < words.size(); ++i) {
    const OutputWord& word = words[i];
    if (i > 0 && space_between(words[i - 1].piece, word.piece)) result.text += ' ';
    if (word.constraint != OutputWord::kNoConstraint) {
      Place& place = result.places[word.constraint];
      if (place.span.size() == 0) place = {{result.text.size() + word.place.begin, 0}, word.forced};
      place.span.end = result.text.size() + word.place.end;
    }
    const size_t begin = result.text.size();
    result.text += word.cased ? word.piece.text : Piece::parse(casings[i].text).text;
    for (const Span source : word.sources) result.links.push_back({source, {begin, result.text.size()}});
  }
  for (size_t f = 0; f < kLanguageModel + models_->language_models().size(); ++f) {
    result.features.emplace_back(kFeatureNames[f], derivation.features[f]);
  }
  return result;
}

}  // namespace termwise::hiero
