// A glossary, in any of the forms in which a caller may give one.
#pragma once

#include "calls.h"

namespace termwise::python {

using TermMap = std::map<std::string, OneOrMore<std::string>>;
using TermList = std::vector<std::variant<Term, std::pair<std::string, std::string>>>;
using AnyGlossary = std::optional<std::variant<Glossary, TermMap, TermList>>;

// The languages are for terms that are not yet a Glossary.
Glossary as_glossary(const AnyGlossary& given, Text from, Text to);

void bind_glossaries(nb::module_& module);

}  // namespace termwise::python
