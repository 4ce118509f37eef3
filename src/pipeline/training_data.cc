#include "pipeline/training_data.h"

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

struct Dropped {
  size_t empty = 0;
  size_t duplicate = 0;
  size_t mismatched = 0;
  size_t too_long = 0;
};

// One side is several times as long as the other, or a whole sentence was left untranslated.
bool is_mismatched(const SegmentPair& raw, const hiero::TrainingPair& pair) {
  const auto [shorter, longer] = std::minmax({pair.source.size(), pair.target.size()});
  return longer > 3 * shorter + 6 || (raw.source == raw.target && split_words(raw.source).size() >= 4);
}

class Reader {
 public:
  Reader(const TrainOptions& options, const LanguagePair& languages, const Progress& progress)
      : options_(options), languages_(languages), progress_(progress) {}

  TrainingData read() {
    std::vector<SegmentPair> pairs;
    const auto keep = [&](SegmentPair&& pair, size_t /*line*/) {
      if (pairs.size() % kBatch == 0) progress_(0);
      pairs.push_back(std::move(pair));
    };
    for (const Path& corpus : options_.corpora) read_corpus(corpus, languages_, keep);
    const size_t read = pairs.size();
    clean(pairs);
    const std::vector<SegmentPair> held_out = options_.dev ? std::vector<SegmentPair>() : set_aside(pairs);
    add(pairs, Role::kCorpus);
    if (data_.pairs() == 0) {
      fail("{}: the corpus has no usable pair ({})", options_.corpora[0].string(),
           read == 0 ? "it is empty" : summary());
    }
    const size_t usable = data_.pairs();
    add_glossaries();
    add(held_out, Role::kHeldOut);
    data_.held_out = data_.dev.size();
    options_.on_note(fmt::format("kept {} of {} pairs; {}", usable + data_.held_out, read, summary()));
    if (options_.dev) read_dev(*options_.dev);
    for (const Path& path : options_.mono) add_mono(path);
    return std::move(data_);
  }

 private:
  std::string summary() const {
    return fmt::format("dropped {} empty, {} duplicate, {} mismatched and {} over {} tokens", dropped_.empty,
                       dropped_.duplicate, dropped_.mismatched, dropped_.too_long, kLongestTrainingSentence);
  }

  void remember(std::string_view text) { data_.fingerprint = checksum(text, data_.fingerprint); }

  void clean(std::vector<SegmentPair>& pairs) {
    parallel_blocks(pairs.size(), 256, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i)
        pairs[i] = {plain_text(pairs[i].source), plain_text(pairs[i].target), {}};
    });
    dropped_.empty = std::erase_if(
        pairs, [](const SegmentPair& pair) { return pair.source.empty() || pair.target.empty(); });
    HashSet<uint64_t> seen;
    dropped_.duplicate = std::erase_if(pairs, [&](const SegmentPair& pair) {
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

  enum class Role : uint8_t { kCorpus, kEntries, kHeldOut };

  void add(std::span<const SegmentPair> pairs, Role role) {
    for (size_t first = 0; first < pairs.size(); first += kBatch) {
      if (role == Role::kCorpus) progress_(static_cast<double>(first) / static_cast<double>(pairs.size()));
      const std::span<const SegmentPair> batch = pairs.subspan(first, std::min(kBatch, pairs.size() - first));
      std::vector<hiero::TrainingPair> tokenized(batch.size());
      parallel_blocks(batch.size(), 64, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
          tokenized[i] = hiero::make_training_pair(batch[i].source, batch[i].target, languages_);
      });
      std::vector<const hiero::TrainingPair*> kept;
      for (size_t i = 0; i < batch.size(); ++i) {
        if (std::max(tokenized[i].source.size(), tokenized[i].target.size()) > kLongestTrainingSentence) {
          ++dropped_.too_long;
        } else if (is_mismatched(batch[i], tokenized[i])) {
          ++dropped_.mismatched;
        } else {
          if (role == Role::kEntries) hiero::tie_together(tokenized[i]);
          kept.push_back(&tokenized[i]);
          data_.known_links.add(tokenized[i].known_links);
          remember(batch[i].source);
          remember(batch[i].target);
          if (role == Role::kHeldOut) data_.dev.push_back(batch[i]);
        }
      }
      parallel_invoke({[&] {
                         for (const auto* pair : kept) data_.source.add(pair->source);
                       },
                       [&] {
                         for (const auto* pair : kept) data_.target.add(pair->target);
                       }});
    }
  }

  void add_glossaries() {
    for (const Path& path : options_.glossaries) {
      std::vector<SegmentPair> entries;
      for (const Term& term : read_term_table(path, languages_, {}).terms)
        entries.push_back({to_nfc(term.source), to_nfc(term.target), {}});
      remember("entries");
      add(entries, Role::kEntries);
    }
  }

  void read_dev(const Path& corpus) {
    size_t read = 0;
    remember("dev");
    read_corpus(corpus, languages_, [&](SegmentPair&& pair, size_t /*line*/) {
      ++read;
      if (trim(pair.source).empty() || trim(pair.target).empty() || data_.dev.size() == kMostDevPairs) return;
      remember(fmt::format("{}\n{}\n{}", pair.source, pair.target, fmt::join(pair.more_targets, "\n")));
      data_.dev.push_back(std::move(pair));
    });
    if (data_.dev.empty()) fail("{}: the corpus has no usable pair to tune on", corpus.string());
    if (data_.dev.size() < read)
      options_.on_note(fmt::format("tuning on the first {} usable of {} dev pairs", data_.dev.size(), read));
  }

  void add_mono(const Path& path) {
    LineReader reader(path);
    const size_t before = data_.mono.sentences.size();
    for (std::vector<std::string> lines; !(lines = reader.next_batch(kBatch)).empty();) {
      progress_(1);
      std::vector<std::vector<std::string>> words(lines.size());
      parallel_for(lines.size(), [&](size_t i) {
        words[i] = hiero::target_words(plain_text(lines[i]), languages_.target);
      });
      for (size_t i = 0; i < lines.size(); ++i) {
        remember(lines[i]);
        if (!words[i].empty()) data_.mono.add(words[i]);
      }
    }
    if (data_.mono.sentences.size() == before) fail("{}: the file has no text", reader.name());
  }

  const TrainOptions& options_;
  const LanguagePair& languages_;
  const Progress& progress_;
  TrainingData data_;
  Dropped dropped_;
};

}  // namespace

TrainingData read_training_data(const TrainOptions& options, const LanguagePair& languages,
                                const Progress& progress) {
  return Reader(options, languages, progress).read();
}

}  // namespace termwise
