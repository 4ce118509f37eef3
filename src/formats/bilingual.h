// Files that hold text beside its translation, with inline codes: TMX, XLIFF and PO.
#pragma once

#include "base/files.h"
#include "formats/inline_text.h"
#include "text/language.h"

namespace termwise {

struct BilingualEntry {
  InlineText source;
  InlineText target;  // empty if there is none in the language
  size_t line = 0;
  bool is_draft = false;  // fuzzy, or waiting for review
};

// By its name.
bool is_bilingual(const Path& path);

// In the file's order, and turned round if the file goes the other way. Throws if it is in other languages.
// XML is read as a stream. Each plural form that a source has a text for is an entry of its own.
void read_bilingual(const Path& path, const LanguagePair& languages,
                    const std::function<void(BilingualEntry&)>& visit);

// The same, without drafts and entries that have an empty side. Returns a note that counts them.
std::string read_finished(const Path& path, const LanguagePair& languages,
                          const std::function<void(BilingualEntry&)>& visit);

}  // namespace termwise
