// jieba's dictionary: Chinese words with a part of speech and their frequency in general text.
#pragma once

#include "base/files.h"
#include "base/hash.h"

namespace termwise::mining {

class ChineseLexicon {
 public:
  struct Entry {
    uint32_t frequency = 0;
    std::string_view tag;  // of the ICTCLAS set; empty for a word that is not listed

    // Of a person, place or organisation.
    bool is_name() const { return tag.starts_with("nr") || tag == "ns" || tag == "nt"; }
  };

  // The file that came with the program.
  static Path installed();

  explicit ChineseLexicon(const Path& path = installed());

  Entry find(std::string_view word) const;

 private:
  MappedFile file_;
  HashMap<std::string_view, Entry> entries_;
};

}  // namespace termwise::mining
