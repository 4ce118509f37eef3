#include "glossary/reading.h"

#include "base/strings.h"
#include "glossary/dictionary.h"

namespace termwise {
namespace {

// A longer word in capitals is more likely a common word, typed so.
constexpr size_t kLongestAcronym = 4;

class Judge {
 public:
  Judge(const Term& term, const Sighting& sighting, const LanguagePair& languages)
      : term_(term),
        seen_(sighting),
        language_(languages.source),
        target_language_(languages.target),
        dictionary_(Dictionary::of(language_)),
        lower_(fold(term.source)),
        one_word_(sighting.end == sighting.first + 1) {}

  Reading by_case(bool typed_with_capitals) const {
    if (term_.case_sensitive)
      return *term_.case_sensitive && !same_case() ? Reading::kAnotherWord : Reading::kTerm;
    if (!one_word_) return Reading::kTerm;
    const std::string_view written = seen_.written();
    if (is_all_capitals(term_.source)) {
      if (count_chars(term_.source) > kLongestAcronym || !is_common_word()) return Reading::kTerm;
      if (!same_case())
        return typed_with_capitals && !is_function_word() ? Reading::kTerm : Reading::kAnotherWord;
      return is_function_word() && is_all_capitals(seen_.text) && seen_.tokens.size() > 1 ? Reading::kHint
                                                                                          : Reading::kTerm;
    }
    const bool written_with_capital = is_upper(first_char(written));
    const bool capital_is_explained = seen_.starts_sentence || is_all_capitals(seen_.text);
    const bool listed = language_.lists("names", lower_);
    if (!is_upper(first_char(term_.source))) {
      const bool is_name = written_with_capital && listed && !capital_is_explained;
      const bool is_acronym = is_all_capitals(written) && is_function_word() && !is_all_capitals(seen_.text);
      return is_name || is_acronym ? Reading::kHint : Reading::kTerm;
    }
    if (written_with_capital) {
      const bool doubtful =
          capital_is_explained && seen_.tokens.size() > 1 && (listed || (!typed_with_capitals && is_name()));
      return doubtful && may_open_sentence() ? Reading::kHint : Reading::kTerm;
    }
    if (listed) return Reading::kAnotherWord;
    return !typed_with_capitals && is_name() ? Reading::kHint : Reading::kTerm;
  }

  Reading by_word_class() const {
    const WordClass stated = word_class_of(term_);
    WordClass word_class = stated;
    if (stated == WordClass::kUnknown && target_language_.has("capital-nouns")) {
      word_class = any_char(term_.target, is_upper) ? WordClass::kNoun : WordClass::kVerb;
    }
    if (seen_.inflections != 0) {
      if (seen_.inflected_as(word_class)) return Reading::kTerm;
      if (stated != WordClass::kUnknown) return Reading::kHint;
      const bool only_as_verb =
          !seen_.inflected_as(WordClass::kNoun) && !seen_.inflected_as(WordClass::kAdjective);
      // Where only verbs end as the entry does, the entry is a verb. In English any word might.
      return only_as_verb && (dictionary_ != nullptr || word_class == WordClass::kNoun) ? Reading::kHint
                                                                                        : Reading::kTerm;
    }
    if (stated == WordClass::kNoun && before_verb_suffix()) return Reading::kHint;
    if (!one_word_ || seen_.first == 0) return Reading::kTerm;
    const std::string before = fold(seen_.tokens[seen_.first - 1].in(seen_.text));
    if (stated == WordClass::kVerb)
      return language_.lists("determiners", before) ? Reading::kHint : Reading::kTerm;
    const bool before_object = seen_.end < seen_.tokens.size() &&
                               language_.lists("determiners", fold(seen_.tokens[seen_.end].in(seen_.text)));
    const bool as_verb = language_.lists("before-verb", before) ||
                         (before_object && language_.lists("before-infinitive", before));
    const bool is_verb = as_verb && is_lower(first_char(seen_.written())) && has_form(WordClass::kVerb);
    return is_verb && word_class == WordClass::kNoun ? Reading::kHint : Reading::kTerm;
  }

 private:
  // Compares as far as the words agree, since an ending has no case to keep.
  bool same_case() const {
    const std::string_view written = seen_.written();
    for (size_t i = 0, j = 0; i < written.size() && j < term_.source.size();) {
      const bool may_be_capital = i == 0 && seen_.starts_sentence;
      const char32_t a = next_char(written, i);
      const char32_t b = next_char(term_.source, j);
      if (fold(a) != fold(b)) break;
      if (is_upper(a) != is_upper(b) && !(may_be_capital && is_upper(a))) return false;
    }
    return true;
  }

  bool before_verb_suffix() const {
    const auto makes_verb = [&](const std::string& form) { return language_.lists("verb-suffixes", form); };
    return seen_.end < seen_.tokens.size() && seen_.tokens[seen_.end].kind == TokenKind::kParticle &&
           std::ranges::any_of(seen_.dictionary_forms(seen_.end), makes_verb);
  }
  bool is_function_word() const { return language_.lists("function-words", lower_); }
  bool is_common_word() const { return dictionary_ == nullptr || dictionary_->has(lower_); }
  bool is_name() const {
    return dictionary_ != nullptr && dictionary_->has(lower_) &&
           contains(dictionary_->stems(term_.source), term_.source);
  }
  bool has_form(WordClass word_class) const {
    return dictionary_ != nullptr &&
           std::ranges::any_of(language_.inflections(lower_), [&](const WordForm& form) {
             return form.word_class == word_class && !form.text.ends_with('s') && dictionary_->has(form.text);
           });
  }
  // "Nice work" and "May I" are likely; "China" as porcelain is not.
  bool may_open_sentence() const { return !language_.lists("mostly-names", lower_); }

  const Term& term_;
  const Sighting& seen_;
  const Language& language_;
  const Language& target_language_;
  const Dictionary* dictionary_;
  std::string lower_;
  bool one_word_;
};

}  // namespace

WordClass word_class_of(const Term& term) {
  std::string name = to_lower(term.part_of_speech);
  if (name.ends_with('.')) name.pop_back();
  if (name.empty()) return WordClass::kUnknown;
  if (name == "n" || name == "propn" || name.starts_with("subst") ||
      (name.contains("noun") && name != "pronoun")) {
    return WordClass::kNoun;
  }
  if (name == "v" || name.starts_with("verb")) return WordClass::kVerb;
  return name.starts_with("adj") ? WordClass::kAdjective : WordClass::kOther;
}

Reading judge(const Term& term, const Sighting& sighting, const LanguagePair& languages,
              bool typed_with_capitals) {
  const Judge judge(term, sighting, languages);
  return std::min(judge.by_case(typed_with_capitals), judge.by_word_class());
}

bool is_base_of(const WordForm& base, const std::string& word, const Language& language) {
  const Dictionary* dictionary = Dictionary::of(language);
  if (base.certain || dictionary == nullptr) return true;
  const std::vector<std::string> stems = dictionary->stems(word);
  // The two may share a stem: the dictionary derives both "restrictions" and "restriction" from "restrict".
  const auto is_stem = [&](const std::string& stem) {
    return stem != word && base.text.find(stem.substr(0, stem.size() - 1)) != std::string::npos;
  };
  if (stems.empty() || std::ranges::any_of(stems, is_stem)) return true;
  // Some regular plurals have entries of their own. Other such words only look inflected, like "wicked".
  return word.ends_with('s') && !word.ends_with("ss");
}

}  // namespace termwise
