#include "pipeline/pipeline.h"

#include <algorithm>

#include "base/parallel.h"
#include "glossary/verifier.h"
#include "pipeline/finish.h"
#include "text/target_sentence.h"

namespace termwise {
namespace {

bool has_words(const SourceSentence& sentence) {
  return std::ranges::any_of(sentence.tokens,
                             [](const Token& token) { return token.kind <= TokenKind::kParticle; });
}

// The sentence with only its protected spans as constraints.
Segment::Sentence without_terms(const Segment::Sentence& sentence) {
  Segment::Sentence result = sentence;
  std::vector<Constraint>& constraints = result.source.constraints;
  std::erase_if(constraints, [](const Constraint& constraint) { return !is_protected(constraint.kind); });
  // A number or a name that lay inside a term needs its own protection again.
  for (const Token& token : sentence.source.tokens) {
    const auto next =
        std::ranges::find_if(constraints, [&](const Constraint& c) { return c.span.end > token.begin; });
    if (is_protected(token.kind) && (next == constraints.end() || !next->span.overlaps(token))) {
      constraints.insert(next, {.span = token,
                                .targets = {std::string(token.in(sentence.source.text))},
                                .kind = token.kind,
                                .exact = true});
    }
  }
  result.terms.assign(constraints.size(), {});
  return result;
}

// What the engine is given. Terms that are not enforced are still shown to a model that reads them.
Segment::Sentence as_asked(const Segment::Sentence& sentence, const Engine& engine, bool enforce) {
  if (!enforce && !engine.reads_terms()) return without_terms(sentence);
  Segment::Sentence result = sentence;
  for (Constraint& constraint : result.source.constraints) {
    if (!enforce && !constraint.hint && !is_protected(constraint.kind))
      constraint.hint = constraint.offered = true;
  }
  return result;
}

// Builds a line's translation from those of its sentences.
class Assembler {
 public:
  Assembler(const Segment& segment, const LanguagePair& languages, const TranslateOptions& options)
      : segment_(segment), languages_(languages), options_(options) {
    result_.candidates.push_back({segment.prefix});
    for (const Term* term : segment.overruled) result_.overruled.push_back({term->source, term->target});
    for (const Term* term : segment.absent) result_.absent.push_back({term->source, term->target});
  }

  void add(const Segment::Sentence& sentence, const Segment::Sentence& asked,
           std::vector<TargetSentence>& choices) {
    for (TargetSentence& choice : choices) {
      const auto targets = finish(asked, choice, languages_.target);
      if (&choice == choices.data()) report(sentence, choice, targets);
    }
    std::vector<Candidate>& drafts = result_.candidates;
    // The best pairs of a draft and a choice. The i-th draft and j-th choice have i * j pairs before them.
    std::vector<std::pair<size_t, size_t>> pairs;
    for (size_t i = 0; i < drafts.size(); ++i) {
      for (size_t j = 0; j < choices.size() && (i + 1) * (j + 1) <= static_cast<size_t>(options_.n_best); ++j)
        pairs.emplace_back(i, j);
    }
    std::ranges::stable_sort(pairs, std::greater(), [&](auto pair) {
      return drafts[pair.first].score + choices[pair.second].score;
    });
    pairs.resize(std::min<size_t>(pairs.size(), options_.n_best));
    std::vector<Candidate> longer;
    for (const auto& [i, j] : pairs)
      append(longer.emplace_back(pairs.size() == 1 ? std::move(drafts[i]) : drafts[i]), sentence, choices[j]);
    drafts = std::move(longer);
  }

  Translation take() {
    for (Candidate& draft : result_.candidates) {
      if (segment_.accelerator) put_accelerator(draft.text, *segment_.accelerator);
      draft.text += segment_.suffix;
    }
    return std::move(result_);
  }

 private:
  // Scripts differ in whether a space follows a sentence.
  std::string_view separator(const Segment::Sentence& sentence, std::string_view before) const {
    if (&sentence == segment_.sentences.data()) return "";
    if (sentence.before.empty() && !languages_.source.uses_spaces())
      return languages_.target.uses_spaces() ? " " : "";
    return sentence.before == " " && is_unspaced(last_char(before)) ? "" : std::string_view(sentence.before);
  }

  void append(Candidate& draft, const Segment::Sentence& sentence, const TargetSentence& choice) const {
    draft.text += separator(sentence, draft.text);
    draft.text += choice.text;
    draft.score += choice.score;
    add_features(draft.features, choice.features);
  }

  void report(const Segment::Sentence& sentence, const TargetSentence& choice,
              std::vector<std::optional<size_t>> targets) {
    const std::vector<Constraint>& constraints = sentence.source.constraints;
    std::vector<Place> places = choice.places;
    if (!options_.enforce) {
      const Verifier verifier(choice.text, languages_.target);
      places.clear();
      targets.clear();
      for (const Span place : verifier.locate(constraints)) {
        targets.push_back(verifier.target_at(place, constraints[places.size()]));
        places.push_back({place, false});
      }
    }
    for (size_t c = 0; c < constraints.size(); ++c) {
      if (sentence.terms[c].empty()) {
        result_.protected_spans.emplace_back(constraints[c].span.in(sentence.source.text));
        continue;
      }
      const Term& term = *sentence.terms[c][targets[c].value_or(0)];
      const TermUse::How how = !targets[c]        ? TermUse::How::kMissed
                               : places[c].forced ? TermUse::How::kForced
                                                  : TermUse::How::kModel;
      (constraints[c].hint ? result_.hints : result_.terms)
          .push_back({term.source, term.target, std::string(places[c].span.in(choice.text)), how});
    }
  }

  const Segment& segment_;
  const LanguagePair& languages_;
  const TranslateOptions& options_;
  Translation result_;
};

}  // namespace

std::vector<Translation> Pipeline::translate(std::span<const Line> lines, const Glossary& glossary,
                                             const TranslateOptions& options) const {
  std::vector<Segment> segments(lines.size());
  std::vector<std::vector<Segment::Sentence>> asked(lines.size());
  parallel_for(lines.size(), [&](size_t i) {
    segments[i] = segmenter_.analyse(lines[i], glossary);
    for (const Segment::Sentence& sentence : segments[i].sentences)
      asked[i].push_back(as_asked(sentence, engine_, options.enforce));
  });
  std::vector<SourceSentence> batch;
  std::vector<size_t> first_in_batch;
  for (const std::vector<Segment::Sentence>& sentences : asked) {
    first_in_batch.push_back(batch.size());
    for (const Segment::Sentence& sentence : sentences) {
      if (has_words(sentence.source)) batch.push_back(sentence.source);
    }
  }
  std::vector<std::vector<TargetSentence>> outputs =
      engine_.translate(batch, {options.beam, options.n_best, options.length_penalty});
  std::vector<Translation> translations(lines.size());
  parallel_for(lines.size(), [&](size_t i) {
    Assembler assembler(segments[i], *languages_, options);
    for (size_t s = 0, next = first_in_batch[i]; s < asked[i].size(); ++s) {
      const SourceSentence& source = asked[i][s].source;
      std::vector<TargetSentence> choices =
          has_words(source) ? std::move(outputs[next++]) : std::vector{copy_sentence(source)};
      assembler.add(segments[i].sentences[s], asked[i][s], choices);
    }
    translations[i] = assembler.take();
  });
  return translations;
}

}  // namespace termwise
