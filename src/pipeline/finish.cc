#include "pipeline/finish.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "glossary/verifier.h"
#include "text/particles.h"
#include "text/target_sentence.h"
#include "text/tokenizer.h"

namespace termwise {
namespace {

bool opens_sentence(TokenKind kind) {
  return kind != TokenKind::kPunctuation && kind != TokenKind::kTag && kind != TokenKind::kEmoji;
}

class Capitals {
 public:
  Capitals(const Segment::Sentence& sentence, TargetSentence& target, const Language& language)
      : sentence_(sentence),
        source_(sentence.source),
        target_(target),
        language_(language),
        cases_(target.text.size(), shouts() ? kUpper : kAsItIs) {}

  void apply() {
    for (size_t c = 0; c < source_.constraints.size(); ++c) mark_constraint(c);
    if (starts_with_capital()) mark_first_letter();
    for (size_t at = cases_.size(); at > 0;) {
      const size_t end = at;
      const bool is_small = is_lower(previous_char(target_.text, at));
      if (!is_small || (cases_[at] != kUpper && cases_[at] != kTitle)) continue;
      const std::string_view letter = Span{at, end}.in(target_.text);
      replace(
          target_, {at, end},
          cases_[at] == kUpper ? to_upper(letter, language_.code()) : capitalize(letter, language_.code()));
    }
  }

 private:
  enum Case : uint8_t { kAsItIs, kKept, kUpper, kTitle };

  // Whether the words outside the constraints are in capitals.
  bool shouts() const {
    std::string words;
    auto constraint = source_.constraints.begin();
    for (const Token& token : source_.tokens) {
      while (constraint != source_.constraints.end() &&
             (constraint->hint || constraint->span.end <= token.begin))
        ++constraint;
      if (constraint == source_.constraints.end() || !constraint->span.overlaps(token))
        words += token.in(source_.text);
    }
    const auto in_capitals = [&](const Constraint& c) {
      return is_protected(c.kind) || !any_char(c.span.in(source_.text), is_lower);
    };
    return is_all_capitals(words) && std::ranges::all_of(source_.constraints, in_capitals);
  }

  bool starts_with_capital() const {
    const auto first = std::ranges::find_if(source_.tokens, opens_sentence, &Token::kind);
    if (source_.continues || first == source_.tokens.end()) return false;
    const std::string_view word = first->in(source_.text);
    return first->kind != TokenKind::kWord || !is_lower(first_char(word)) || has_inner_capital(word);
  }

  void mark(Span span, Case letter_case) {
    std::ranges::fill(std::span(cases_).subspan(span.begin, span.size()), letter_case);
  }

  void mark_constraint(size_t c) {
    Span place = target_.places[c].span;
    const std::vector<const Term*>& terms = sentence_.terms[c];
    const auto is_kept = [&](const Term* term) {
      return term->source == term->target && term->target == place.in(target_.text);
    };
    if (place.size() == 0) return;
    if (terms.empty() || std::ranges::any_of(terms, is_kept)) return mark(place, kKept);
    if (!is_all_capitals(source_.constraints[c].span.in(source_.text)) || is_all_capitals(terms[0]->source))
      return;
    // The rest of a compound follows the term.
    const auto joins = [&](size_t at) {
      return cases_[at] != kKept && is_lower(first_char(std::string_view(target_.text).substr(at)));
    };
    for (size_t at = place.begin; at > 0 && (previous_char(target_.text, at), joins(at));) place.begin = at;
    while (place.end < cases_.size() && joins(place.end)) next_char(target_.text, place.end);
    mark(place, kUpper);
  }

  void mark_first_letter() {
    const std::vector<Token> tokens = tokenize(target_.text, language_);
    const auto first = std::ranges::find_if(tokens, opens_sentence, &Token::kind);
    if (first != tokens.end() && cases_[first->begin] == kAsItIs &&
        !has_inner_capital(first->in(target_.text)))
      cases_[first->begin] = kTitle;
  }

  const Segment::Sentence& sentence_;
  const SourceSentence& source_;
  TargetSentence& target_;
  const Language& language_;
  std::vector<Case> cases_;  // for each byte of the translation
};

void make_particle_agree(TargetSentence& target, Span place, const Language& language) {
  const auto [size, particle] =
      agreeing_particle(place.in(target.text), std::string_view(target.text).substr(place.end), language);
  const Span old{place.end, place.end + size};
  if (!is_placed(target, old)) replace(target, old, particle);
}

// Makes "a" or "an" fit a term that the model did not choose.
void make_article_agree(TargetSentence& target, Span place, const Language& language) {
  const std::string_view before = std::string_view(target.text).substr(0, place.begin);
  const std::string term = to_lower(place.in(target.text));
  // How an acronym or a number is spoken cannot be told from its spelling.
  if (!before.ends_with(' ') || !is_letter(first_char(term)) ||
      has_inner_capital(first_chars(place.in(target.text), 2)))
    return;
  const Span article{before.substr(0, before.size() - 1).rfind(' ') + 1, before.size() - 1};
  if (!language.lists("article", to_lower(article.in(before))) || is_placed(target, article)) return;
  const auto starts_with_any = [&](std::string_view key) {
    return std::ranges::any_of(language.list(key),
                               [&](const std::string& start) { return term.starts_with(start); });
  };
  const std::string& fitting = language.list(
      "article")[starts_with_any("vowel-sounds") && !starts_with_any("consonant-sounds") ? 1 : 0];
  // A capital A inside a sentence is a letter, as in "plan A".
  if (article.begin == 0 || is_lower(first_char(article.in(before))))
    replace(target, article, before[article.begin] + fitting.substr(1));
}

}  // namespace

std::vector<std::optional<size_t>> finish(const Segment::Sentence& sentence, TargetSentence& target,
                                          const Language& language) {
  Capitals(sentence, target, language).apply();
  const std::vector<Constraint>& constraints = sentence.source.constraints;
  for (const Place& place : target.places) {
    if (place.span.size() > 0 && language.has("particles")) make_particle_agree(target, place.span, language);
    if (place.forced && language.has("article")) make_article_agree(target, place.span, language);
  }
  std::vector<std::optional<size_t>> chosen(constraints.size());
  // A span that has run together with a neighbour, as 1 and 2 into 12, is set apart, and all are checked
  // again. A space on one side can move the boundary on the other, so it may take two rounds.
  std::vector<int> set_apart(constraints.size());
  for (bool changed = !constraints.empty(); std::exchange(changed, false);) {
    const Verifier verifier(target.text, language);
    for (size_t c = 0; c < constraints.size() && !changed; ++c) {
      const Span place = target.places[c].span;
      chosen[c] = verifier.target_at(place, constraints[c]);
      if (chosen[c] || constraints[c].hint) continue;
      if (set_apart[c]++ == 2)
        fail("internal error: the translation lacks \"{}\"", constraints[c].targets[0]);
      const bool open_begin = verifier.is_boundary(place.begin);
      if (!verifier.is_boundary(place.end)) replace(target, {place.end, place.end}, " ");
      if (!open_begin) replace(target, {place.begin, place.begin}, " ");
      changed = true;
    }
  }
  return chosen;
}

}  // namespace termwise
