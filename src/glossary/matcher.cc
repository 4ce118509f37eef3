#include "glossary/matcher.h"

#include <endian.h>

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "glossary/dictionary.h"
#include "text/hangul.h"
#include "text/particles.h"

namespace termwise {
namespace {

constexpr size_t kTermsInBlock = 4096;

// In one line and with single spaces, however the cell was typed.
void tidy(std::string& text) {
  thread_local std::string result;
  result.clear();
  for_each_piece(trim(text), is_ascii_space,
                 [&](std::string_view word) { result.append(result.empty() ? "" : " ").append(word); });
  text = result;
  if (!is_ascii(text)) text = to_nfc(text);
}

// A space counts, except beside a script that has none, or in which it is a matter of taste.
bool space_counts(char32_t before, char32_t after) {
  return !is_unspaced(before) && !is_unspaced(after) && !hangul::is_syllable(before) &&
         !hangul::is_syllable(after);
}

std::string key_of(std::string_view source) {
  std::string folded = fold(source);
  if (is_ascii(source)) return folded;
  std::string key;
  for_each_piece(folded, is_ascii_space, [&](std::string_view word) {
    if (!key.empty() && space_counts(last_char(key), first_char(word))) key += ' ';
    key += word;
  });
  return key;
}

// Whether nearly all entries start with a capital, and some of those are not names.
bool capitals_mean_nothing(const std::vector<Term>& terms, const Language& language) {
  const auto capitalised = [](const Term& term) { return is_upper(first_char(term.source)); };
  const Dictionary* dictionary = Dictionary::of(language);
  if (dictionary == nullptr ||
      10 * static_cast<size_t>(std::ranges::count_if(terms, capitalised)) < 9 * terms.size())
    return false;
  size_t names = 0;
  size_t common_words = 0;
  for (size_t i = 0; i < terms.size(); i += terms.size() / 200 + 1) {
    const std::string& source = terms[i].source;
    const std::string word = source.substr(0, source.find(' '));
    const bool is_name =
        contains(dictionary->stems(word), word) || (is_all_capitals(word) && word.size() <= 4);
    names += is_name ? 1 : 0;
    common_words += !is_name && dictionary->has(fold(word)) ? 1 : 0;
  }
  return common_words > 0 && 2 * common_words >= names;
}

}  // namespace

Matcher::Matcher(std::vector<Term> terms, std::shared_ptr<const LanguagePair> languages, Binding binding)
    : terms_(std::move(terms)), languages_(std::move(languages)), binding_(binding) {
  keys_.resize(terms_.size());
  parallel_blocks(terms_.size(), kTermsInBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      Term& term = terms_[i];
      for (std::string* side : {&term.source, &term.target}) {
        if (find_invalid_utf8(*side) != std::string::npos) fail("term {} is not UTF-8", i + 1);
        tidy(*side);
        if (side->empty()) fail("term {} has an empty side", i + 1);
      }
      keys_[i] = {key_of(term.source), static_cast<uint32_t>(i)};
    }
  });
  sort_keys();
  typed_with_capitals_ = binding == Binding::kByContext && capitals_mean_nothing(terms_, languages_->source);
}

// The start of a key, as numbers, settles nearly every comparison without a visit to its text.
void Matcher::sort_keys() {
  struct Rank {
    std::pair<uint64_t, uint64_t> start;
    uint32_t key;
  };
  std::vector<Rank> ranks(keys_.size());
  for (const Key& key : keys_) {
    std::array<uint64_t, 2> words{};
    key.text.copy(reinterpret_cast<char*>(words.data()), sizeof(words));
    ranks[key.term] = {{be64toh(words[0]), be64toh(words[1])}, key.term};
  }
  std::ranges::sort(ranks, [&](const Rank& a, const Rank& b) {
    return a.start != b.start ? a.start < b.start
                              : std::tie(keys_[a.key].text, a.key) < std::tie(keys_[b.key].text, b.key);
  });
  std::vector<Key> sorted;
  sorted.reserve(keys_.size());
  for (const Rank& rank : ranks) sorted.push_back(std::move(keys_[rank.key]));
  keys_ = std::move(sorted);
}

// Walks the sorted keys as a trie, a token at a time, trying each token's base forms too.
class Matcher::Search {
 public:
  Search(const Matcher& matcher, std::string_view text, std::span<const Token> tokens,
         const Morphology* morphology)
      : matcher_(matcher),
        language_(matcher.languages_->source),
        text_(text),
        tokens_(tokens),
        morphology_(morphology) {}

  void from(size_t first, bool starts_sentence, std::vector<Match>& matches) {
    if (tokens_[first].kind == TokenKind::kParticle) return;
    sighting_ = {text_, tokens_, morphology_, first, first, starts_sentence};
    candidates_.clear();
    walk(matcher_.keys_, 0, first, 0);
    // At each length: terms before hints, then the term's own form, then its own case, then by status.
    std::ranges::stable_sort(candidates_, std::greater(), [](const Candidate& c) {
      return std::tuple(c.text_end, c.rank(), c.term->status);
    });
    const Candidate* best = nullptr;
    for (const Candidate& candidate : candidates_) {
      if (best == nullptr || candidate.text_end != best->text_end) {
        best = &candidate;
        matches.push_back(start_match(candidate));
      }
      Match& match = matches.back();
      const bool repeated = contains(match.constraint.targets, candidate.term->target);
      if (candidate.rank() != best->rank() || (repeated && matcher_.binding_ == Binding::kByContext))
        continue;
      match.terms.push_back(candidate.term);
      if (candidate.term->status != best->term->status) continue;
      match.constraint.targets.push_back(candidate.term->target);
      match.constraint.exact |= candidate.term->exact || candidate.term->target == candidate.term->source;
    }
  }

 private:
  struct Candidate {
    const Term* term;
    size_t end;
    size_t text_end;
    Reading reading;
    unsigned inflections;
    bool own_case;

    std::tuple<Reading, bool, bool> rank() const { return {reading, inflections == 0, own_case}; }
  };

  Match start_match(const Candidate& candidate) {
    sighting_.inflections = candidate.inflections;
    Constraint constraint{.span = {tokens_[sighting_.first].begin, candidate.text_end},
                          .word_class = word_class_of(*candidate.term),
                          .hint = candidate.reading == Reading::kHint};
    for (const WordClass word_class :
         {WordClass::kAdjective, WordClass::kVerb, WordClass::kNoun, constraint.word_class}) {
      if (sighting_.inflected_as(word_class)) constraint.inflection = word_class;
    }
    if (candidate.end < tokens_.size() && tokens_[candidate.end].kind == TokenKind::kParticle &&
        language_.lists("plural", tokens_[candidate.end].in(text_)))
      constraint.inflection = WordClass::kNoun;
    return {constraint, {}};
  }

  static std::span<const Key> narrow(std::span<const Key> keys, size_t depth, std::string_view next) {
    return std::ranges::equal_range(keys, next, {}, [&](const Key& key) {
      return std::string_view(key.text).substr(depth, next.size());
    });
  }

  void walk(std::span<const Key> keys, size_t depth, size_t index, unsigned inflections) {
    for (; !keys.empty() && keys[0].text.size() == depth; keys = keys.subspan(1)) {
      note(matcher_.terms_[keys[0].term], index, inflections);
    }
    if (keys.empty() || index == tokens_.size()) return;
    const std::string word = fold(tokens_[index].in(text_));
    if (depth > 0 && tokens_[index - 1].end < tokens_[index].begin &&
        space_counts(last_char(tokens_[index - 1].in(text_)), first_char(word)))
      keys = narrow(keys, depth++, " ");
    if (const auto same = narrow(keys, depth, word); !same.empty())
      walk(same, depth + word.size(), index + 1, inflections);
    for (const std::string& form : sighting_.dictionary_forms(index)) {
      if (form != word)
        walk(narrow(keys, depth, form), depth + form.size(), index + 1,
             inflections | 1U << static_cast<unsigned>(WordClass::kVerb));
    }
    if (tokens_[index].conjugated) try_as_noun(keys, depth, index);
    if (tokens_[index].kind != TokenKind::kWord && tokens_[index].kind != TokenKind::kIdentifier) return;
    std::map<std::string, unsigned> bases;
    for (const WordForm& base : language_.bases(word)) {
      const auto rest = narrow(keys, depth, base.text);
      // Only a whole word of a term inflects.
      if (rest.empty() ||
          is_word_char(first_char(std::string_view(rest[0].text).substr(depth + base.text.size()))))
        continue;
      if (is_base_of(base, word, language_)) bases[base.text] |= 1U << static_cast<unsigned>(base.word_class);
    }
    for (const auto& [base, classes] : bases) {
      walk(narrow(keys, depth, base), depth + base.size(), index + 1, inflections | classes);
    }
  }

  // A noun that the lexicon lacks can pass for a verb together with its particle, as 프라하는 does. A term
  // that is too long to be there by chance overrules that.
  void try_as_noun(std::span<const Key> keys, size_t depth, size_t index) {
    const std::string_view word = tokens_[index].in(text_);
    const size_t particle = trailing_particle(word, language_);
    const std::string_view stem = word.substr(0, word.size() - particle);
    if (particle == 0 || (depth == 0 && count_chars(stem) < 3)) return;
    for (const Key& key : narrow(keys, depth, stem)) {
      if (key.text.size() > depth + stem.size()) break;
      note(matcher_.terms_[key.term], index + 1, 0, particle);
    }
  }

  // Korean words may be written together or apart, but a lone syllable is a word of its own unless the term
  // says so.
  bool joins_by_chance(const Term& term, size_t end) const {
    const auto is_syllable = [&](size_t i) {
      return tokens_[i].size() == hangul::kSyllableBytes && tokens_[i].kind == TokenKind::kWord &&
             hangul::is_syllable(first_char(tokens_[i].in(text_)));
    };
    for (size_t i = sighting_.first + 1; i < end && !contains(term.source, ' '); ++i) {
      if (tokens_[i - 1].end < tokens_[i].begin && (is_syllable(i - 1) || is_syllable(i))) return true;
    }
    return false;
  }

  void note(const Term& term, size_t end, unsigned inflections, size_t particle = 0) {
    if (joins_by_chance(term, end)) return;
    sighting_.end = end;
    sighting_.inflections = inflections;
    const bool always = matcher_.binding_ == Binding::kAlways;
    const Reading reading =
        always ? Reading::kTerm : judge(term, sighting_, *matcher_.languages_, matcher_.typed_with_capitals_);
    const bool own_case = is_upper(first_char(term.source)) == is_upper(first_char(sighting_.written()));
    if (reading != Reading::kAnotherWord)
      candidates_.push_back({&term, end, tokens_[end - 1].end - particle, reading, inflections, own_case});
  }

  const Matcher& matcher_;
  const Language& language_;
  std::string_view text_;
  std::span<const Token> tokens_;
  const Morphology* morphology_;
  Sighting sighting_;
  std::vector<Candidate> candidates_;
};

std::vector<Match> Matcher::find_all(std::string_view text, std::span<const Token> tokens,
                                     const std::vector<bool>& sentence_starts,
                                     const Morphology* morphology) const {
  std::vector<Match> matches;
  Search search(*this, text, tokens, morphology);
  bool at_start = false;  // an opening quote or a tag does not use up the start of a sentence
  for (size_t i = 0; i < tokens.size(); ++i) {
    at_start = at_start || sentence_starts[i];
    search.from(i, at_start, matches);
    at_start = at_start && (tokens[i].kind == TokenKind::kPunctuation || tokens[i].kind == TokenKind::kTag);
  }
  return matches;
}

Matches resolve(const std::vector<std::vector<Match>>& lists, size_t text_size) {
  Matches result;
  std::vector<char> taken(text_size);
  for (const bool hints : {false, true}) {
    for (const std::vector<Match>& list : lists) {
      for (const Match& match : list) {
        if (match.constraint.hint != hints) continue;
        const std::span bytes =
            std::span(taken).subspan(match.constraint.span.begin, match.constraint.span.size());
        if (!contains(bytes, 1)) {
          std::ranges::fill(bytes, 1);
          result.found.push_back(match);
        } else if (!hints) {
          result.overruled.push_back(match);
        }
      }
    }
  }
  std::ranges::sort(result.found, {}, [](const Match& match) { return match.constraint.span.begin; });
  return result;
}

}  // namespace termwise
