#include "pipeline/segment.h"

#include <algorithm>

#include "text/sentences.h"
#include "text/tokenizer.h"

namespace termwise {
namespace {

bool is_space_escape(std::string_view token) { return token == "\\n" || token == "\\r" || token == "\\t"; }

// A line that lists a source twice, and has it twice, gives each its own target.
void deal_out_targets(std::vector<Match>& matches) {
  HashMap<const Term*, std::vector<Match*>> by_first_term;
  for (Match& match : matches) {
    if (match.terms.size() > 1) by_first_term[match.terms[0]].push_back(&match);
  }
  for (const auto& [first, group] : by_first_term) {
    const auto lists_each = [&](const Match* match) { return match->terms.size() == group.size(); };
    if (!std::ranges::all_of(group, lists_each)) continue;
    for (size_t i = 0; i < group.size(); ++i) {
      group[i]->terms = {group[i]->terms[i]};
      group[i]->constraint.targets = {group[i]->terms[0]->target};
    }
  }
}

// The token at which the sentence that starts at `first` ends. `free` marks the tokens that no constraint
// runs into.
size_t sentence_end(size_t first, std::span<const Token> tokens, const std::vector<bool>& starts,
                    const std::vector<bool>& free) {
  size_t cut = 0;
  bool at_punctuation = false;
  for (size_t i = first + 1; i < tokens.size(); ++i) {
    if (free[i] && starts[i]) return i;
    const size_t length = i - first;
    const bool spaced = tokens[i - 1].end < tokens[i].begin;
    const bool after_punctuation = spaced && tokens[i - 1].kind == TokenKind::kPunctuation;
    if (free[i] && length > Segmenter::kLongestSentence / 2 && (after_punctuation || !at_punctuation)) {
      cut = i;
      at_punctuation = after_punctuation;
    }
    if (length >= Segmenter::kLongestSentence && cut != 0) return cut;
  }
  return tokens.size();
}

}  // namespace

std::string plain_text(std::string_view line) {
  std::string text = to_nfc(trim(line));
  take_accelerator(text);
  return text;
}

std::vector<Match> Segmenter::protect(std::string_view text, std::span<const Token> tokens) const {
  std::vector<Match> matches;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!is_protected(token.kind)) continue;
    Constraint constraint{
        .span = token, .targets = {std::string(token.in(text))}, .kind = token.kind, .exact = true};
    if (token.kind == TokenKind::kNumber) {
      if (const auto whole = i + 1 < tokens.size()
                                 ? numbers_.with_unit(token.in(text), tokens[i + 1].in(text))
                                 : std::nullopt) {
        matches.push_back({{.span = {token.begin, tokens[i + 1].end},
                            .targets = {*whole},
                            .kind = token.kind,
                            .exact = true},
                           {}});
      }
      constraint.targets = numbers_.spellings(token.in(text));
      constraint.variants = numbers_.variants(token.in(text), text.substr(token.end));
    }
    matches.push_back({constraint, {}});
  }
  return matches;
}

Segment Segmenter::analyse(const Line& line, const Glossary& glossary, Mode mode) const {
  Segment segment;
  std::string& text = segment.text = to_nfc(line.text);
  if (line.is_label) segment.accelerator = take_accelerator(text);
  if (mode != Mode::kLearn) segment.tags = lift_tags(text);
  const std::vector<Token> all_tokens = tokenize(text, languages_->source);
  std::span<const Token> tokens = all_tokens;
  while (!tokens.empty() && is_space_escape(tokens.front().in(text))) tokens = tokens.subspan(1);
  while (!tokens.empty() && is_space_escape(tokens.back().in(text))) tokens = tokens.first(tokens.size() - 1);
  segment.prefix =
      tokens.empty() ? (segment.tags.empty() ? line.text : text) : text.substr(0, tokens.front().begin);
  if (!tokens.empty()) segment.suffix = text.substr(tokens.back().end);
  std::vector<bool> starts = find_sentence_starts(text, tokens, languages_->source);

  std::vector<std::vector<Match>> lists;
  if (!line.terms.empty()) {
    segment.own_terms = std::make_shared<const Matcher>(line.terms, languages_, Matcher::Binding::kAlways);
    deal_out_targets(lists.emplace_back(
        segment.own_terms->find_all(text, tokens, starts, languages_->source.morphology())));
    HashSet<std::string> seen;
    for (const Match& match : lists[0]) seen.insert(fold(match.terms[0]->source));
    for (const Term& term : segment.own_terms->terms()) {
      if (!seen.contains(fold(term.source))) segment.absent.push_back(&term);
    }
  }
  if (glossary.matcher() != nullptr)
    lists.push_back(glossary.matcher()->find_all(text, tokens, starts, languages_->source.morphology()));
  lists.push_back(protect(text, tokens));
  Matches matches = resolve(lists, text.size());
  for (const Match& match : matches.overruled) {
    if (!match.terms.empty()) segment.overruled.push_back(match.terms[0]);
  }

  if (line.is_one_sentence) std::fill(starts.begin(), starts.end(), false);
  std::vector<bool> free(tokens.size(), true);
  for (size_t i = 0; const Match& match : matches.found) {
    for (; i < tokens.size() && tokens[i].begin < match.constraint.span.end; ++i)
      free[i] = tokens[i].begin <= match.constraint.span.begin;
  }
  auto match = matches.found.begin();
  for (size_t first = 0, end = 0; first < tokens.size(); first = end) {
    end = mode != Mode::kTranslate ? tokens.size() : sentence_end(first, tokens, starts, free);
    const Span span{tokens[first].begin, tokens[end - 1].end};
    const auto moved = [&](Span inner) { return Span{inner.begin - span.begin, inner.end - span.begin}; };
    Segment::Sentence& sentence = segment.sentences.emplace_back();
    if (first > 0) sentence.before = Span{tokens[first - 1].end, span.begin}.in(text);
    sentence.begin = span.begin;
    sentence.source = {.text = std::string(span.in(text)),
                       .continues = first > 0 && !starts[first],
                       .wants_links = !segment.tags.empty()};
    for (const Token& token : tokens.subspan(first, end - first))
      sentence.source.tokens.push_back({moved(token), token.kind, token.conjugated});
    for (; match != matches.found.end() && match->constraint.span.begin < span.end; ++match) {
      match->constraint.span = moved(match->constraint.span);
      sentence.source.constraints.push_back(std::move(match->constraint));
      sentence.terms.push_back(std::move(match->terms));
    }
  }
  return segment;
}

}  // namespace termwise
