#include "pipeline/review.h"

#include <algorithm>

#include "glossary/verifier.h"
#include "text/sentences.h"
#include "text/tokenizer.h"

namespace termwise {

Usage find_usage(const Segment::Sentence& sentence, std::string_view text, const Language& language) {
  const std::vector<Constraint>& all = sentence.source.constraints;
  Usage usage{std::vector<Place>(all.size()), std::vector<std::optional<size_t>>(all.size())};
  for (const bool hints : {false, true}) {
    std::vector<size_t> indexes;
    std::vector<Constraint> wanted;
    for (size_t c = 0; c < all.size(); ++c) {
      if (sentence.terms[c].empty() || all[c].hint != hints) continue;
      indexes.push_back(c);
      std::vector<std::string>& targets = wanted.emplace_back(all[c]).targets;
      for (const Term* admitted : std::span(sentence.terms[c]).subspan(targets.size()))
        targets.push_back(admitted->target);
    }
    if (wanted.empty()) continue;
    const std::vector<Span> places =
        locate_beside_places({std::string(text), usage.places}, wanted, language);
    const Verifier verifier(text, language);
    for (size_t i = 0; i < indexes.size(); ++i) {
      usage.places[indexes[i]].span = places[i];
      usage.terms[indexes[i]] = verifier.target_at(places[i], wanted[i]);
    }
  }
  return usage;
}

void add_uses(const Segment::Sentence& sentence, std::string_view text, size_t begin, const Usage& usage,
              Translation& translation) {
  for (size_t c = 0; c < sentence.terms.size(); ++c) {
    const Constraint& constraint = sentence.source.constraints[c];
    if (sentence.terms[c].empty()) {
      const std::string_view kept = constraint.span.in(sentence.source.text);
      if (!Code::parse(kept)) translation.protected_spans.emplace_back(kept);
      continue;
    }
    const Term& term = *sentence.terms[c][usage.terms[c].value_or(0)];
    const auto [place, forced] = usage.places[c];
    const TermUse::How how = !usage.terms[c] ? TermUse::How::kMissed
                             : forced        ? TermUse::How::kForced
                                             : TermUse::How::kModel;
    (constraint.hint ? translation.hints : translation.terms)
        .push_back({term.source,
                    term.target,
                    std::string(place.in(text)),
                    how,
                    {sentence.begin + constraint.span.begin, sentence.begin + constraint.span.end},
                    {begin + place.begin, begin + place.end}});
  }
}

Translation start_report(const Segment& segment) {
  Translation translation{.plain_source = segment.text};
  for (const Term* term : segment.overruled) translation.overruled.push_back({term->source, term->target});
  for (const Term* term : segment.absent) translation.absent.push_back({term->source, term->target});
  return translation;
}

void add_forbidden(const Glossary& glossary, const Language& language, Translation& translation) {
  if (glossary.forbidden() == nullptr) return;
  const std::string& text = translation.plain_output;
  const std::vector<Token> tokens = tokenize(text, language);
  const std::vector<Match> matches = glossary.forbidden()->find_all(
      text, tokens, find_sentence_starts(text, tokens, language), language.morphology());
  for (const Match& match : resolve({matches}, text.size()).found) {
    const Span place = match.constraint.span;
    const auto holds_it = [&](const TermUse& use) {
      return use.output_range.begin <= place.begin && place.end <= use.output_range.end;
    };
    if (std::ranges::any_of(translation.terms, holds_it)) continue;
    translation.forbidden.push_back({match.terms[0]->target,
                                     match.terms[0]->source,
                                     std::string(place.in(text)),
                                     TermUse::How::kModel,
                                     {},
                                     {place.begin, place.end}});
  }
}

Translation review(const Segmenter& segmenter, const Line& line, std::string_view text,
                   const Glossary& glossary) {
  const Segment segment = segmenter.analyse(line, glossary, Segmenter::Mode::kReview);
  const Language& language = segmenter.languages().target;
  Translation translation = start_report(segment);
  translation.candidates.push_back({std::string(text)});
  std::string& plain = translation.plain_output = to_nfc(text);
  if (line.is_label) take_accelerator(plain);
  lift_tags(plain);
  for (const Segment::Sentence& sentence : segment.sentences)
    add_uses(sentence, plain, 0, find_usage(sentence, plain, language), translation);
  add_forbidden(glossary, language, translation);
  return translation;
}

bool keeps_promise(const Translation& translation) {
  const auto placeholders = [](std::string_view text) {
    return std::ranges::count(find_protected_spans(text), TokenKind::kPlaceholder, &Token::kind);
  };
  return translation.forbidden.empty() &&
         !std::ranges::contains(translation.terms, TermUse::How::kMissed, &TermUse::how) &&
         placeholders(translation.plain_output) >= placeholders(translation.plain_source);
}

}  // namespace termwise
