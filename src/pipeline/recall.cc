#include "pipeline/recall.h"

#include <algorithm>

#include "base/strings.h"

namespace termwise {
namespace {

// A memory cannot tell where a tag goes that its own entry lacks.
bool has_inner_tag(const Segment& segment, const Segment::Sentence& sentence) {
  const auto later = std::ranges::upper_bound(segment.tags, sentence.begin, {}, &LiftedTag::at);
  return later != segment.tags.end() && later->at < sentence.begin + sentence.source.text.size();
}

}  // namespace

Recall recall(const MemoryIndex* memory, const Segmenter& segmenter, const Line& line, const Segment& segment,
              const Glossary& glossary) {
  Recall result{.sentences = std::vector<std::string>(segment.sentences.size())};
  if (memory == nullptr) return result;
  bool is_overruled = false;
  const auto find = [&](const Line& source) -> std::optional<Translation> {
    const std::string_view text = trim(source.text);
    const std::string before = source.text.substr(0, source.text.find(text));
    const std::vector<std::string_view> targets = memory->find(text);
    for (const std::string_view target : targets) {
      // A line gives one line, however its translation was wrapped.
      const std::string spaced = before + replaced(target, "\n", contains(text, '\n') ? "\n" : " ") +
                                 source.text.substr(before.size() + text.size());
      if (Translation found = review(segmenter, source, spaced, glossary); keeps_promise(found)) return found;
    }
    is_overruled = is_overruled || !targets.empty();
    return std::nullopt;
  };
  result.whole = find(line);
  if (result.whole) result.whole->memory = MemoryUse::kUsed;
  if (result.whole) return result;
  size_t found = 0;
  for (size_t s = 0; s < segment.sentences.size(); ++s) {
    const Segment::Sentence& sentence = segment.sentences[s];
    if (has_inner_tag(segment, sentence) || sentence.source.text == trim(line.text)) continue;
    if (const auto translation = find({sentence.source.text, line.terms, line.is_label})) {
      result.sentences[s] = translation->text();
      ++found;
    }
  }
  if (found > 0) result.use = found == segment.sentences.size() ? MemoryUse::kUsed : MemoryUse::kPartly;
  if (is_overruled && result.use != MemoryUse::kUsed) result.use = MemoryUse::kOverruled;
  return result;
}

}  // namespace termwise
