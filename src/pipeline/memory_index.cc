#include "pipeline/memory_index.h"

#include "base/files.h"
#include "text/unicode.h"

namespace termwise {
namespace {
// Each is checked against the glossary.
constexpr size_t kMostFound = 20;
}  // namespace

MemoryIndex::Key MemoryIndex::key_of(std::string_view source) {
  const std::string text = to_nfc(trim(source));
  return {checksum(text, 1), checksum(text, 2)};
}

std::string_view MemoryIndex::target_of(size_t entry) const {
  return Span{entries_[entry - 1].end, entries_[entry].end}.in(targets_);
}

void MemoryIndex::add(std::string_view source, std::string_view target) {
  target = trim(target);
  if (trim(source).empty() || target.empty()) return;
  size_t& latest = latest_[key_of(source)];
  if (latest != 0 && target_of(latest) == target) return;
  targets_ += target;
  entries_.push_back({targets_.size(), latest});
  latest = entries_.size() - 1;
}

std::vector<std::string_view> MemoryIndex::find(std::string_view source) const {
  std::vector<std::string_view> targets;
  const auto found = latest_.find(key_of(source));
  for (size_t entry = found == latest_.end() ? 0 : found->second; entry != 0 && targets.size() < kMostFound;
       entry = entries_[entry].earlier)
    targets.push_back(target_of(entry));
  return targets;
}

}  // namespace termwise
