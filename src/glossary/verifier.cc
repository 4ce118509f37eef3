#include "glossary/verifier.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "text/target_forms.h"
#include "text/tokenizer.h"

namespace termwise {
namespace {

constexpr char32_t kInsideCharacter = 0x110000;

// The ways to write one target: its words and the stretches between them, each with its allowed forms.
class Spellings {
 public:
  Spellings(const std::string& target, const Constraint& constraint, const Language& language)
      : literal_(constraint.kind != TokenKind::kWord) {
    if (literal_) {
      parts_.push_back({target});
      return;
    }
    const std::vector<Token> tokens = tokenize(target, language);
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (i > 0 && tokens[i - 1].end < tokens[i].begin) parts_.push_back({" "});
      std::vector<std::string>& forms = parts_.emplace_back(1, std::string(tokens[i].in(target)));
      for (const WordForm& form : target_forms(forms[0], tokens.size() == 1, constraint, language))
        forms.push_back(form.text);
      // Folding one character at a time does not make ß and SS equal.
      for (size_t f = forms.size(); f-- > 0;) {
        if (!is_ascii(forms[f])) forms.push_back(to_upper(forms[f], language.code()));
      }
    }
  }

  // Folded.
  std::u32string first_characters() const {
    std::u32string firsts;
    for (const std::string& form : parts_.empty() ? std::span<const std::string>() : parts_[0]) {
      if (const char32_t first = fold(first_char(form)); !firsts.contains(first)) firsts += first;
    }
    return firsts;
  }

  // Adds the end of each spelling that starts at `at`.
  void find_ends(std::string_view text, size_t at, std::vector<size_t>& ends, size_t part = 0) const {
    if (part == parts_.size()) return ends.push_back(at);
    std::vector<size_t> tried;
    for (const std::string& form : parts_[part]) {
      if (const size_t end = read(text, at, form); end != at && !contains(tried, end)) {
        tried.push_back(end);
        find_ends(text, end, ends, part + 1);
      }
    }
  }

 private:
  // The end of `form` in the text, or `begin` if it is not there.
  size_t read(std::string_view text, size_t begin, std::string_view form) const {
    if (literal_) return text.substr(begin).starts_with(form) ? begin + form.size() : begin;
    size_t at = begin;
    for (size_t i = 0; i < form.size();) {
      if (at == text.size() || fold(next_char(text, at)) != fold(next_char(form, i))) return begin;
    }
    return at;
  }

  bool literal_;
  std::vector<std::vector<std::string>> parts_;
};

// Gives each constraint one of its places. Where two want the same, one may move to another, as in bipartite
// matching.
struct Seating {
  std::vector<std::vector<Span>> choices;
  std::vector<Span> places;

  explicit Seating(size_t constraints) : choices(constraints), places(constraints) {}

  bool seat(size_t constraint, std::vector<bool>& asked) {
    asked[constraint] = true;
    const Span old = std::exchange(places[constraint], {});
    for (const ptrdiff_t rivals : {0, 1}) {
      for (const Span choice : choices[constraint]) {
        const auto overlaps = [&](const Span& place) { return place.overlaps(choice); };
        if (std::ranges::count_if(places, overlaps) != rivals) continue;
        const size_t rival = std::ranges::find_if(places, overlaps) - places.begin();
        places[constraint] = choice;
        if (rivals == 0 || (!asked[rival] && seat(rival, asked))) return true;
        places[constraint] = {};
      }
    }
    places[constraint] = old;
    return false;
  }
};

}  // namespace

Verifier::Verifier(std::string_view translation, const Language& language)
    : text_(translation),
      language_(language),
      token_edges_(translation.size() + 1),
      folded_(translation.size(), kInsideCharacter) {
  for (size_t at = 0; at < text_.size();) {
    char32_t& folded = folded_[at];
    folded = fold(next_char(text_, at));
  }
  for (const Token& token : tokenize(text_, language))
    token_edges_[token.begin] = token_edges_[token.end] = true;
}

bool Verifier::is_boundary(size_t offset) const {
  const auto divides = [](char32_t c) { return is_space(c) || is_unspaced(c); };
  return token_edges_[offset] || divides(last_char(text_.substr(0, offset))) ||
         divides(first_char(text_.substr(offset)));
}

bool Verifier::stands_free(Span place, const Constraint& constraint) const {
  const bool may_join = !constraint.exact && language_.has("compounds") &&
                        count_chars(place.in(text_)) >= kShortestCompoundPart;
  const auto is_edge = [&](size_t offset, bool forward) {
    if (is_boundary(offset)) return true;
    for (size_t letters = 0; may_join && letters < kShortestCompoundPart; ++letters) {
      if (offset == (forward ? text_.size() : 0)) return false;
      if (!is_letter(forward ? next_char(text_, offset) : previous_char(text_, offset))) return false;
    }
    return may_join;
  };
  // A Korean term takes endings that are not all in the table of particles.
  const bool takes_ending = language_.has("particles") && constraint.kind == TokenKind::kWord;
  return is_edge(place.begin, false) && (takes_ending || is_edge(place.end, true));
}

std::optional<size_t> Verifier::target_at(Span place, const Constraint& constraint) const {
  if (place.size() == 0 || !stands_free(place, constraint)) return std::nullopt;
  // One target may be a form of another, and then the one that is written wins.
  const auto same = std::ranges::find(constraint.targets, place.in(text_));
  if (same != constraint.targets.end()) return same - constraint.targets.begin();
  if (contains(constraint.variants, place.in(text_))) return 0;
  for (size_t i = 0; i < constraint.targets.size(); ++i) {
    std::vector<size_t> ends;
    Spellings(constraint.targets[i], constraint, language_).find_ends(text_, place.begin, ends);
    if (contains(ends, place.end)) return i;
  }
  return std::nullopt;
}

std::vector<Span> Verifier::locate(std::span<const Constraint> constraints) const {
  struct Candidate {
    Span place;
    size_t constraint;
    bool whole;
  };
  std::vector<Candidate> candidates;
  for (size_t c = 0; c < constraints.size(); ++c) {
    for (const std::string& target : constraints[c].accepted()) {
      const Spellings spellings(target, constraints[c], language_);
      const std::u32string firsts = spellings.first_characters();
      for (size_t begin = 0; (begin = folded_.find_first_of(firsts, begin)) != std::u32string::npos;
           ++begin) {
        std::vector<size_t> ends;
        spellings.find_ends(text_, begin, ends);
        for (const size_t end : ends) {
          if (!stands_free({begin, end}, constraints[c])) continue;
          candidates.push_back({{begin, end}, c, is_boundary(begin) && is_boundary(end)});
        }
      }
    }
  }
  // Whole words and long matches choose first, so that "Mieter" is not looked for inside "Vermieter".
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const Candidate& c) { return std::pair(c.whole, c.place.size()); });
  Seating seating(constraints.size());
  std::vector<size_t> order;
  for (const Candidate& candidate : candidates) {
    if (seating.choices[candidate.constraint].empty()) order.push_back(candidate.constraint);
    seating.choices[candidate.constraint].push_back(candidate.place);
  }
  for (const size_t constraint : order) {
    std::vector<bool> asked(constraints.size());
    seating.seat(constraint, asked);
  }
  return seating.places;
}

std::vector<Span> locate_beside_places(const TargetSentence& target, std::span<const Constraint> constraints,
                                       const Language& language) {
  if (constraints.empty()) return {};
  std::string text = target.text;
  for (const Place& place : target.places)
    std::fill_n(text.begin() + place.span.begin, place.span.size(), '"');
  std::vector<Span> places = Verifier(text, language).locate(constraints);
  for (size_t c = 0; c < places.size(); ++c) {
    for (size_t later = c + 1; later < places.size(); ++later) {
      if (places[later].size() == 0 || places[later].begin >= places[c].begin) continue;
      if (constraints[c].exact == constraints[later].exact &&
          constraints[c].word_class == constraints[later].word_class &&
          constraints[c].accepted() == constraints[later].accepted())
        std::swap(places[c], places[later]);
    }
  }
  return places;
}

}  // namespace termwise
