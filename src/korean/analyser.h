// The morphological analyser: for each word of a text, a list of analyses into underlying morphemes.
#pragma once

#include "korean/readings.h"
#include "text/language.h"

namespace termwise::korean {

struct Analysis {
  std::span<const Morpheme> morphemes;
  // In its sentence: by the lexicon's costs, until a morpheme model has weighed it.
  float probability;
};

// A run of Hangul, or any other token. Such a token has one morpheme, whose form is its class.
struct Word {
  Token token;
  std::vector<Analysis> analyses;            // the best first
  std::shared_ptr<const Readings> readings;  // holds the morphemes

  bool is_hangul() const { return analyses[0].morphemes[0].tag != Tag::kForeign; }
  std::string_view form(const Morpheme& morpheme, std::string_view text) const {
    return is_hangul() ? morpheme.form : token.in(text);
  }
  // In the text.
  Span place(const Morpheme& morpheme) const {
    return is_hangul() ? Span{token.begin + morpheme.begin, token.begin + morpheme.end} : Span(token);
  }
};

// Joins the Hangul tokens that touch, and divides them at `cuts`, which are sorted offsets.
std::vector<Token> whole_words(std::string_view text, std::span<const Token> tokens,
                               std::span<const size_t> cuts = {});

// Safe to use from several threads at once.
class Analyser : public Morphology {
 public:
  explicit Analyser(const Path& lexicon = Lexicon::installed());
  ~Analyser() override;

  // The text is in NFC. Words also end at `cuts`. Text without spaces is divided into words
  // first.
  std::vector<Word> analyse(std::string_view text, std::span<const Token> tokens,
                            std::span<const size_t> cuts = {}) const;

  std::vector<Token> divide(std::string_view text, std::span<const Token> tokens) const override;
  std::vector<std::string> dictionary_forms(std::string_view token) const override;

 private:
  struct Cache;

  std::shared_ptr<const Readings> readings_of(const ReadingSearch::Query& query) const;
  std::shared_ptr<const Readings> foreign_reading(std::string_view token, TokenKind kind) const;
  void add_hangul(std::string_view text, Span run, std::vector<Word>& words) const;
  void weigh(std::vector<Word>& words) const;

  Language korean_{"ko"};
  Lexicon lexicon_;
  ReadingSearch search_{lexicon_};
  std::unique_ptr<Cache> cache_;
};

// The language, with an analyser if it is Korean.
Language analysed(Language language, const Path& lexicon = Lexicon::installed());
// Null if it has none.
const Analyser* analyser_of(const Language& language);

}  // namespace termwise::korean
