#include "lm/model.h"

#include "lm/arpa.h"
#include "lm/model_writer.h"

namespace termwise::lm {
namespace {

std::unique_ptr<ArrayReader> open_model(const Path& path, const Workspace& workspace) {
  if (ArrayReader::holds(path, kModelFormat.kind)) return std::make_unique<ArrayReader>(path, kModelFormat);
  const ScratchFolder folder(workspace.folder);
  read_arpa(path, *model_writer(folder.path() / "model", workspace));
  return std::make_unique<ArrayReader>(folder.path() / "model", kModelFormat);
}

}  // namespace

Model::Model(const Path& path, const Workspace& workspace)
    : file_(open_model(path, workspace)), vocabulary_(*file_) {
  const std::span<const uint64_t> slots = file_->next<uint64_t>();
  order_ = static_cast<uint32_t>(slots.size());
  unigrams_ = file_->next<Entry>();
  if (order_ < kLowestOrder || order_ > kHighestOrder || unigrams_.size() != vocabulary_.size())
    file_->fail_damaged();
  for (size_t n = 2; n <= order_; ++n) {
    const std::span<const Entry> entries = file_->next<Entry>();
    if (entries.size() <= slots[n - 1] || entries.back().key != Entry::kEmpty) file_->fail_damaged();
    tables_[n - 2] = {entries.data(), slots[n - 1], entries.size()};
  }
  members_.words = Vocabulary(*file_);
  const Words classes = file_->next<WordId>();
  members_.classes.assign(classes.begin(), classes.end());
  if (!classes.empty() &&
      (classes.size() != members_.words.size() || std::ranges::max(classes) >= vocabulary_.size()))
    file_->fail_damaged();
}

const Entry* Model::find(const Reversed& words, size_t n) const {
  if (n == 1) return &unigrams_[words[0]];
  if (n > order_) return nullptr;
  const uint64_t key = ngram_key(words, n);
  const Entry* entry = lower_bound(n - 2, key);
  return entry->key == key ? entry : nullptr;
}

// A key gives away the sum of its first word and its suffix's key, so that key lies just below the sum. In
// the rare case that two do, the n-gram's prefix tells which it is.
bool Model::spell(uint64_t key, size_t n, Reversed& words) const {
  const uint64_t sum = unextend_hash(key);
  if (n == 2) {
    words[0] = static_cast<WordId>((sum >> 32) - 1);
    words[1] = static_cast<WordId>(sum);
    return std::max(words[0], words[1]) < vocabulary_.size();
  }
  const Entry* suffix = lower_bound(n - 3, sum - std::min<uint64_t>(sum, vocabulary_.size() - 1));
  for (; suffix->key <= sum && suffix->key != Entry::kEmpty; suffix = lower_bound(n - 3, suffix->key + 1)) {
    words[n - 1] = static_cast<WordId>(sum - suffix->key);
    if (spell(suffix->key, n - 1, words) && find(context_of(words), n - 1) != nullptr) return true;
  }
  return false;
}

void Model::each_ngram(size_t n, const std::function<void(const Ngram&)>& visit) const {
  if (n > order_) return;
  for (WordId index = 0;
       const Entry& entry : n == 1 ? unigrams_ : std::span(tables_[n - 2].entries, tables_[n - 2].size)) {
    if (entry.key == Entry::kEmpty) continue;
    Ngram ngram{{index++}, entry.log_probability, entry.log_backoff};
    if (n > 1 && !spell(entry.key, n, ngram.words)) file_->fail_damaged();
    visit(ngram);
  }
}

void Model::write(NgramSink& sink) const {
  std::vector<uint64_t> counts{vocabulary_.size()};
  for (size_t n = 2; n <= order_; ++n) counts.push_back(tables_[n - 2].slots / 2);
  sink.begin(vocabulary_, counts);
  for (size_t n = 1; n <= order_; ++n) {
    sink.begin_order(n);
    each_ngram(n, [&](const Ngram& ngram) { sink.add(ngram); });
  }
  sink.commit();
}

// One order at a time over a block of words: the lookups of a pass do not depend on each other, so their
// cache misses overlap, and no branch depends on what they find.
void Model::score_text(Words text, std::span<float> log_probabilities) const {
  constexpr size_t kBlock = 512;
  constexpr size_t kContext = kHighestOrder - 1;
  constexpr size_t kSize = kContext + kBlock;
  std::array<uint64_t, kSize> keys{};
  std::array<WordId, kSize> history{};  // each word as later words see it
  std::array<float, kSize> scores{};
  std::array<float, kSize> backoffs{};
  std::array<uint16_t, kSize> active{};
  for (size_t block = 0; block < text.size(); block += kBlock) {
    const size_t size = kContext + std::min(kBlock, text.size() - block);
    size_t count = 0;
    for (size_t i = 0; i < size; ++i) {
      const WordId word = block + i < kContext ? kSentenceEnd : text[block + i - kContext];
      history[i] = word == kSentenceEnd ? kSentenceBegin : word;
      keys[i] = word_key(word);
      scores[i] = unigrams_[word].log_probability;
      backoffs[i] = unigrams_[history[i]].log_backoff;
      active[count++] = static_cast<uint16_t>(i);
    }
    for (size_t n = 1; n < order_; ++n) {
      // Every word backs off from its context of n words, unless the longer n-gram is found.
      for (size_t i = 1; i < size; ++i) scores[i] += backoffs[i - 1];
      backoffs.fill(0);
      const size_t first = count > 0 && active[0] < n ? 1 : 0;
      for (size_t a = first; a < count; ++a) {
        const size_t i = active[a];
        keys[i] = extend_hash(keys[i], history[i - n]);
        __builtin_prefetch(home(n - 1, keys[i]), 0, 2);
      }
      size_t kept = 0;
      for (size_t a = first; a < count; ++a) {
        const uint16_t i = active[a];
        const Entry* entry = lower_bound(n - 1, keys[i]);
        const bool found = entry->key == keys[i];
        const std::array<float, 2> score = {scores[i], entry->log_probability};
        const std::array<float, 2> backoff = {0, entry->log_backoff};
        scores[i] = score[found ? 1 : 0];
        backoffs[i] = backoff[found && history[i] != kSentenceBegin ? 1 : 0];
        active[kept] = i;
        kept += found && history[i - n] != kSentenceBegin ? 1 : 0;
      }
      count = kept;
    }
    std::copy(scores.begin() + kContext, scores.begin() + static_cast<ptrdiff_t>(size),
              &log_probabilities[block]);
  }
}

}  // namespace termwise::lm
