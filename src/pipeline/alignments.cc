#include "align/aligner.h"
#include "base/fail.h"
#include "formats/corpus.h"
#include "korean/analyser.h"
#include "termwise/align.h"
#include "text/words.h"

namespace termwise {
namespace {

constexpr int kMostSweeps = 1000;
constexpr size_t kPairsBetweenReports = 4096;

std::vector<std::string_view> tokens_of(const Text& text, size_t sentence) {
  std::vector<std::string_view> tokens;
  for (const WordId id : text.sentences[sentence]) tokens.emplace_back(text.vocabulary[id]);
  return tokens;
}

}  // namespace

struct Alignments::Parts {
  Text source;
  Text target;
  Rows<align::Link> links;

  using Add = std::function<void(std::string_view, std::string_view, size_t line)>;

  // read(languages, add) gives the pairs.
  template <class Read>
  Parts(const std::string& name, const AlignOptions& options, const Read& read) {
    if (const int sweeps = options.sweeps.value_or(0); sweeps < 0 || sweeps > kMostSweeps)
      fail<UsageError>("the number of sweeps is from 0 to {}", kMostSweeps);
    const LanguagePair languages{korean::analysed(Language(options.from)),
                                 korean::analysed(Language(options.to))};
    read(languages, [&](std::string_view left, std::string_view right, size_t line) {
      if (source.sentences.size() % kPairsBetweenReports == 0) options.on_progress("reading", 0);
      const std::vector<std::string> from = words_of(left, options.tokenized ? nullptr : &languages.source);
      const std::vector<std::string> to = words_of(right, options.tokenized ? nullptr : &languages.target);
      if (std::max(from.size(), to.size()) > align::kLongestSentence) {
        fail("{}:{}: a side has {} tokens, and the limit is {}; divide it into sentences", name, line,
             std::max(from.size(), to.size()), align::kLongestSentence);
      }
      source.add(from);
      target.add(to);
    });
    if (source.sentences.size() == 0) fail("{}: the corpus is empty", name);
    with_threads(options.threads, [&] {
      links =
          align::align(source, target, {options.method, options.symmetrization, options.sweeps, options.seed},
                       [&](double share) { options.on_progress("aligning", share); });
    });
  }
};

Alignments::Alignments(const Path& corpus, const AlignOptions& options)
    : parts_(
          std::make_shared<Parts>(corpus, options, [&](const LanguagePair& languages, const Parts::Add& add) {
            read_corpus(corpus, languages, {options.tables, options.on_note},
                        [&](const SegmentPair& pair, size_t line) { add(pair.source, pair.target, line); });
          })) {}

Alignments::Alignments(std::span<const std::pair<std::string, std::string>> pairs,
                       const AlignOptions& options)
    : parts_(std::make_shared<Parts>("pairs", options, [&](const LanguagePair&, const Parts::Add& add) {
        for (size_t line = 0; const auto& [source, target] : pairs) add(source, target, ++line);
      })) {}

size_t Alignments::size() const { return parts_->links.size(); }

std::vector<std::string_view> Alignments::source_tokens(size_t pair) const {
  return tokens_of(parts_->source, pair);
}

std::vector<std::string_view> Alignments::target_tokens(size_t pair) const {
  return tokens_of(parts_->target, pair);
}

std::span<const Link> Alignments::links(size_t pair) const { return parts_->links[pair]; }

}  // namespace termwise
