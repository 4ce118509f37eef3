// What Termwise knows about a language: from ICU, from the tables in languages/, and from an analyser if it
// is given one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.h"
#include "text/morphology.h"

namespace termwise {

enum class WordClass : uint8_t { kUnknown, kNoun, kVerb, kAdjective, kOther };

struct WordForm {
  std::string text;
  WordClass word_class;  // of the words that inflect in this way
  bool certain;          // holds even where a dictionary lists the two forms apart
};

class Language {
 public:
  // Takes a code as people write it: "de", "EN-us", "zh_Hans". Throws UsageError for anything else.
  explicit Language(std::string_view tag);
  static std::optional<Language> parse(std::string_view tag);

  // As given, and the bare language ("en").
  const std::string& tag() const { return tag_; }
  const std::string& code() const { return code_; }
  // "zh-Hans" for "cmn_Hans".
  std::string standard_tag() const;
  // With the likeliest region, and no script: "zh-CN" for "zh-Hans".
  std::string regional_tag() const;
  // 0 for another language, and more the better script and region agree.
  int likeness(const Language& other) const;
  std::string english_name() const;
  // The likeness of the language that a file's code names; 0 too if the code implies another script.
  int fit(std::string_view file_code) const;
  // How surely a column heading names this language, by code or by name, in itself, English or `other`. 0 if
  // it does not.
  int named_by(std::string_view heading, const Language& other) const;
  // Whether it is a language that exists, unlike "xx".
  bool is_known() const { return english_name() != code_; }
  // Whether `text` has a letter of its script.
  bool has_letter_in(std::string_view text) const;
  // Whether a heading is the two-letter code or the English name of any language.
  static bool is_any_named_by(std::string_view heading);
  // Whether its script puts spaces between words.
  bool uses_spaces() const { return uses_spaces_; }

  void set_morphology(std::shared_ptr<const Morphology> morphology) { morphology_ = std::move(morphology); }
  // Null if it has none.
  const Morphology* morphology() const { return morphology_.get(); }

  // The table's words for `key`; docs/glossaries.md lists the keys.
  const std::vector<std::string>& list(std::string_view key) const;
  bool lists(std::string_view key, std::string_view word) const;
  bool has(std::string_view key) const { return table_->lists.contains(key); }

  bool has_word_forms() const { return !table_->endings.empty() || has("particles") || has("invariant"); }
  // The forms that a lower-case base form may have, by the table alone. Not all are words.
  std::vector<WordForm> inflections(std::string_view base) const;
  // The inverse of inflections().
  std::vector<WordForm> bases(std::string_view form) const;

 private:
  struct Ending {
    std::string base;
    std::string form;
    WordClass word_class;
    bool whole_word;
    bool changes_vowel;
    bool certain;
  };

  struct Table {
    std::vector<Ending> endings;
    StringMap<std::vector<std::string>> lists;

    void read(std::string_view text);
  };

  // Each is read once, when it is first asked for.
  static const Table& table_of(const std::string& code);
  std::vector<WordForm> rewrite(std::string_view word, bool to_base) const;

  std::string tag_;
  std::string code_;
  bool uses_spaces_ = true;
  std::vector<int> scripts_;  // as ICU numbers them
  std::shared_ptr<const Morphology> morphology_;
  const Table* table_;
};

struct LanguagePair {
  Language source;
  Language target;
};

// Throws UsageError unless the two go between the same bare languages. The names are for its message.
void check_same_languages(std::string_view name, const LanguagePair& languages, std::string_view other_name,
                          const LanguagePair& other);

}  // namespace termwise
