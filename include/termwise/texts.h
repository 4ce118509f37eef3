// Translating whole texts and files, where Translator takes lines.
#pragma once

#include "termwise/document.h"

namespace termwise {

enum class Markup : uint8_t { kNone, kXml, kHtml };

// What ends a sentence.
enum class Splitting : uint8_t { kNothing, kLinesAndPunctuation, kPunctuation };

struct TextOptions {
  // XML may be a fragment, but must be well-formed.
  Markup markup = Markup::kNone;
  // Unset, line ends count everywhere but in HTML.
  std::optional<Splitting> splitting;
  // Elements whose content stays as it is, that always end a sentence, and that never do.
  std::vector<std::string> ignored_tags;
  std::vector<std::string> splitting_tags;
  std::vector<std::string> non_splitting_tags;
  // Whether an XML element without words beside it ends a sentence.
  bool finds_structure = true;
  // These always bind, and win over the glossary.
  std::vector<Term> terms;
};

// One translation for each text, whose plain_source and plain_output are the whole text and its translation.
// The ranges of terms count characters, and are empty unless there is no markup and line ends count.
std::vector<Translation> translate_texts(const Translator& translator, std::span<const std::string> texts,
                                         const Glossary& glossary = {}, const TranslateOptions& options = {},
                                         const TextOptions& text_options = {});

struct TranslatedFile {
  std::string bytes;
  std::vector<Translation> translations;
  std::vector<LineOrigin> origins;  // of each translation
  std::vector<std::string> notes;
};

// A document, or lines of text if `name` ends in .txt.
TranslatedFile translate_file(const Translator& translator, std::string bytes, const std::string& name,
                              const Glossary& glossary = {}, const TranslateOptions& options = {});
// The same, from one file to another.
TranslatedFile translate_path(const Translator& translator, const std::filesystem::path& input,
                              const std::filesystem::path& output, const Glossary& glossary = {},
                              const TranslateOptions& options = {});

}  // namespace termwise
