#include "hiero/wordings.h"

#include "hiero/model_words.h"
#include "text/target_forms.h"

namespace termwise::hiero {
namespace {

constexpr size_t kShortestHead = 4;

// An ending that nothing calls for might make another word. So a noun is inflected by force only where the
// source is, and other words only where their case shows that they are not nouns.
bool may_be_forced(const WordForm& form, const Constraint& term, const Language& language, bool last_word) {
  if (language.has("capital-nouns")) {
    if (form.word_class == WordClass::kNoun) return term.inflection != WordClass::kUnknown;
    return !last_word || !is_upper(first_char(form.text));
  }
  return term.inflection != WordClass::kUnknown &&
         (form.word_class == term.inflection || form.word_class == WordClass::kAdjective);
}

// Where the longest known last part of a compound starts; 0 if it has none.
size_t head_offset(std::string_view word, const Models& models, const Language& language) {
  if (!language.has("compounds")) return 0;
  for (size_t at = first_chars(word, kShortestCompoundPart).size();
       count_chars(word.substr(at)) >= kShortestHead; next_char(word, at)) {
    if (models.knows_target(word.substr(at))) return at;
  }
  return 0;
}

}  // namespace

std::vector<Wording> wordings_of(const Constraint& constraint, const Piece& source,
                                 const Language& language) {
  std::vector<Wording> wordings;
  for (const std::string& target : constraint.targets) {
    Wording& wording = wordings.emplace_back();
    if (is_protected(constraint.kind) &&
        (constraint.kind != TokenKind::kNumber || is_digit(last_char(target)))) {
      wording.words.push_back({source, {{target, class_word(target, constraint.kind), true}}});
      continue;
    }
    const std::vector<Token> tokens = tokenize(target, language);
    const std::vector<Piece> pieces = to_pieces(target, tokens);
    for (size_t i = 0; i < tokens.size(); ++i) {
      const std::string& text = pieces[i].text;
      Wording::Word& word = wording.words.emplace_back(pieces[i]);
      word.forms.push_back({text, to_lower(classed(pieces[i], tokens[i].kind).text, language.code()), true});
      if (tokens[i].kind != TokenKind::kWord) continue;
      for (const WordForm& form : target_forms(text, tokens.size() == 1, constraint, language)) {
        const bool forced = may_be_forced(form, constraint, language, i + 1 == tokens.size());
        const auto same = std::ranges::find(word.forms, form.text, &Wording::Form::text);
        if (same == word.forms.end()) {
          word.forms.push_back({form.text, to_lower(form.text, language.code()), forced});
        } else {
          same->may_be_forced |= forced;
        }
      }
    }
  }
  return wordings;
}

bool is_attested(const Wording::Word& word, const Wording::Form& form, const Models& models,
                 const Language& language) {
  if (models.knows_target(form.model_text)) return true;
  const std::string_view base = word.forms[0].model_text;
  const size_t head = head_offset(base, models, language);
  return head > 0 && form.model_text.starts_with(base.substr(0, head)) &&
         models.knows_target(form.model_text.substr(head));
}

std::string language_model_word(const Piece& piece, std::string_view stand_in, const Models& models,
                                const Language& language) {
  if (std::string spelled = piece.spelled(); models.knows_target(spelled)) return spelled;
  if (models.knows_target(piece.text)) return piece.text;
  const size_t head = head_offset(piece.text, models, language);
  return head > 0 ? piece.text.substr(head) : std::string(stand_in);
}

}  // namespace termwise::hiero
