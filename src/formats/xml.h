// XML as a tree, whole or a record at a time. Nothing outside the file is ever loaded.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "formats/lines.h"
#include "formats/text_file.h"
#include "formats/xml_node.h"

namespace termwise {

// For XML, HTML, JSON and Markdown alike.
constexpr size_t kDeepestNesting = 250;

// Reads the elements with certain names, and forgets each after visiting it. Their ancestors have no text or
// children. `on_root` is called first, before the root's content is read.
struct XmlRecords {
  std::vector<std::string_view> names;
  std::function<void(const XmlNode&)> visit;
  std::function<void(const XmlNode&)> on_root = [](const XmlNode&) {};
};
void read_xml(ByteReader& bytes, const XmlRecords& records);
void read_xml(std::string_view bytes, const std::string& name, const XmlRecords& records);

class XmlParser;

// A whole file, with the place of all its markup. A reference to an entity of its own stays one node.
class XmlTree {
 public:
  explicit XmlTree(const TextFile& file);
  ~XmlTree();
  const XmlNode& root() const;

 private:
  std::unique_ptr<XmlParser> parser_;
};

// A TextFile::FindEncoding.
Span find_xml_encoding(std::string_view text);

}  // namespace termwise
