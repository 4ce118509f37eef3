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

// For an element in the namespace of `like`.
std::string end_tag(const XmlNode& like, std::string_view name) { return "</" + like.qualified(name) + '>'; }

// memoQ and Phrase lock a unit, and Trados each of its segments.
bool is_locked(const XliffSegment& segment) {
  const auto locks = [](const XmlNode& node) {
    return is_one_of(node.attribute("locked"), "true locked yes 1");
  };
  if (locks(*segment.unit)) return true;
  const XmlNode* definitions = segment.unit->child("seg-defs");
  if (definitions == nullptr) return false;
  // A segment that was divided in Trados has a space in its id, which its mark spells out.
  const std::string id = replaced(segment.source->attribute("mid"), "_x0020_", " ");
  for (const XmlNode& node : definitions->children()) {
    if (locks(node) && (id.empty() || node.attribute("id") == id)) return true;
  }
  return false;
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
    const bool are_copies = std::ranges::all_of(segments, [](const XliffSegment& s) {
      return s.state == State::kFinished && !s.is_stated && s.source->all_text() == s.target->all_text();
    });
    for (XliffSegment& segment : segments) {
      if (are_copies || (segment.state == State::kDraft && passages_.redoes_drafts))
        segment.state = State::kOpen;
      if (segment.state != State::kFinished && is_locked(segment)) {
        segment.state = State::kFinished;
        passages_.leave("a locked segment was left", segment.unit->line);
      }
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

  // The content of a target, given the open segments of its unit and a passage for each.
  Render target_content(std::span<const XliffSegment> segments,
                        const std::vector<const Passage*>& passages) const {
    if (segments[0].source->name != "mrk")
      return [passage = passages[0]] { return passage->write(escaped_for_xml); };
    // The marks are filled in, in the old target if that has them, and else in a copy of the divided source.
    const bool has_marks = segments[0].target != nullptr;
    std::map<size_t, std::pair<size_t, Render>> filled;
    for (size_t i = 0; i < segments.size(); ++i) {
      const XmlNode& mark = has_marks ? *segments[i].target : *segments[i].source;
      filled[mark.outer.begin] = {mark.outer.end, [passage = passages[i], start = opened(start_tag(mark)),
                                                   end = end_tag(mark, "mrk")] {
                                    return fmt::format("{}{}{}", start, passage->write(escaped_for_xml), end);
                                  }};
    }
    return [filled, &patch = patch_,
            frame = segments[0].unit->child(has_marks ? "target" : "seg-source")->inner] {
      std::string content;
      size_t at = frame.begin;
      for (const auto& [begin, mark] : filled) {
        content.append(patch.text({at, begin})).append(mark.second());
        at = mark.first;
      }
      return content.append(patch.text({at, frame.end}));
    };
  }

  // The open segments of one unit.
  void add_unit(std::span<const XliffSegment> segments) {
    const XmlNode& unit = *segments[0].unit;
    const std::string id((is_second_ ? *unit.parent : unit).attribute("id"));
    std::vector<const Passage*> passages;
    for (const XliffSegment& segment : segments)
      passages.push_back(
          &passages_.add_message(read_inlines(*segment.source, patch_.text()), {segment.source->line, id}));

    const XmlNode* target = unit.child("target");
    std::string start = target != nullptr ? opened(start_tag(*target)) : '<' + unit.qualified("target") + '>';
    if (find_attribute(start, 0, "xml:lang")) start = with_attribute(start, "xml:lang", target_language_);
    if (const std::string_view space = unit.child("source")->attribute("space"); !space.empty())
      start = with_attribute(start, "xml:space", space);
    if (!is_second_) start = with_attribute(start, "state", "needs-review-translation");

    const Span before = unit.child(unit.child("seg-source") != nullptr ? "seg-source" : "source")->outer;
    const std::string indent(target == nullptr ? patch_.indent_before(before.begin) : "");
    const Render write = [=, content = target_content(segments, passages), is_second = is_second_,
                          end = end_tag(target != nullptr ? *target : unit, "target")] {
      const char* origin =
          std::ranges::all_of(passages, &Passage::is_from_memory) ? "leveraged-tm" : "leveraged-mt";
      return indent + (is_second ? start : with_attribute(start, "state-qualifier", origin)) + content() +
             end;
    };
    patch_.change(target != nullptr ? target->outer : Span{before.end, before.end}, write);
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
  return patched_by<Reader>(TextFile::declaring(std::move(bytes), passages.name, find_xml_encoding),
                            passages);
}

}  // namespace termwise::documents
