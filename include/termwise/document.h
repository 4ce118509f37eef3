// Translating a file so that only its text changes.
#pragma once

#include "termwise/translator.h"

namespace termwise {

enum class Format : uint8_t { kHtml, kMarkdown, kDocx, kXliff, kPo, kAndroid, kJson };

struct DocumentOptions {
  // Language codes. An XLIFF or PO file is checked against them.
  std::string from;
  std::string to;
  // Also translates the entries that are fuzzy or wait for review, and so replaces their text.
  bool redo_drafts = false;
  // Set if the lines will be looked up in a memory. Plurals then keep the placeholder of their count.
  bool uses_memory = false;
};

// Where a line is in its file.
struct LineOrigin {
  size_t line = 0;  // in a Word file, the paragraph
  std::string id;   // the unit's id, the message's key or the Word file's part; it may be empty
};

class Document {
 public:
  static constexpr size_t kLargest = size_t{256} << 20;

  // By its name, and for ".xml" by its root. Nothing for any other file.
  static std::optional<Format> format_of(const std::filesystem::path& path);
  static std::optional<Format> format_of(const std::string& name, std::string_view bytes);

  // `name` is for messages.
  Document(std::string bytes, const std::string& name, Format format, const DocumentOptions& options);

  // What is to be translated. Inline markup stands in it as tags.
  const std::vector<Line>& lines() const;
  const std::vector<LineOrigin>& origins() const;

  // The file's bytes, with a translation for each line.
  std::string write(std::span<const Translation> translations);
  // What a user should know, once it is written: the entries that were left as they were, and why.
  std::vector<std::string> notes() const;

 private:
  struct Parts;
  std::shared_ptr<Parts> parts_;
};

}  // namespace termwise
