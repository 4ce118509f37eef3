// What a document has to translate: the lines that go to the translator, and the way back from them.
#pragma once

#include <deque>
#include <map>

#include "documents/patch.h"
#include "formats/coded_line.h"
#include "termwise/texts.h"
#include "text/plurals.h"

namespace termwise::documents {

// Each takes up to 2 kB until its file is written, however short it is.
constexpr size_t kMostSegments = 1'000'000;

using Escape = std::function<std::string(std::string_view)>;

class Passages;

// A stretch of text with its markup. It is one line, or one for each branch of an ICU message.
class Passage {
 public:
  Passage(const Passages& owner, const InlineText& source) : owner_(owner), line_(source) {}

  // These three need the translations.
  std::vector<Inline> items() const;
  std::string write(const Escape& escape) const;
  bool is_from_memory() const;

 private:
  friend class Passages;

  const Passages& owner_;
  CodedLine line_;
  Span lines_;
  Render translation_;
};

class Passages {
 public:
  Passages(std::string name, const DocumentOptions& document, TextOptions text = {});
  Passages(const Passages&) = delete;
  Passages& operator=(const Passages&) = delete;

  // A program's message may have an accelerator or ICU's syntax. If it is a plural form, `count` is a number
  // that takes that form.
  const Passage& add_prose(const InlineText& text, const LineOrigin& origin);
  const Passage& add_message(const InlineText& text, const LineOrigin& origin,
                             std::optional<size_t> count = {});
  // Makes a line feed end a sentence or stand for a space, as the options or else the format say.
  void set_line_ends(InlineText& text, bool end_sentences) const;
  // Counts an entry that stays as it is. The first with each reason gets a note.
  void leave(const std::string& reason, size_t line);

  // Throws unless a bilingual file may be translated between the options' languages. Returns whether its
  // target language must be set.
  bool check_languages(std::string_view from, std::string_view to, size_t line) const;

  std::vector<std::string> notes() const;

  const std::string name;
  const LanguagePair languages;
  const TextOptions options;
  const bool redoes_drafts;
  const std::vector<std::string> target_categories;  // see plural_categories()
  std::vector<Line> lines;
  std::vector<LineOrigin> origins;
  std::span<const Translation> translations;

 private:
  Render add_line(std::string text, const LineOrigin& origin, bool is_label);
  Render add_counted(const std::string& text, std::string_view placeholder, size_t count,
                     const LineOrigin& origin);

  bool uses_memory_;
  std::deque<Passage> passages_;
  std::map<std::string, std::pair<size_t, size_t>> left_;  // how many, and the first line
};

// Escapes all but the placeholders and addresses that `raw`, the source as its file has it, holds unescaped.
std::string escaped_beside_spans(std::string_view text, std::string_view raw, const Escape& escape);

}  // namespace termwise::documents
