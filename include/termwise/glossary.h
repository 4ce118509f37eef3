// A glossary: terms and the translations that they must get.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace termwise {

struct Term {
  std::string source;
  std::string target;
  // "noun", "verb", "adjective" or another name; empty if it is not known.
  std::string part_of_speech;
  // Unset, case matters only where it tells a name or an acronym from a common word.
  std::optional<bool> case_sensitive;
  // The target must not inflect or join a compound.
  bool exact = false;
};

struct GlossaryOptions {
  // Language codes, such as "en" and "de-CH".
  std::string from;
  std::string to;
  // A heading or a number from 1, for files whose header does not name the languages.
  std::string source_column;
  std::string target_column;
};

class Matcher;

// Immutable, cheap to copy and safe to share between threads.
class Glossary {
 public:
  Glossary() = default;
  // Terms with the same source are alternatives, and the engine chooses among them.
  Glossary(std::vector<Term> terms, const std::string& from, const std::string& to);
  // Reads TSV or CSV files. Where two have the same source, the earlier file wins.
  static Glossary read(const std::vector<std::filesystem::path>& files, const GlossaryOptions& options);

  // What a user should know: entries that were skipped or overruled, or a language without word forms.
  const std::vector<std::string>& notes() const { return notes_; }
  // Null for a glossary that was made without terms.
  const Matcher* matcher() const { return matcher_.get(); }

 private:
  std::shared_ptr<const Matcher> matcher_;
  std::vector<std::string> notes_;
};

}  // namespace termwise
