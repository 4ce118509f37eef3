// A glossary: terms and the translations that they must get.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "termwise/tables.h"

namespace termwise {

struct Term {
  enum class Status : uint8_t { kForbidden, kAdmitted, kAllowed, kPreferred };

  std::string source;
  std::string target;
  // "noun", "verb", "adjective" or another name; empty if it is not known.
  std::string part_of_speech;
  // Unset, case matters only where it tells a name or an acronym from a common word.
  std::optional<bool> case_sensitive;
  // The target must not inflect or join a compound.
  bool exact = false;
  // Of a source's targets, only those with the highest status are written; the others pass a check. A
  // forbidden target is never chosen, is reported wherever it is written, and needs no source.
  Status status = Status::kAllowed;

  bool operator==(const Term&) const = default;
};

struct GlossaryOptions {
  // Language codes, such as "en" and "de-CH".
  std::string from;
  std::string to;
  TableOptions tables;
  // Files with a term on each line that stays untranslated. They win over every glossary.
  std::vector<std::filesystem::path> keep;
};

class Matcher;

// Immutable, cheap to copy and safe to share between threads.
class Glossary {
 public:
  Glossary() = default;
  // Terms with the same source are alternatives, and the engine chooses among them.
  Glossary(std::vector<Term> terms, const std::string& from, const std::string& to);
  // Reads TSV, CSV, XLSX or TBX files. Where two have the same source, the earlier file wins.
  static Glossary read(const std::vector<std::filesystem::path>& files, const GlossaryOptions& options);
  // Where two have the same source, the earlier glossary wins. They are all of one pair of languages.
  static Glossary merge(std::span<const Glossary> glossaries);

  // What a user should know: entries that were skipped or overruled, or a language without word forms.
  const std::vector<std::string>& notes() const { return notes_; }
  // All but the forbidden ones, in NFC and with single spaces.
  std::span<const Term> terms() const;
  // The same, and then the forbidden ones.
  std::vector<Term> entries() const;
  // Null for a glossary that was made without terms.
  const Matcher* matcher() const { return matcher_.get(); }
  // Finds forbidden targets in a translation; null if there are none.
  const Matcher* forbidden() const { return forbidden_.get(); }

 private:
  std::shared_ptr<const Matcher> matcher_;
  std::shared_ptr<const Matcher> forbidden_;
  std::vector<std::string> notes_;
};

}  // namespace termwise
