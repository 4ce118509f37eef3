#include "mining/lexicon_taggers.h"

#include <cmath>

#include "base/strings.h"
#include "korean/lexicon.h"
#include "mining/chinese_lexicon.h"
#include "mining/phrase_table.h"
#include "text/hangul.h"

namespace termwise::mining {
namespace {

class LexiconTagger : public Tagger {
 public:
  explicit LexiconTagger(const Side& side) : side_(side) {}

  bool finds_names() const override { return true; }

  std::vector<Range> names(size_t pair) const override {
    std::vector<Range> found;
    for (size_t begin = 0; begin < side_.length(pair);) {
      const size_t end = std::max(latin_end(pair, begin), listed_end(pair, begin));
      // Between the parts of a foreign name stands a dot: 约翰·史密斯.
      if (end > begin && !found.empty() && found.back().end + 1U == begin &&
          side_.word(pair, begin - 1) == "·") {
        found.back().end = static_cast<uint16_t>(end);
      } else if (end > begin) {
        found.push_back(range_of(begin, end));
      }
      begin = std::max(end, begin + 1);
    }
    return found;
  }

 protected:
  virtual bool lists_name(std::string_view text) const = 0;
  const Side& side() const { return side_; }

 private:
  size_t latin_end(size_t pair, size_t end) const {
    while (end < side_.length(pair) && side_.is_content(pair, end) &&
           any_char(side_.word(pair, end), is_upper))
      ++end;
    return end;
  }

  size_t listed_end(size_t pair, size_t begin) const {
    size_t best = begin;
    for (size_t end = begin + 1; end <= std::min(side_.length(pair), begin + kLongestPhrase); ++end) {
      const Token last = side_.token(pair, end - 1);
      const std::string_view text = side_.text(pair, range_of(begin, end));
      if (last.kind != TokenKind::kWord || last.conjugated || contains(text, ' ')) break;
      if (count_chars(text) > 1 && lists_name(text)) best = end;
    }
    return best;
  }

  const Side& side_;
};

class ChineseTagger : public LexiconTagger {
 public:
  using LexiconTagger::LexiconTagger;

  double nounhood(std::span<const Place> places) const override {
    const auto [pair, range] = places[0];
    const bool is_one_word = !lexicon_.find(side().text(pair, range)).tag.empty();
    for (size_t i = range.begin; i < range.end && !is_one_word; ++i) {
      // The tokenizer keeps some words together with their 的.
      const bool is_function_word =
          !side().is_content(pair, i) && side().token(pair, i).kind == TokenKind::kWord;
      if (is_function_word ||
          (side().word(pair, i).ends_with("的") && lexicon_.find(side().word(pair, i)).tag != "n"))
        return -1;
    }
    const std::string_view tag = head(pair, range).tag;
    if (tag.starts_with('n')) return 0.5;
    // Verbs and adjectives serve as nouns unchanged, so the other language must decide.
    return tag.empty() || contains(std::string_view("vajlb"), tag[0]) ? 0 : -0.5;
  }

  double generality(Place place) const override {
    // On a logarithmic scale, from 容器 "container" to 政府 "government".
    constexpr double kRare = 500;
    constexpr double kEveryday = 25000;
    const double frequency = lexicon_.find(side().text(place.pair, place.range)).frequency;
    return std::log(std::clamp(frequency, kRare, kEveryday) / kRare) / std::log(kEveryday / kRare);
  }

  // A lone character is what the tokenizer leaves of a word that it does not know: 套接字 超 时.
  bool cuts_word(Place place) const override {
    const auto [pair, range] = place;
    const auto frequency = [&](size_t begin, size_t end) {
      return lexicon_.find(side().text(pair, range_of(begin, end))).frequency;
    };
    const auto belongs_outside = [&](size_t position, size_t inside, size_t outside) {
      if (outside >= side().length(pair) || count_chars(side().word(pair, position)) > 1) return false;
      const auto with = [&](size_t other) {
        return frequency(std::min(position, other), std::max(position, other) + 1);
      };
      return with(outside) > frequency(range.begin, range.end) && (range.size() == 1 || with(inside) == 0);
    };
    const size_t first = range.begin;
    const size_t last = range.end - 1;
    return belongs_outside(first, first + 1, first - 1) || belongs_outside(last, last - 1, last + 1);
  }

 private:
  bool lists_name(std::string_view text) const override { return lexicon_.find(text).is_name(); }

  // The longest listed word that the phrase ends with.
  ChineseLexicon::Entry head(size_t pair, Range range) const {
    for (; range.size() > 0; ++range.begin) {
      if (const ChineseLexicon::Entry entry = lexicon_.find(side().text(pair, range)); !entry.tag.empty())
        return entry;
    }
    return {};
  }

  ChineseLexicon lexicon_;
};

class KoreanTagger : public LexiconTagger {
 public:
  using LexiconTagger::LexiconTagger;

  double nounhood(std::span<const Place> places) const override {
    const auto is_nouns = [&](Place place) {
      for (size_t i = place.range.begin; i < place.range.end; ++i) {
        const Token token = side().token(place.pair, i);
        if (token.conjugated || (token.kind != TokenKind::kPunctuation && !side().is_content(place.pair, i)))
          return false;
      }
      return true;
    };
    const auto takes_particle = [&](Place place) {
      if (place.range.end == side().length(place.pair)) return false;
      const Token next = side().token(place.pair, place.range.end);
      return next.kind == TokenKind::kParticle && !next.conjugated;
    };
    return share_of(places, is_nouns) < 0.5 ? -1 : std::min(2 * share_of(places, takes_particle) - 0.25, 0.5);
  }

 private:
  // Many common words are also listed as somebody's name, so a proper noun must be the likeliest entry.
  bool lists_name(std::string_view text) const override {
    if (!hangul::is_syllable(first_char(text))) return false;
    const uint16_t proper = lexicon_.contexts(text, "NNP").left;
    return proper != 0 && proper == lexicon_.contexts(text).left;
  }

  korean::Lexicon lexicon_{korean::Lexicon::installed()};
};

}  // namespace

std::unique_ptr<Tagger> make_chinese_tagger(const Side& side) {
  return std::make_unique<ChineseTagger>(side);
}
std::unique_ptr<Tagger> make_korean_tagger(const Side& side) { return std::make_unique<KoreanTagger>(side); }

}  // namespace termwise::mining
