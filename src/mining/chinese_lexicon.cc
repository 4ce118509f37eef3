#include "mining/chinese_lexicon.h"

#include "base/fail.h"
#include "base/strings.h"

namespace termwise::mining {
namespace {

Path existing(const Path& path) {
  if (!std::filesystem::exists(path))
    fail("{}: the Chinese lexicon is missing; ./run build installs it", path.string());
  return path;
}

}  // namespace

Path ChineseLexicon::installed() { return Path(TERMWISE_CHINESE_LEXICON) / "dict.txt"; }

ChineseLexicon::ChineseLexicon(const Path& path) : file_(existing(path)) {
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
