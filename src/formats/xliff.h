// The segments of XLIFF 1.x and 2.x, and how far their translation has come.
#pragma once

#include "formats/xml.h"

namespace termwise {

// In XLIFF 2, a state of its own marks a translation that nobody has read.
constexpr std::string_view kUnreviewed = "termwise:needs-review";

struct XliffSegment {
  enum class State : uint8_t { kOpen, kDraft, kFinished };

  const XmlNode* unit;    // a trans-unit, or a segment of XLIFF 2
  const XmlNode* source;  // its source, or a mrk in its seg-source
  const XmlNode* target;  // its target, or a mrk in that; null if there is none
  State state;
  bool is_stated;  // whether the file says so; if not, any text counts as finished
  bool is_translatable;
};

// `unit` is a trans-unit, or a unit of XLIFF 2.
std::vector<XliffSegment> segments_of(const XmlNode& unit, const std::string& file);

// The codes of the source and the target language that hold for an element; either may be empty.
std::pair<std::string_view, std::string_view> xliff_languages(const XmlNode& element);

}  // namespace termwise
