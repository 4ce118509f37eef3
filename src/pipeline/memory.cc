#include "termwise/memory.h"

#include <ranges>

#include "formats/bilingual.h"
#include "formats/coded_line.h"
#include "formats/corpus.h"
#include "pipeline/memory_index.h"

namespace termwise {

Memory Memory::read(const std::vector<std::filesystem::path>& files, const std::string& from,
                    const std::string& to, const TableOptions& options) {
  Memory memory;
  if (files.empty()) return memory;
  const auto index = std::make_shared<MemoryIndex>(LanguagePair{Language(from), Language(to)});
  // As a document would put it to the translator, so that the two compare equal.
  const auto add = [&](const InlineText& source, const InlineText& target) {
    const CodedLine line(source);
    const std::optional<std::string> translation = line.line_of(target);
    if (translation) index->add(line.text(), *translation);
    // Without its codes, it serves text that has none.
    if (!translation || line.codes() > 0) index->add(source.plain(), target.plain());
  };
  for (const Path& path : std::views::reverse(files)) {
    if (is_bilingual(path)) {
      memory.notes_.push_back(read_finished(
          path, index->languages(), [&](const BilingualEntry& entry) { add(entry.source, entry.target); }));
      continue;
    }
    read_corpus(path, index->languages(), {options}, [&](const SegmentPair& pair, size_t /*line*/) {
      add(InlineText::of(pair.source), InlineText::of(pair.target));
    });
  }
  memory.index_ = index;
  return memory;
}

}  // namespace termwise
