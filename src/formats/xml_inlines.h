// The inline elements of TMX and of XLIFF 1 and 2, which share their names.
#pragma once

#include "formats/inline_text.h"
#include "formats/xml.h"

namespace termwise {

// The content of a seg, a source or a target. Markup is cut from `file`, the text of an XmlTree, which must
// outlive the result; without one there is none to write.
InlineText read_inlines(const XmlNode& content, std::string_view file = {});

}  // namespace termwise
