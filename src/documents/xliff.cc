// XLIFF 1.x and 2.x: each open segment gets a target that waits for review.
#include "formats/xliff.h"

#include "base/strings.h"
#include "documents/readers.h"
#include "formats/start_tag.h"
#include "formats/xml_inlines.h"
#include "text/escaping.h"

namespace termwise::documents {
namespace {

using State = XliffSegment::State;

std::string opened(std::string tag) {
  return tag.ends_with("/>") ? tag.erase(tag.size() - 2, 1) : std::move(tag);
}

class Reader {
 public:
  Reader(Patch& patch, Passages& passages) : patch_(patch), passages_(passages), tree_(patch.file()) {}

  void read() {
    const XmlNode& root = tree_.root();
    if (root.name != "xliff")
      patch_.file().fail_at(root.outer.begin, "the file is not XLIFF: its root is <{}>", root.name);
    is_second_ = !root.attribute("srcLang").empty() || root.attribute("version").starts_with('2');
    root.walk([&](const XmlNode& node) {
      if (node.name != (is_second_ ? "xliff" : "file")) return true;
      read_file(node);
      return false;
    });
  }

 private:
  // `file` is the element that names the languages.
  void read_file(const XmlNode& file) {
    std::vector<XliffSegment> segments;
    file.walk([&](const XmlNode& node) {
      if (!is_one_of(node.name, "trans-unit unit")) return true;
      std::ranges::copy_if(segments_of(node, passages_.name), std::back_inserter(segments),
                           [](const XliffSegment& segment) {
                             return segment.is_translatable && segment.source->first != nullptr;
                           });
      return false;
    });
    // Some tools start each target as a copy of its source, and give it no state.
    const auto is_unstated = [](const XliffSegment& s) {
      return s.state == State::kFinished && !s.is_stated;
    };
    const auto is_real = [&](const XliffSegment& s) {
      return is_unstated(s) && s.source->all_text() != s.target->all_text();
    };
    const bool are_copies =
        std::ranges::none_of(segments, is_real) && std::ranges::none_of(segments, [](const XliffSegment& s) {
          return s.state == State::kOpen || s.is_stated;
        });
    for (XliffSegment& segment : segments) {
      if (are_copies || (segment.state == State::kDraft && passages_.redoes_drafts))
        segment.state = State::kOpen;
      if (segment.state == State::kDraft)
        passages_.leave("a translation that waits for review was left; --redo-drafts replaces it",
                        segment.unit->line);
    }
    const auto [from, to] = xliff_languages(file);
    std::erase_if(segments, [](const XliffSegment& segment) { return segment.state != State::kOpen; });
    target_language_ = to;
    if (passages_.check_languages(from, to, file.line)) {
      target_language_ = passages_.languages.target.standard_tag();
      patch_.change(
          file.start_tag(),
          with_attribute(start_tag(file), is_second_ ? "trgLang" : "target-language", target_language_));
    }
    for (size_t first = 0, end = 1; first < segments.size(); first = end++) {
      while (end < segments.size() && segments[end].unit == segments[first].unit) ++end;
      add_unit(std::span(segments).subspan(first, end - first));
    }
  }

  std::string start_tag(const XmlNode& node) const { return std::string(patch_.text(node.start_tag())); }
  static std::string end_tag(const XmlNode& node) { return "</" + node.qualified(node.name) + '>'; }

  // An element with a new content, even if its tag was an empty one.
  Render filled(const XmlNode& element, const Passage& passage) const {
    return [&passage, start = opened(start_tag(element)), end = end_tag(element)] {
      return start + passage.write(escaped_for_xml) + end;
    };
  }

  // The open segments of one unit.
  void add_unit(std::span<const XliffSegment> segments) {
    const XmlNode& unit = *segments[0].unit;
    const XmlNode* target = unit.child("target");
    const bool is_marked = segments[0].source->name == "mrk";
    // Its content is the model for the target's.
    const XmlNode& model = is_marked && segments[0].target != nullptr
                               ? *target
                               : *unit.child(is_marked ? "seg-source" : "source");
    std::vector<const Passage*> passages;
    std::map<size_t, std::pair<size_t, Render>> parts;
    for (const XliffSegment& segment : segments) {
      const std::string_view id = (is_second_ ? *unit.parent : unit).attribute("id");
      const Passage& passage = passages_.add_message(read_inlines(*segment.source, patch_.text()),
                                                     {segment.source->line, std::string(id)});
      passages.push_back(&passage);
      const XmlNode& mark = &model == target ? *segment.target : *segment.source;
      if (is_marked) parts[mark.outer.begin] = {mark.outer.end, filled(mark, passage)};
      if (!is_marked)
        parts[model.inner.begin] = {model.inner.end, [&passage] { return passage.write(escaped_for_xml); }};
    }
    std::string start = target != nullptr ? opened(start_tag(*target)) : '<' + unit.qualified("target") + '>';
    if (find_attribute(start, 0, "xml:lang")) start = with_attribute(start, "xml:lang", target_language_);
    if (const std::string_view space = unit.child("source")->attribute("space"); !space.empty())
      start = with_attribute(start, "xml:space", space);
    const XmlNode& before = *unit.child(unit.child("seg-source") != nullptr ? "seg-source" : "source");
    if (target == nullptr) start.insert(0, patch_.indent_before(before.outer.begin));
    patch_.change(target != nullptr ? target->outer : Span{before.outer.end, before.outer.end},
                  [=, &patch = patch_, inner = model.inner, end = "</" + unit.qualified("target") + '>',
                   states = !is_second_] {
                    const bool is_remembered = std::ranges::all_of(passages, &Passage::is_from_memory);
                    std::string result =
                        !states ? start
                                : with_attribute(with_attribute(start, "state", "needs-review-translation"),
                                                 "state-qualifier",
                                                 is_remembered ? "leveraged-tm" : "leveraged-mt");
                    size_t at = inner.begin;
                    for (const auto& [begin, part] : parts) {
                      result.append(patch.text({at, begin})).append(part.second());
                      at = part.first;
                    }
                    return result.append(patch.text({at, inner.end})).append(end);
                  });
    mark_unit(unit);
  }

  void mark_unit(const XmlNode& unit) {
    if (is_second_)
      patch_.change(unit.start_tag(), with_attribute(with_attribute(start_tag(unit), "state", "initial"),
                                                     "subState", kUnreviewed));
    if (unit.attribute("approved") == "yes")
      patch_.change(unit.start_tag(), with_attribute(start_tag(unit), "approved", "no"));
  }

  Patch& patch_;
  Passages& passages_;
  XmlTree tree_;
  bool is_second_ = false;
  std::string target_language_;
};

}  // namespace

Render read_xliff(std::string bytes, Passages& passages) {
  const auto patch =
      std::make_shared<Patch>(TextFile::declaring(std::move(bytes), passages.name, find_xml_encoding));
  Reader(*patch, passages).read();
  return [patch] { return patch->write(); };
}

}  // namespace termwise::documents
