// Translating an ICU message a branch at a time.
#pragma once

#include "documents/patch.h"
#include "text/message_format.h"

namespace termwise::documents {

// Adds a line to translate. Its `placeholder`, unless that is empty, stands for a number like `count`.
using AddBranch = std::function<Render(const std::string& text, std::string_view placeholder, size_t count)>;

// The text around a choice moves into its branches, so that each is a whole sentence. A plural gains the
// target language's `categories`. Neither happens if the message holds `codes`, since those cannot be
// repeated.
Render add_icu_message(const IcuMessage& message, size_t codes, const std::vector<std::string>& categories,
                       const AddBranch& add);

}  // namespace termwise::documents
