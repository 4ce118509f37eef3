#include "formats/xml_node.h"

#include <fmt/format.h>

namespace termwise {

const XmlNode* XmlNode::child(std::string_view child_name) const {
  const XmlNode* node = first;
  while (node != nullptr && node->name != child_name) node = node->next;
  return node;
}

std::string_view XmlNode::attribute(std::string_view attribute_name) const {
  for (const auto& [own, value] : attributes) {
    if (own == attribute_name) return value;
  }
  return {};
}

std::string_view XmlNode::inherited(std::string_view attribute_name) const {
  const std::string_view own = attribute(attribute_name);
  return own.empty() && parent != nullptr ? parent->inherited(attribute_name) : own;
}

std::string XmlNode::all_text() const {
  std::string result = text;
  for (const XmlNode& node : children()) result += node.all_text();
  return result;
}

void XmlNode::walk(const std::function<bool(const XmlNode&)>& visit) const {
  if (kind != Kind::kElement || !visit(*this)) return;
  for (const XmlNode& node : children()) node.walk(visit);
}

std::string XmlNode::qualified(std::string_view local) const {
  return fmt::format("{}{}{}", prefix, prefix.empty() ? "" : ":", local);
}

}  // namespace termwise
