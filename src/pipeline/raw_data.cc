#include "pipeline/raw_data.h"

#include <fmt/ranges.h>

#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/random.h"
#include "base/strings.h"
#include "formats/lines.h"
#include "glossary/term_files.h"
#include "hiero/training_text.h"
#include "pipeline/segment.h"

namespace termwise {
namespace {

constexpr size_t kBatch = 8192;
constexpr size_t kMostHeldOut = 1000;
constexpr size_t kMostDevPairs = 3000;

class Reader {
 public:
  Reader(const TrainOptions& options, const LanguagePair& languages, const Progress& progress)
      : options_(options), languages_(languages), progress_(progress) {}

  RawData read() {
    const auto keep = [&](SegmentPair&& pair, size_t /*line*/) {
      if (data_.corpus.size() % kBatch == 0) progress_(0);
      data_.corpus.push_back(std::move(pair));
    };
    for (const Path& corpus : options_.corpora) read_corpus(corpus, languages_, keep);
    data_.read = data_.corpus.size();
    clean(data_.corpus);
    if (data_.corpus.empty())
      fail("{}: the corpus has no usable pair ({})", options_.corpora[0].string(),
           data_.read == 0 ? "it is empty" : "each has an empty side");
    remember("corpus", data_.corpus);
    if (options_.dev) {
      read_dev(*options_.dev);
    } else {
      data_.held_out = set_aside(data_.corpus);
    }
    for (const Path& path : options_.glossaries) {
      for (const Term& term : read_term_table(path, languages_, {}).terms)
        data_.entries.push_back({to_nfc(term.source), to_nfc(term.target), {}});
    }
    remember("entries", data_.entries);
    for (const Path& path : options_.mono) add_mono(path);
    return std::move(data_);
  }

 private:
  void remember(std::string_view text) { data_.fingerprint = checksum(text, data_.fingerprint); }
  void remember(std::string_view role, std::span<const SegmentPair> pairs) {
    remember(role);
    for (const SegmentPair& pair : pairs)
      remember(fmt::format("{}\n{}\n{}", pair.source, pair.target, fmt::join(pair.more_targets, "\n")));
  }

  void clean(std::vector<SegmentPair>& pairs) {
    parallel_blocks(pairs.size(), 256, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i)
        pairs[i] = {plain_text(pairs[i].source), plain_text(pairs[i].target), {}};
    });
    data_.empty = std::erase_if(
        pairs, [](const SegmentPair& pair) { return pair.source.empty() || pair.target.empty(); });
    HashSet<uint64_t> seen;
    data_.duplicate = std::erase_if(pairs, [&](const SegmentPair& pair) {
      return !seen.insert(checksum(pair.target, checksum(pair.source))).second;
    });
  }

  std::vector<SegmentPair> set_aside(std::vector<SegmentPair>& pairs) const {
    std::vector<size_t> order(pairs.size());
    std::iota(order.begin(), order.end(), 0);
    Random random(options_.seed);
    shuffle(order, random);
    std::vector<SegmentPair> held_out;
    for (const size_t i : std::span(order).first(std::min(kMostHeldOut, pairs.size() / 10)))
      held_out.push_back(std::exchange(pairs[i], {}));
    std::erase_if(pairs, [](const SegmentPair& pair) { return pair.source.empty(); });
    return held_out;
  }

  void read_dev(const Path& corpus) {
    size_t read = 0;
    read_corpus(corpus, languages_, [&](SegmentPair&& pair, size_t /*line*/) {
      ++read;
      if (trim(pair.source).empty() || trim(pair.target).empty() || data_.dev.size() == kMostDevPairs) return;
      data_.dev.push_back(std::move(pair));
    });
    remember("dev", data_.dev);
    if (data_.dev.empty()) fail("{}: the corpus has no usable pair to tune on", corpus.string());
    if (data_.dev.size() < read)
      options_.on_note(fmt::format("tuning on the first {} usable of {} dev pairs", data_.dev.size(), read));
  }

  void add_mono(const Path& path) {
    LineReader reader(path);
    Text& text = data_.mono.emplace_back();
    remember("mono");
    for (std::vector<std::string> lines; !(lines = reader.next_batch(kBatch)).empty();) {
      progress_(1);
      std::vector<std::vector<std::string>> words(lines.size());
      parallel_for(lines.size(), [&](size_t i) {
        words[i] = hiero::target_words(plain_text(lines[i]), languages_.target);
      });
      for (size_t i = 0; i < lines.size(); ++i) {
        remember(lines[i]);
        if (!words[i].empty()) text.add(words[i]);
      }
    }
    if (text.sentences.size() == 0) fail("{}: the file has no text", reader.name());
  }

  const TrainOptions& options_;
  const LanguagePair& languages_;
  const Progress& progress_;
  RawData data_;
};

}  // namespace

bool is_mismatched(const SegmentPair& pair, size_t source_tokens, size_t target_tokens) {
  const auto [shorter, longer] = std::minmax(source_tokens, target_tokens);
  return longer > 3 * shorter + 6 || (pair.source == pair.target && split_words(pair.source).size() >= 4);
}

RawData read_raw_data(const TrainOptions& options, const LanguagePair& languages, const Progress& progress) {
  return Reader(options, languages, progress).read();
}

}  // namespace termwise
