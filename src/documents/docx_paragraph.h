// A WordprocessingML paragraph (ECMA-376) as text with inline markup, and back as runs.
#pragma once

#include "documents/passages.h"
#include "formats/xml.h"

namespace termwise::documents {

// `code_styles` are the ids of the styles whose text is left alone.
void add_paragraph(const XmlNode& paragraph, const StringSet& code_styles, const LineOrigin& origin,
                   Patch& patch, Passages& passages);

}  // namespace termwise::documents
