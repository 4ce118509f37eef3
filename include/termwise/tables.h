// How to read tables, for glossaries and corpora alike.
#pragma once

#include <string>

namespace termwise {

struct TableOptions {
  // A heading or a number from 1, for files whose header does not name the languages.
  std::string source_column;
  std::string target_column;
  // Of text files without a byte-order mark, such as "windows-1252". Empty is UTF-8.
  std::string encoding;
};

}  // namespace termwise
