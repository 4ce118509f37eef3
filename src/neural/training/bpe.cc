#include "neural/training/bpe.h"

#include <sentencepiece_processor.h>
#include <sentencepiece_trainer.h>

#include <atomic>
#include <ranges>
#include <set>

#include "base/fail.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "text/unicode.h"

namespace termwise::neural {
namespace {

// Merges are counted on a sample of this many bytes for each merge.
constexpr size_t kSampleBytesPerMerge = 1000;
// A rarer piece would hardly be learnt, so the target is cut further there.
constexpr size_t kLeastUses = 3;
constexpr PieceId kEnd = 0;
constexpr PieceId kStart = 1;
constexpr PieceId kUnknown = 2;

void check(const sentencepiece::util::Status& status) {
  if (!status.ok()) fail("cannot learn subwords: {}", status.ToString());
}

// Every character of the corpus, and those of the stand-ins and of numbers.
std::set<char32_t> alphabet_of(std::span<const SegmentPair> pairs) {
  std::vector<bool> seen(0x110000);
  for (const SegmentPair& pair : pairs) {
    for (const std::string_view text : {std::string_view(pair.source), std::string_view(pair.target)}) {
      for (size_t at = 0; at < text.size();) seen[next_char(text, at)] = true;
    }
  }
  std::set<char32_t> alphabet;
  for (char32_t c = '!'; c < seen.size(); ++c) {
    if (seen[c] || (c < 0x80 && is_word_char(c))) alphabet.insert(c);
  }
  // SentencePiece keeps the last two for itself.
  for (const char32_t reserved : {first_char(kBarrier), U'\u2581', U'\u2585'}) alphabet.erase(reserved);
  return alphabet;
}

std::string learn_merges(std::span<const SegmentPair> pairs, size_t merges) {
  size_t bytes = 0;
  for (const SegmentPair& pair : pairs) bytes += pair.source.size() + pair.target.size();
  std::vector<std::string> sample;
  for (size_t i = 0; i < pairs.size(); i += 1 + bytes / (merges * kSampleBytesPerMerge)) {
    for (const std::string& text : {pairs[i].source, pairs[i].target}) {
      if (!text.contains(kBarrier)) sample.push_back(text);
    }
  }
  const std::set<char32_t> alphabet = alphabet_of(pairs);
  for (const char32_t c : alphabet) append_char(sample.emplace_back(), c);
  std::string model;
  check(sentencepiece::SentencePieceTrainer::Train(
      {{"model_type", "bpe"},
       {"vocab_size", std::to_string(alphabet.size() + merges + 2)},
       {"hard_vocab_limit", "false"},
       {"character_coverage", "1"},
       {"normalization_rule_name", "identity"},
       {"split_digits", "true"},
       {"bos_id", "-1"},
       {"eos_id", "-1"},
       {"num_threads", "1"},
       {"minloglevel", "2"}},
      sample, &model));
  return model;
}

std::vector<size_t> count_in_targets(const sentencepiece::SentencePieceProcessor& segmenter,
                                     std::span<const SegmentPair> pairs) {
  // No piece crosses a space, so each word is cut only once.
  HashMap<std::string_view, size_t> words;
  for (const SegmentPair& pair : pairs) {
    for (const auto word : std::views::split(pair.target, ' ')) ++words[std::string_view(word)];
  }
  const std::vector listed(words.begin(), words.end());
  std::vector<size_t> counts(segmenter.GetPieceSize());
  parallel_for(listed.size(), [&](size_t i) {
    for (const int id : segmenter.EncodeAsIds(listed[i].first))
      std::atomic_ref(counts[id]) += listed[i].second;
  });
  return counts;
}

}  // namespace

void learn_subwords(std::span<const SegmentPair> pairs, size_t merges, const Direction& direction,
                    const Path& folder, Architecture& shape) {
  const std::string model = learn_merges(pairs, merges);
  sentencepiece::SentencePieceProcessor segmenter;
  check(segmenter.LoadFromSerializedProto(model));
  const std::vector<size_t> counts = count_in_targets(segmenter, pairs);
  std::set<char32_t> written{U'\u2581'};
  for (size_t id = 1; id < counts.size(); ++id) {
    const std::string& piece = segmenter.IdToPiece(id);
    for (size_t at = 0; counts[id] > 0 && at < piece.size();) written.insert(next_char(piece, at));
  }

  PieceLists lists{.target = std::vector<std::string>(kUnknown + 1),
                   .source_unknown = kUnknown,
                   .source_end = kEnd,
                   .target_unknown = kUnknown,
                   .directions = {direction},
                   .usual_target = direction.to};
  std::vector<std::string> only_read;
  for (size_t id = 1; id < counts.size(); ++id) {
    const std::string& piece = segmenter.IdToPiece(id);
    const bool is_letter =
        count_chars(piece) == 1 && (piece.size() == 1 || written.contains(first_char(piece)));
    (is_letter || counts[id] >= kLeastUses ? lists.target : only_read).push_back(piece);
  }
  lists.target.resize(lists.target.size() + kTags);
  lists.source = lists.target;
  lists.source.append_range(only_read);
  shape.pieces = lists.source.size();
  shape.targets = lists.target.size();
  shape.start = kStart;
  shape.end = kEnd;

  check(segmenter.SetVocabulary({lists.target.begin(), lists.target.end()}));
  write_file(folder / "source.spm", model);
  write_file(folder / "target.spm", segmenter.serialized_model_proto());
  Subwords::store(folder / kSubwordsFile, lists, folder / "source.spm", folder / "target.spm");
}

}  // namespace termwise::neural
