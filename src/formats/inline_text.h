// A stretch of a file's text with its inline markup.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace termwise {

struct Inline {
  enum class Kind : uint8_t {
    kText,
    kOpen,
    kClose,
    kPoint,
    kAtom,
    kUnknown,  // a point, an atom or a break, as its neighbours suggest
    kBreak,    // of a line
    kWrap,     // a line break that only the file shows
  };

  Kind kind = Kind::kText;
  // Of text, what an atom shows, or the format that a pair gives its text.
  std::string text;
  // Joins a pair, and matches the codes of a source with those of its translation.
  std::string key;
  // Called only once the translations are known, since markup may hold text of its own.
  std::function<std::string()> markup;
};

struct InlineText {
  std::vector<Inline> items;
  // Any stretch of white space is one space, as in HTML.
  bool collapses_spaces = false;
  // No code may move past another.
  bool keeps_order = false;
  // A line feed ends a sentence, even where the words seem to go on.
  bool has_hard_feeds = false;

  static InlineText of(std::string_view text) { return {{{.text = std::string(text)}}}; }
  void add_text(std::string_view text);

  // Without any markup.
  std::string plain() const;
  bool has_words() const;
};

}  // namespace termwise
