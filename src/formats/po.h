// Gettext's PO files, with the place of each part that translating changes.
#pragma once

#include <optional>
#include <vector>

#include "formats/text_file.h"

namespace termwise {

struct PoEntry {
  size_t line = 0;
  std::optional<std::string> context;
  std::string id;
  std::optional<std::string> plural_id;
  std::vector<std::string> translations;  // one for each plural form
  std::vector<std::string> flags;
  std::string references;  // its "#:" lines
  // After the "#," of its flags; or else where that line belongs.
  size_t flags_at = 0;
  bool has_flags_line = false;
  // From the first msgstr to the last quote.
  Span translations_span;

  bool is_header() const { return id.empty() && !context && !plural_id; }
  bool is_empty() const;
  // The value of a field of the header; empty if it has none.
  std::string_view field(std::string_view name) const;
};

// Obsolete entries are comments.
std::vector<PoEntry> parse_po(const TextFile& file);

// `keyword "text"`, in lines as gettext would cut them, without a last line end.
std::string po_statement(std::string_view keyword, std::string_view text, bool wraps = true);

// A TextFile::FindEncoding.
Span find_po_encoding(std::string_view text);

}  // namespace termwise
