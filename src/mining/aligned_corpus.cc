#include "mining/aligned_corpus.h"

#include "hiero/model_words.h"
#include "hiero/training_text.h"
#include "text/tokenizer.h"

namespace termwise::mining {
namespace {

constexpr size_t kBatch = 4096;
// What a Side::Place can hold.
constexpr size_t kMostBytes = (1 << 27) - 1;
constexpr double kTokenizingShare = 0.2;

// For a language whose table lists no function words: they are the short ones that make up this much of a
// text.
constexpr double kFunctionWordShare = 0.002;
constexpr size_t kLongestFunctionWord = 4;
constexpr size_t kLeastFunctionWordCount = 20;

struct TokenizedPair {
  std::vector<Token> source;
  std::vector<Token> target;
  align::Links copies;
};

TokenizedPair tokenize_pair(const SegmentPair& pair, const LanguagePair& languages) {
  TokenizedPair result{tokenize(pair.source, languages.source), tokenize(pair.target, languages.target)};
  const auto& [source, target, copies] = result;
  if (std::max(source.size(), target.size()) > kLongestAlignedPair ||
      std::max(pair.source.size(), pair.target.size()) > kMostBytes)
    return {};
  std::vector<bool> copied(target.size());
  for (size_t i = 0; i < source.size(); ++i) {
    for (size_t j = 0; j < target.size() && is_protected(source[i].kind); ++j) {
      if (copied[j] || source[i].in(pair.source) != target[j].in(pair.target)) continue;
      copied[j] = true;
      result.copies.push_back({static_cast<uint16_t>(i), static_cast<uint16_t>(j)});
      break;
    }
  }
  return result;
}

}  // namespace

Token Side::token(size_t pair, size_t position) const {
  const Place& place = places_[pair][position];
  return {{place.begin, place.end}, place.kind, place.conjugated};
}

void Side::add(std::span<const Token> tokens) {
  const std::string_view sentence = text(places_.size());
  std::vector<Place> places;
  std::vector<std::string> words;
  for (const Token& token : tokens) {
    places.emplace_back(token.begin, token.kind, token.end, token.conjugated);
    words.emplace_back(token.in(sentence));
    if (is_protected(token.kind)) words.back() = hiero::class_word(words.back(), token.kind);
  }
  places_.add(places);
  words_.add(words);
}

void Side::find_function_words(const Language& language) {
  const std::vector<std::string>& listed = language.list("stop-words");
  StringSet function_words(listed.begin(), listed.end());
  if (listed.empty()) {
    const std::vector<size_t> counts = words_.word_counts();
    const size_t longest = language.uses_spaces() ? kLongestFunctionWord : 1;
    const double least = std::max<double>(kLeastFunctionWordCount,
                                          kFunctionWordShare * static_cast<double>(places_.items().size()));
    for (WordId word = kFirstWord; word < counts.size(); ++word) {
      if (static_cast<double>(counts[word]) >= least && count_chars(words_.vocabulary[word]) <= longest)
        function_words.insert(fold(words_.vocabulary[word]));
    }
  }
  for (WordId word = 0; word < words_.vocabulary.size(); ++word) {
    const std::string& spelling = words_.vocabulary[word];
    // "US" and "WHO" are names.
    is_function_word_.push_back(function_words.contains(fold(spelling)) && !is_all_capitals(spelling));
  }
}

AlignedCorpus::AlignedCorpus(std::span<const SegmentPair> pairs, const LanguagePair& languages,
                             const Progress& progress)
    : source_(pairs, &SegmentPair::source), target_(pairs, &SegmentPair::target) {
  Rows<align::Link> copies;
  for (size_t first = 0; first < pairs.size(); first += kBatch) {
    progress(kTokenizingShare * static_cast<double>(first) / static_cast<double>(pairs.size()));
    std::vector<TokenizedPair> batch(std::min(kBatch, pairs.size() - first));
    parallel_blocks(batch.size(), 64, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) batch[i] = tokenize_pair(pairs[first + i], languages);
    });
    for (const TokenizedPair& pair : batch) {
      source_.add(pair.source);
      target_.add(pair.target);
      copies.add(pair.copies);
    }
  }
  source_.find_function_words(languages.source);
  target_.find_function_words(languages.target);
  links_ = hiero::align_training_text(source_.words(), target_.words(), copies, {.method = Aligner::kHmm},
                                      part_of(progress, kTokenizingShare, 1));
}

}  // namespace termwise::mining
