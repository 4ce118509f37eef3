#include "lm/arpa.h"

#include <fmt/compile.h>

#include <cmath>

#include "base/fail.h"
#include "base/strings.h"
#include "formats/lines.h"
#include "text/unicode.h"

namespace termwise::lm {
namespace {

// For a file without <unk> or a sentence marker, as other readers of the format have it.
constexpr float kMissingWord = -100;

class ArpaWriter : public NgramSink {
 public:
  explicit ArpaWriter(const Path& path) : file_(path) {}

  void begin(const Vocabulary& vocabulary, const std::vector<uint64_t>& counts) override {
    vocabulary_ = &vocabulary;
    highest_order_ = counts.size();
    file_.write("\\data\\\n");
    for (size_t n = 1; n <= counts.size(); ++n) file_.write(fmt::format("ngram {}={}\n", n, counts[n - 1]));
  }

  void begin_order(size_t order) override {
    order_ = order;
    file_.write(fmt::format("\n\\{}-grams:\n", order));
  }

  void add(const Ngram& ngram) override {
    line_.clear();
    fmt::format_to(fmt::appender(line_), FMT_COMPILE("{}"), ngram.log_probability);
    for (size_t i = order_; i-- > 0;) {
      line_.push_back(i + 1 == order_ ? '\t' : ' ');
      line_.append((*vocabulary_)[ngram.words[i]]);
    }
    if (order_ < highest_order_) fmt::format_to(fmt::appender(line_), FMT_COMPILE("\t{}"), ngram.log_backoff);
    line_.push_back('\n');
    file_.write({line_.data(), line_.size()});
  }

  void commit() override {
    file_.write("\n\\end\\\n");
    file_.commit();
  }

 private:
  OutputFile file_;
  const Vocabulary* vocabulary_ = nullptr;
  size_t highest_order_ = 0;
  size_t order_ = 0;
  fmt::memory_buffer line_;
};

class ArpaReader {
 public:
  explicit ArpaReader(const Path& path) : lines_(path) {}

  void read(NgramSink& sink) {
    const std::vector<uint64_t> promised = read_header();
    if (promised.size() > kHighestOrder)
      fail("{}: the order is above the limit of {}", lines_.name(), kHighestOrder);
    ngrams_.resize(std::max(promised.size(), kLowestOrder) + 1);
    for (WordId word = 0; word < kFirstWord; ++word) ngrams_[1][{word}] = {kMissingWord, 0};
    for (size_t n = 1; n <= promised.size(); ++n) {
      expect(fmt::format("\\{}-grams:", n));
      for (uint64_t i = 0; i < promised[n - 1]; ++i, advance()) read_ngram(n);
    }
    if (line_ != "\\end\\") expect("\\end\\");

    std::vector<uint64_t> counts;
    for (size_t n = 1; n < ngrams_.size(); ++n) counts.push_back(ngrams_[n].size());
    sink.begin(vocabulary_, counts);
    for (size_t n = 1; n < ngrams_.size(); ++n) {
      sink.begin_order(n);
      for (const auto& [words, values] : ngrams_[n]) sink.add({words, values.first, values.second});
    }
    sink.commit();
  }

 private:
  void advance() {
    do {
      const auto line = lines_.next();
      if (!line)
        fail("{}: the file ends before \\end\\; it is truncated, or not a language model", lines_.place());
      line_ = trim(*line).empty() ? "" : line->substr(0, line->find_last_not_of(" \t\r") + 1);
    } while (line_.empty());
  }

  void expect(std::string_view heading) {
    if (line_ != heading)
      fail("{}: expected {}; the counts in the header may be wrong", lines_.place(), heading);
    advance();
  }

  std::vector<uint64_t> read_header() {
    while (line_ != "\\data\\") advance();
    std::vector<uint64_t> counts;
    for (advance(); counts.empty() || line_.starts_with("ngram "); advance()) {
      const auto count = parse_number<uint64_t>(trim(line_.substr(line_.find('=') + 1)));
      if (!count) fail("{}: expected \"ngram N=COUNT\"", lines_.place());
      counts.push_back(*count);
    }
    return counts;
  }

  void read_ngram(size_t n) {
    const std::vector<std::string_view> fields = split_words(line_);
    const auto probability = parse_number<float>(fields[0]);
    const auto backoff = fields.size() == n + 2 ? parse_number<float>(fields.back()) : 0.0F;
    if (fields.size() < n + 1 || fields.size() > n + 2 || !probability || !backoff ||
        std::isnan(*probability + *backoff)) {
      fail("{}: expected a log probability, {} words and an optional backoff", lines_.place(), n);
    }
    Reversed words{};
    for (size_t i = 0; i < n; ++i) {
      const std::string_view word = fields[n - i];
      words[i] = n == 1 ? vocabulary_.add(word) : vocabulary_.find(word);
      if (vocabulary_[words[i]] != word) fail("{}: \"{}\" is not among the unigrams", lines_.place(), word);
    }
    if (n > 2) backed_off(words, n);
    ngrams_[n][words] = {std::max(*probability, kMissingWord), *backoff};
  }

  // The probability of an n-gram that the model lacks. Adds its suffix and its prefix if they are missing
  // too.
  float backed_off(const Reversed& words, size_t n) {
    Reversed suffix = words;
    suffix[n - 1] = 0;
    const float probability = values(suffix, n - 1).first;
    return probability + values(context_of(words), n - 1).second;
  }

  std::pair<float, float> values(const Reversed& words, size_t n) {
    if (const auto found = ngrams_[n].find(words); found != ngrams_[n].end()) return found->second;
    return ngrams_[n][words] = {backed_off(words, n), 0};
  }

  LineReader lines_;
  std::string_view line_;
  Vocabulary vocabulary_;
  std::vector<HashMap<Reversed, std::pair<float, float>>> ngrams_;  // by order: probability and backoff
};

}  // namespace

std::unique_ptr<NgramSink> arpa_writer(const Path& path) { return std::make_unique<ArpaWriter>(path); }

void read_arpa(const Path& path, NgramSink& sink) { ArpaReader(path).read(sink); }

}  // namespace termwise::lm
