// Reading a termbase in TBX: the 2008 form (martif), and version 3 in both of its styles.
#pragma once

#include "glossary/term_files.h"

namespace termwise {

// Each source term of a concept gets each of its target terms, with the target's status.
TermFile read_tbx(const Path& path, const LanguagePair& languages);

}  // namespace termwise
