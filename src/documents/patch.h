// A file's text with the changes that wait for its translations.
#pragma once

#include <functional>
#include <map>

#include "formats/text_file.h"

namespace termwise::documents {

using Render = std::function<std::string()>;

class Patch {
 public:
  explicit Patch(TextFile file) : file_(std::move(file)) {}
  Patch(const Patch&) = delete;
  Patch& operator=(const Patch&) = delete;

  const TextFile& file() const { return file_; }
  std::string_view text() const { return file_.text(); }
  std::string_view text(Span span) const { return span.in(file_.text()); }

  // Two changes lie apart, or one inside the other. The inner one then shows only where the outer copies it.
  void change(Span span, Render render) { changes_.emplace(span, std::move(render)); }
  void change(Span span, std::string text) {
    change(span, [text = std::move(text)] { return text; });
  }

  // A part of the text, with its changes.
  std::string copy(Span span) const;
  Render copier(Span span) const {
    return [this, span] { return copy(span); };
  }
  // All of it, as the file was saved.
  std::string write() const { return file_.saved_alike(copy({0, SIZE_MAX})); }

  // The line end and the indent before `at`, if only they stand there.
  std::string_view indent_before(size_t at) const;

 private:
  struct OuterFirst {
    bool operator()(Span a, Span b) const {
      return a.begin != b.begin ? a.begin < b.begin : a.size() - 1 > b.size() - 1;
    }
  };

  TextFile file_;
  std::multimap<Span, Render, OuterFirst> changes_;  // an insertion comes before what starts at its place
};

}  // namespace termwise::documents
