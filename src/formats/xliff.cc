#include "formats/xliff.h"

#include "base/hash.h"
#include "base/strings.h"

namespace termwise {
namespace {

using State = XliffSegment::State;

bool has_content(const XmlNode* target) {
  if (target == nullptr) return false;
  for (const XmlNode& node : target->children()) {
    const bool is_shell = is_one_of(node.name, "mrk g pc") || node.kind == XmlNode::Kind::kComment;
    if (node.kind == XmlNode::Kind::kText ? !trim(node.text).empty() : !is_shell || has_content(&node))
      return true;
  }
  return false;
}

XliffSegment make_segment(const XmlNode& unit, const XmlNode& source, const XmlNode* target) {
  const XmlNode* holder = unit.name == "segment" ? &unit : unit.child("target");
  const std::string_view stated = holder != nullptr ? holder->attribute("state") : "";
  State state = State::kFinished;
  if (stated.starts_with("needs-") || stated == "initial") state = State::kDraft;
  if (!has_content(target) || is_one_of(stated, "new needs-translation") ||
      (stated == "initial" && unit.attribute("subState") != kUnreviewed &&
       target->all_text() == source.all_text()))
    state = State::kOpen;
  return {&unit,
          &source,
          target,
          state,
          !stated.empty() || unit.attribute("approved") == "yes",
          source.inherited("translate") != "no"};
}

std::vector<const XmlNode*> marked_segments(const XmlNode* parent) {
  std::vector<const XmlNode*> marks;
  if (parent == nullptr) return marks;
  parent->walk([&](const XmlNode& node) {
    if (node.name == "mrk" && node.attribute("mtype") == "seg") marks.push_back(&node);
    return marks.empty() || marks.back() != &node;
  });
  return marks;
}

}  // namespace

std::vector<XliffSegment> segments_of(const XmlNode& unit, const std::string& file) {
  const auto whole = [&](const XmlNode& node) {
    if (node.child("source") == nullptr) fail("{}:{}: the {} has no source", file, node.line, node.name);
    return make_segment(node, *node.child("source"), node.child("target"));
  };
  std::vector<XliffSegment> segments;
  if (unit.name == "unit") {
    for (const XmlNode& node : unit.children()) {
      if (node.name == "segment") segments.push_back(whole(node));
    }
    return segments;
  }
  const XliffSegment undivided = whole(unit);
  StringMap<const XmlNode*> targets;
  for (const XmlNode* mark : marked_segments(unit.child("target")))
    targets.emplace(mark->attribute("mid"), mark);
  for (const XmlNode* mark : marked_segments(unit.child("seg-source"))) {
    const auto found = targets.find(mark->attribute("mid"));
    // A target that is divided otherwise can only be taken whole.
    if (found == targets.end() && (!targets.empty() || has_content(unit.child("target")))) return {undivided};
    segments.push_back(make_segment(unit, *mark, targets.empty() ? nullptr : found->second));
  }
  if (segments.empty()) segments.push_back(undivided);
  return segments;
}

std::pair<std::string_view, std::string_view> xliff_languages(const XmlNode& element) {
  if (!element.inherited("srcLang").empty())
    return {element.inherited("srcLang"), element.inherited("trgLang")};
  return {element.inherited("source-language"), element.inherited("target-language")};
}

}  // namespace termwise
