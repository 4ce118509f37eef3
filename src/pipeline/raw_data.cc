#include "pipeline/raw_data.h"

#include <fmt/ranges.h>

#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/random.h"
#include "base/strings.h"
#include "formats/lines.h"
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
    std::vector<SegmentPair> batch;
    const auto take = [&](SegmentPair&& pair, size_t /*line*/) {
      batch.push_back(std::move(pair));
      if (batch.size() == kBatch) keep_usable(std::exchange(batch, {}));
    };
    for (const Path& corpus : options_.corpora)
      read_corpus(corpus, languages_, {options_.tables, options_.on_note}, take);
    keep_usable(std::move(batch));
    if (data_.corpus.empty())
      fail("{}: the corpus has no usable pair ({})", options_.corpora[0].string(),
           data_.read == 0 ? "it is empty" : "each has an empty side");
    remember("corpus", data_.corpus);
    if (options_.dev) {
      read_dev(*options_.dev);
    } else {
      data_.held_out = set_aside(data_.corpus);
    }
    const Glossary glossary =
        Glossary::read(options_.glossaries, {options_.from, options_.to, options_.tables});
    for (const Term& term : glossary.terms()) data_.entries.push_back({term.source, term.target, {}});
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

  void keep_usable(std::vector<SegmentPair> pairs) {
    progress_(0);
    parallel_blocks(pairs.size(), 256, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i)
        pairs[i] = {plain_text(pairs[i].source), plain_text(pairs[i].target), {}};
    });
    data_.read += pairs.size();
    for (SegmentPair& pair : pairs) {
      if (pair.source.empty() || pair.target.empty()) {
        ++data_.empty;
      } else if (!seen_.insert(checksum(pair.target, checksum(pair.source))).second) {
        ++data_.duplicate;
      } else {
        data_.corpus.push_back(std::move(pair));
      }
    }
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
    read_corpus(
        corpus, languages_, {options_.tables, options_.on_note}, [&](SegmentPair&& pair, size_t /*line*/) {
          ++read;
          if (trim(pair.source).empty() || trim(pair.target).empty() || data_.dev.size() == kMostDevPairs)
            return;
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
  HashSet<uint64_t> seen_;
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
