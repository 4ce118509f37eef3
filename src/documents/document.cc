#include "termwise/document.h"

#include "base/strings.h"
#include "documents/readers.h"
#include "formats/xml.h"

namespace termwise {
namespace {

struct FormatEntry {
  std::string_view extensions;
  std::string_view root;  // if its name ends in .xml
  documents::Render (*read)(std::string, documents::Passages&);
};

// By Format.
constexpr std::array<FormatEntry, 7> kFormats = {{
    {".html .htm .xhtml", "html", documents::read_html},
    {".md .markdown", "", documents::read_markdown},
    {".docx .docm .dotx", "", documents::read_docx},
    {".xlf .xliff .sdlxliff .mqxliff .mxliff", "xliff", documents::read_xliff},
    {".po .pot", "", documents::read_po},
    {"", "resources", documents::read_android},
    {".json .jsonc .arb", "", documents::read_json},
}};

// read(records) parses the file as XML.
std::optional<Format> find_format(const Path& name, const std::function<void(const XmlRecords&)>& read) {
  struct Root {
    std::string name;
  };
  const std::string extension = extension_of(name);
  std::string root;
  try {
    if (extension == ".xml")
      read({.on_root = [](const XmlNode& node) { throw Root{std::string(node.name)}; }});
  } catch (const Root& found) {
    root = found.name;
  }
  for (size_t i = 0; i < kFormats.size(); ++i) {
    if (is_one_of(extension, kFormats[i].extensions) || is_one_of(root, kFormats[i].root))
      return static_cast<Format>(i);
  }
  return std::nullopt;
}

}  // namespace

struct Document::Parts {
  documents::Passages passages;
  documents::Render write;

  Parts(const std::string& name, const DocumentOptions& options) : passages(name, options) {}
};

std::optional<Format> Document::format_of(const Path& path) {
  return find_format(path, [&](const XmlRecords& records) {
    ByteReader bytes(path);
    read_xml(bytes, records);
  });
}

std::optional<Format> Document::format_of(const std::string& name, std::string_view bytes) {
  return find_format(name, [&](const XmlRecords& records) { read_xml(bytes, name, records); });
}

Document::Document(std::string bytes, const std::string& name, Format format, const DocumentOptions& options)
    : parts_(std::make_shared<Parts>(name, options)) {
  if (bytes.size() > kLargest) fail("{}: the file is larger than the limit of {} MiB", name, kLargest >> 20);
  parts_->write = kFormats.at(static_cast<size_t>(format)).read(std::move(bytes), parts_->passages);
}

const std::vector<Line>& Document::lines() const { return parts_->passages.lines; }
const std::vector<LineOrigin>& Document::origins() const { return parts_->passages.origins; }
std::vector<std::string> Document::notes() const { return parts_->passages.notes(); }

std::string Document::write(std::span<const Translation> translations) {
  if (translations.size() != lines().size())
    fail<UsageError>("the document has {} lines, but there are {} translations", lines().size(),
                     translations.size());
  parts_->passages.translations = translations;
  return parts_->write();
}

}  // namespace termwise
