// XML of any vocabulary, whole or as a fragment. The caller names its tags, or the text around them tells.
#include <utility>

#include "base/strings.h"
#include "documents/readers.h"
#include "formats/xml.h"
#include "text/escaping.h"

namespace termwise::documents {
namespace {

using Kind = Inline::Kind;

constexpr std::string_view kWrapperStart = "<text>";
constexpr std::string_view kWrapperEnd = "</text>";
// Those of HTML, XLIFF and DITA that may cover all of a sentence's words between them.
constexpr std::string_view kInlineElements =
    "a b big em font i s small span strong sub sup tt u code g x bx ex pc ph mrk bpt ept hi uicontrol xref";

class Reader {
 public:
  Reader(Patch& patch, Passages& passages) : patch_(patch), passages_(passages), options_(passages.options) {}

  void read(const XmlNode& block) {
    bool has_own_words = false;
    for (const XmlNode& child : block.children())
      has_own_words = has_own_words || any_char(child.text, is_word_char);
    size_t begin = block.inner.begin;
    InlineText run;
    for (const XmlNode& child : block.children()) {
      if (!holds_split(child) && (has_own_words || !looks_like_block(child))) {
        add(child, run);
        continue;
      }
      finish({begin, child.outer.begin}, std::exchange(run, {}));
      if (!is_among(child, options_.ignored_tags)) read(child);
      begin = child.outer.end;
    }
    finish({begin, block.inner.end}, std::move(run));
  }

 private:
  static bool is_among(const XmlNode& node, const std::vector<std::string>& names) {
    return node.kind == XmlNode::Kind::kElement &&
           (contains(names, node.name) || contains(names, node.qualified(node.name)));
  }

  bool holds_split(const XmlNode& node) const {
    if (node.kind != XmlNode::Kind::kElement || options_.splitting_tags.empty()) return false;
    bool found = false;
    node.walk([&](const XmlNode& inner) {
      found = found || is_among(inner, options_.splitting_tags);
      return !found && !is_among(inner, options_.ignored_tags);
    });
    return found;
  }

  bool looks_like_block(const XmlNode& node) const {
    return options_.finds_structure && node.kind == XmlNode::Kind::kElement &&
           !is_one_of(node.name, kInlineElements) && !is_among(node, options_.non_splitting_tags) &&
           any_char(node.all_text(), is_word_char);
  }

  void add(const XmlNode& node, InlineText& run) const {
    const auto add_markup = [&](Kind kind, Span span) {
      run.items.push_back({kind, "", std::string(node.name), patch_.copier(span)});
    };
    if (node.kind == XmlNode::Kind::kText) return run.add_text(node.text);
    if (node.kind == XmlNode::Kind::kComment) return add_markup(Kind::kPoint, node.outer);
    if (node.kind == XmlNode::Kind::kEntity) return add_markup(Kind::kAtom, node.outer);
    if (node.first == nullptr)
      return add_markup(node.name == "br" ? Kind::kBreak : Kind::kUnknown, node.outer);
    if (is_among(node, options_.ignored_tags)) return add_markup(Kind::kAtom, node.outer);
    add_markup(Kind::kOpen, node.start_tag());
    for (const XmlNode& child : node.children()) add(child, run);
    add_markup(Kind::kClose, node.end_tag());
  }

  void finish(Span span, InlineText run) {
    if (!run.has_words()) return;
    passages_.set_line_ends(run, true);
    const Passage& passage = passages_.add_message(run, {patch_.file().line_of(span.begin)});
    patch_.change(span, [&passage] { return passage.write(escaped_for_xml); });
  }

  Patch& patch_;
  Passages& passages_;
  const TextOptions& options_;
};

}  // namespace

Render read_xml_text(const std::string& text, const std::string& name, Passages& passages) {
  const std::string_view start = std::string_view(text).substr(text.starts_with("\uFEFF") ? 3 : 0);
  const bool is_whole = start.starts_with("<?xml ") || trim(start).starts_with("<!DOCTYPE");
  const auto patch = std::make_shared<Patch>(
      TextFile(is_whole ? text : fmt::format("{}{}{}", kWrapperStart, text, kWrapperEnd), name));
  const XmlTree tree(patch->file());
  Reader(*patch, passages).read(tree.root());
  return [patch, is_whole] {
    const std::string written = patch->write();
    return is_whole ? written
                    : written.substr(kWrapperStart.size(),
                                     written.size() - kWrapperStart.size() - kWrapperEnd.size());
  };
}

}  // namespace termwise::documents
