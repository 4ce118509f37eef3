#include "mining/chinese_lexicon.h"

#include "base/installation.h"
#include "base/strings.h"

namespace termwise::mining {

Path ChineseLexicon::installed() { return installed_data("chinese.txt"); }

ChineseLexicon::ChineseLexicon(const Path& path) : file_(path) {
  for (const std::string_view line : split_any(file_.bytes(), "\r\n")) {
    if (const std::vector<std::string_view> fields = split(line, " "); fields.size() == 3)
      entries_[fields[0]] = {parse_number<uint32_t>(fields[1]).value_or(0), fields[2]};
  }
}

ChineseLexicon::Entry ChineseLexicon::find(std::string_view word) const {
  const auto found = entries_.find(word);
  return found == entries_.end() ? Entry() : found->second;
}

}  // namespace termwise::mining
