#include "formats/xml_inlines.h"

#include "base/hash.h"
#include "base/strings.h"
#include "text/tags.h"

namespace termwise {
namespace {

using Kind = Inline::Kind;

// In nodes, from an sm to its em.
constexpr size_t kLongestMarkedSpan = 1000;

class Reader {
 public:
  explicit Reader(std::string_view file) : file_(file) {}

  void add_children(const XmlNode& parent) {
    for (const XmlNode* node = parent.first; node != nullptr; node = node->next) {
      if (node->kind == XmlNode::Kind::kText) {
        result.add_text(node->text);
      } else if (node->kind != XmlNode::Kind::kElement) {
        add(node->kind == XmlNode::Kind::kEntity ? Kind::kAtom : Kind::kPoint, node->outer, "");
      } else {
        node = add_element(*node);
      }
    }
  }

  InlineText result;

 private:
  Inline& add(Kind kind, Span markup, std::string key) {
    Inline& item = result.items.emplace_back(kind, "", std::move(key));
    if (!file_.empty()) item.markup = [text = markup.in(file_)] { return std::string(text); };
    return item;
  }

  static std::string first_attribute(const XmlNode& node, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (!node.attribute(name).empty()) return std::string(node.attribute(name));
    }
    return "";
  }

  static Kind kind_of_lone(const XmlNode& node) {
    const std::string type = first_attribute(node, {"ctype", "subType", "type"});
    const std::string content = node.all_text();
    if (is_one_of(type, "lb xlf:lb pb xlf:pb x-br") ||
        (content.starts_with('<') && name_of_tag(content) == "br"))
      return Kind::kBreak;
    return is_one_of(node.name, "ph x ut") ? Kind::kUnknown : Kind::kPoint;
  }

  // Returns the last sibling that it has read.
  const XmlNode* add_element(const XmlNode& node) {
    result.keeps_order = result.keeps_order || is_one_of(node.attribute("canReorder"), "no firstNo");
    // TMX pairs two codes by i, and matches them across languages by x.
    const std::string pairing = first_attribute(node, {"i", "rid", "startRef", "id"});
    const std::string key = first_attribute(node, {"x", "i", "rid", "id", "mid"});
    const bool is_kept = node.attribute("translate") == "no" || node.attribute("mtype") == "protected";
    if (is_kept) {
      const XmlNode* last = &node;
      std::string text = read_inlines(node).plain();
      const XmlNode* next = node.name == "sm" ? node.next : nullptr;
      for (size_t passed = 0; next != nullptr && passed < kLongestMarkedSpan; next = next->next, ++passed) {
        text += next->text;
        if (next->name != "em" || next->attribute("startRef") != pairing) continue;
        last = next;
        break;
      }
      add(Kind::kAtom, {node.outer.begin, last->outer.end}, key).text =
          node.name == "sm" && last == &node ? "" : text;
      return last;
    }
    if (is_one_of(node.name, "bpt bx sc sm")) {
      add(Kind::kOpen, node.outer, keys_[pairing] = "code " + key);
    } else if (is_one_of(node.name, "ept ex ec em")) {
      add(Kind::kClose, node.outer, keys_[pairing]);
    } else if (is_one_of(node.name, "g pc mrk hi") && node.first != nullptr) {
      add(Kind::kOpen, node.start_tag(), "element " + key);
      add_children(node);
      add(Kind::kClose, node.end_tag(), "element " + key);
    } else {
      add(kind_of_lone(node), node.outer, key.empty() ? node.all_text() : key);
    }
    return &node;
  }

  std::string_view file_;
  StringMap<std::string> keys_;
};

}  // namespace

InlineText read_inlines(const XmlNode& content, std::string_view file) {
  Reader reader(file);
  reader.add_children(content);
  return std::move(reader.result);
}

}  // namespace termwise
