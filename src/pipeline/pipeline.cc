#include "pipeline/pipeline.h"

#include <algorithm>

#include "base/parallel.h"
#include "pipeline/assembler.h"
#include "pipeline/recall.h"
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

}  // namespace

std::vector<Translation> Pipeline::translate(std::span<const Line> lines, const Glossary& glossary,
                                             const TranslateOptions& options) const {
  std::vector<Segment> segments(lines.size());
  std::vector<std::vector<Segment::Sentence>> asked(lines.size());
  std::vector<Recall> recalled(lines.size());
  parallel_for(lines.size(), [&](size_t i) {
    segments[i] = segmenter_.analyse(lines[i], glossary);
    recalled[i] = recall(options.memory.index(), segmenter_, lines[i], segments[i], glossary);
    if (recalled[i].whole) return;
    for (const Segment::Sentence& sentence : segments[i].sentences)
      asked[i].push_back(as_asked(sentence, engine_, options.enforce));
  });
  std::vector<SourceSentence> batch;
  std::vector<size_t> first_in_batch;
  for (size_t i = 0; i < lines.size(); ++i) {
    first_in_batch.push_back(batch.size());
    for (size_t s = 0; s < asked[i].size(); ++s) {
      if (recalled[i].sentences[s].empty() && has_words(asked[i][s].source))
        batch.push_back(asked[i][s].source);
    }
  }
  std::vector<std::vector<TargetSentence>> outputs =
      engine_.translate(batch, {options.beam, options.n_best, options.length_penalty, options.stop});
  std::vector<Translation> translations(lines.size());
  parallel_for(lines.size(), [&](size_t i) {
    if (std::optional<Translation>& whole = recalled[i].whole) {
      translations[i] = std::move(*whole);
      return;
    }
    Assembler assembler(segments[i], *languages_, options);
    for (size_t s = 0, next = first_in_batch[i]; s < asked[i].size(); ++s) {
      if (!recalled[i].sentences[s].empty()) {
        assembler.add(recalled[i].sentences[s]);
        continue;
      }
      const SourceSentence& source = asked[i][s].source;
      std::vector<TargetSentence> choices =
          has_words(source) ? std::move(outputs[next++]) : std::vector{copy_sentence(source)};
      assembler.add(asked[i][s], choices);
    }
    translations[i] = assembler.take(glossary);
    translations[i].memory = recalled[i].use;
  });
  return translations;
}

}  // namespace termwise
