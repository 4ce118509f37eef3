// A node of an XML file, with its place in the text.
#pragma once

#include <cstdint>
#include <functional>

#include "text/unicode.h"

namespace termwise {

struct XmlNode {
  enum class Kind : uint8_t { kElement, kText, kEntity, kComment };
  struct Children {
    struct Iterator {
      const XmlNode* node;
      const XmlNode& operator*() const { return *node; }
      void operator++() { node = node->next; }
      bool operator==(const Iterator&) const = default;
    };
    const XmlNode* first;
    Iterator begin() const { return {first}; }
    static Iterator end() { return {nullptr}; }
  };

  Kind kind = Kind::kElement;
  // Names are local. The prefix of an element is kept, for writing more like it.
  std::string_view name;
  std::string_view prefix;
  std::vector<std::pair<std::string_view, std::string>> attributes;
  std::string text;
  size_t line = 0;
  // Only in an XmlTree, and not for text. Both ends of `inner` are at the end of an empty-element tag.
  Span outer;
  Span inner;
  XmlNode* parent = nullptr;
  XmlNode* first = nullptr;
  XmlNode* last = nullptr;
  XmlNode* next = nullptr;

  Children children() const { return {first}; }
  // The first with this name; null if there is none.
  const XmlNode* child(std::string_view child_name) const;
  // Empty if it is absent.
  std::string_view attribute(std::string_view attribute_name) const;
  // From itself, or else from the nearest ancestor that has it.
  std::string_view inherited(std::string_view attribute_name) const;
  // Of all its descendants.
  std::string all_text() const;
  // Calls visit(element) for itself and its descendants, but not for those of one for which it returns false.
  void walk(const std::function<bool(const XmlNode&)>& visit) const;

  Span start_tag() const { return {outer.begin, inner.begin}; }
  Span end_tag() const { return {inner.end, outer.end}; }
  // The name of an element in its namespace.
  std::string qualified(std::string_view local) const;
};

}  // namespace termwise
