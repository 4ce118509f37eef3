// The formats. Each reader adds a file's text to the passages, and returns what writes the file with their
// translations. The passages must outlive that.
#pragma once

#include "documents/passages.h"

namespace termwise::documents {

Render read_android(std::string bytes, Passages& passages);
Render read_docx(std::string bytes, Passages& passages);
Render read_html(std::string bytes, Passages& passages);
Render read_json(std::string bytes, Passages& passages);
Render read_markdown(std::string bytes, Passages& passages);
Render read_po(std::string bytes, Passages& passages);
Render read_xliff(std::string bytes, Passages& passages);

// For a format that is one text file. The patch lives as long as the result.
template <class Reader>
Render patched_by(TextFile file, Passages& passages) {
  const auto patch = std::make_shared<Patch>(std::move(file));
  Reader(*patch, passages).read();
  return [patch] { return patch->write(); };
}

// A text in XML of any vocabulary, as the passages' options describe it. `name` is for messages.
Render read_xml_text(const std::string& text, const std::string& name, Passages& passages);

// The HTML in a part of another file.
void add_html(Patch& patch, Span span, Passages& passages);

}  // namespace termwise::documents
