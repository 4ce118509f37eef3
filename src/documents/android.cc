// Android's string resources: strings, arrays and plurals.
#include <utility>

#include "base/strings.h"
#include "documents/format_strings.h"
#include "documents/readers.h"
#include "formats/start_tag.h"
#include "formats/xml.h"
#include "text/escaping.h"

namespace termwise::documents {
namespace {

using Kind = Inline::Kind;

// Reads a string's content as the resource compiler does. Outside quotes, white space collapses.
class Unescaper {
 public:
  explicit Unescaper(const Patch& patch) : patch_(patch) {}

  InlineText read(const XmlNode& element) {
    add_children(element);
    if (ends_in_space_ && !result_.items.empty() && result_.items.back().text.ends_with(' '))
      result_.items.back().text.pop_back();
    return std::move(result_);
  }

 private:
  void add(Kind kind, Span markup, std::string_view key = "") {
    result_.items.push_back({kind, "", std::string(key), patch_.copier(markup)});
    ends_in_space_ = ends_in_space_ && kind != Kind::kAtom;
  }

  void add_children(const XmlNode& parent) {
    for (const XmlNode& node : parent.children()) {
      if (node.kind == XmlNode::Kind::kText) {
        add_text(node.text);
      } else if (node.kind == XmlNode::Kind::kEntity || is_one_of(node.name, "g code")) {
        add(Kind::kAtom, node.outer);
      } else if (node.first == nullptr) {
        add(node.name == "br" ? Kind::kBreak : Kind::kPoint, node.outer);
      } else {
        add(Kind::kOpen, node.start_tag(), node.name);
        add_children(node);
        add(Kind::kClose, node.end_tag(), node.name);
      }
    }
  }

  void add_text(std::string_view raw) {
    std::string text;
    while (!raw.empty()) {
      const char c = raw[0];
      raw.remove_prefix(1);
      const bool collapses = is_ascii_space(c) && !is_quoted_;
      if (std::exchange(ends_in_space_, collapses) && collapses) continue;
      if (c == '"') {
        is_quoted_ = !is_quoted_;
      } else if (c == '\\' && !raw.empty()) {
        add_escaped(raw, text);
      } else {
        text += collapses ? ' ' : c;
      }
    }
    result_.add_text(text);
  }

  static void add_escaped(std::string_view& raw, std::string& text) {
    const auto unit_at = [&](size_t at) {
      return raw.size() >= at + 5 && raw[at] == 'u'
                 ? parse_number<uint32_t>(raw.substr(at + 1, 4), 16).value_or(0)
                 : 0;
    };
    const uint32_t first = unit_at(0);
    const bool is_pair = first >> 10 == 0x36 && unit_at(6) >> 10 == 0x37 && raw[5] == '\\';
    if (is_pair) {
      append_char(text, 0x10000 + ((first & 0x3FF) << 10) + (unit_at(6) & 0x3FF));
    } else if (first != 0) {
      append_char(text, first >> 11 == 0x1B ? U'\uFFFD' : first);
    } else {
      text += raw[0] == 'n' ? '\n' : raw[0] == 't' ? '\t' : raw[0];
    }
    raw.remove_prefix(is_pair ? 11 : first != 0 ? 5 : 1);
  }

  const Patch& patch_;
  InlineText result_;
  bool is_quoted_ = false;
  bool ends_in_space_ = true;
};

std::string escaped_for_android(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\n' || c == '\t') {
      result += c == '\n' ? "\\n" : "\\t";
    } else if (static_cast<unsigned char>(c) < ' ' || (c == ' ' && result.ends_with(' '))) {
      result += fmt::format("\\u{:04X}", static_cast<int>(c));
    } else {
      result.append(c == '\\' || c == '\'' || c == '"' ? 1 : 0, '\\').push_back(c);
    }
  }
  return result;
}

std::string with_safe_ends(std::string text) {
  if (text.ends_with(' ')) text.replace(text.size() - 1, 1, "\\u0020");
  if (text.starts_with(' ')) text.replace(0, 1, "\\u0020");
  // These would start a reference to another resource.
  return text.starts_with('@') || text.starts_with('?') ? '\\' + text : text;
}

class Reader {
 public:
  Reader(Patch& patch, Passages& passages) : patch_(patch), passages_(passages) {}

  void read() {
    const XmlTree tree(patch_.file());
    const XmlNode& root = tree.root();
    if (root.name != "resources")
      patch_.file().fail_at(root.outer.begin, "the file does not hold Android resources: its root is <{}>",
                            root.name);
    root.walk([&](const XmlNode& node) {
      if (node.attribute("translatable") == "false") return false;
      const bool is_text = node.name == "string" || node.attribute("type") == "string" ||
                           (node.name == "item" && is_one_of(node.parent->name, "string-array plurals"));
      const std::string_view quantity = node.attribute("quantity");
      if (is_text && quantity == "other") add_missing_quantities(node);
      if (is_text) patch_.change(node.inner, add_content(node, quantity));
      return node.parent == nullptr || is_one_of(node.name, "string-array plurals");
    });
  }

 private:
  Render add_content(const XmlNode& node, std::string_view quantity) {
    const std::string_view raw = trim(patch_.text(node.inner));
    const InlineText text = Unescaper(patch_).read(node);
    if (!text.has_words() || !any_char(raw, is_letter) || raw.starts_with('@') || raw.starts_with('?'))
      return [raw = patch_.text(node.inner)] { return std::string(raw); };
    const Passage& passage = passages_.add_message(text, {node.line, std::string(node.inherited("name"))},
                                                   sample_count(passages_.target_categories, quantity));
    const std::string plain = text.plain();
    const bool is_formatted =
        node.attribute("formatted") != "false" && contains(raw, '%') && has_only_known_directives(plain, "%");
    const bool is_cdata = raw.starts_with("<![CDATA[") && raw.ends_with("]]>") && text.items.size() == 1;
    return [=, &passage] {
      const std::string content = with_safe_ends(passage.write([&](std::string_view part) {
        const std::string escaped =
            escaped_for_android(with_marks_doubled(part, plain, is_formatted ? "%" : ""));
        return is_cdata ? replaced(escaped, "]]>", "]]]]><![CDATA[>") : escaped_for_xml(escaped);
      }));
      return is_cdata ? "<![CDATA[" + content + "]]>" : content;
    };
  }

  void add_missing_quantities(const XmlNode& other) {
    for (const char* quantity : {"zero", "one", "two", "few", "many"}) {
      bool is_missing = other.first != nullptr && sample_count(passages_.target_categories, quantity);
      for (const XmlNode& item : other.parent->children()) {
        // Only the first "other" counts.
        const bool repeats = item.outer.begin < other.outer.begin && item.attribute("quantity") == "other";
        is_missing = is_missing && item.attribute("quantity") != quantity && !repeats;
        if (!is_missing) break;
      }
      if (!is_missing) continue;
      patch_.change(
          {other.outer.begin, other.outer.begin},
          [start = with_attribute(std::string(patch_.text(other.start_tag())), "quantity", quantity),
           content = add_content(other, quantity),
           end = std::string(patch_.text(other.end_tag())).append(patch_.indent_before(other.outer.begin))] {
            return fmt::format("{}{}{}", start, content(), end);
          });
    }
  }

  Patch& patch_;
  Passages& passages_;
};

}  // namespace

Render read_android(std::string bytes, Passages& passages) {
  return patched_by<Reader>(TextFile::declaring(std::move(bytes), passages.name, find_xml_encoding),
                            passages);
}

}  // namespace termwise::documents
