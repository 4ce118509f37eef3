#include "hiero/problem.h"

#include <fmt/format.h>

#include <algorithm>

#include "hiero/model_words.h"
#include "hiero/unknown_words.h"
#include "text/target_forms.h"

namespace termwise::hiero {
namespace {

constexpr size_t kMostForcedForms = 24;
// On the lattice's scale: the cost of a base form where the source is inflected, and of the reverse.
constexpr float kMissingInflection = -1.5F;
constexpr float kUnaskedInflection = -0.5F;
// A forced rule counts as a weak rule, so that the grammar's own way to write the term is preferred.
constexpr Rule kForcedRule{.lexical_target = -1.5F, .lexical_source = -1.5F, .count = 1, .source_count = 10};

const SourceWord& first_word(const Slot& slot) { return slot[0].words[0]; }

}  // namespace

Problem::Problem(const SourceSentence& sentence, const Models& models, const LanguagePair& languages,
                 const SourceWords& source)
    : sentence_(sentence),
      models_(models),
      languages_(languages),
      target_words_(models.grammar().target_words()),
      wordings_(sentence.constraints.size()),
      stand_ins_(sentence.constraints.size()) {
  if (sentence.wants_links) input_.labelled.emplace_back();
  const auto add_marker = [&](WordId marker) {
    input_.lattice.arcs.push_back({last_node_, last_node_ + 1, marker});
    input_.offers.push_back({last_node_, last_node_ + 1, {Symbol::of(marker)}});
    ++last_node_;
  };
  std::vector<Span> spans;
  for (const Constraint& constraint : sentence.constraints) spans.push_back(constraint.span);
  const auto is_known = [&](std::string_view word) { return models.grammar().find(word) != kUnknownWord; };
  std::vector<Slot> slots = source.lattice(sentence.text, sentence.tokens, spans, is_known);
  add_marker(kSentenceBegin);
  auto slot = slots.begin();
  for (size_t c = 0; c < spans.size(); ++c) {
    while (first_word(*slot).token.begin < spans[c].begin) add_slot(std::move(*slot++));
    const auto first = slot;
    while (slot != slots.end() && first_word(*slot).token.begin < spans[c].end) ++slot;
    // A verb's endings are translated by the grammar, even those that have fused with it.
    const bool is_verb = sentence.constraints[c].inflection == WordClass::kVerb;
    while (is_verb && slot > first + 1 && first_word(slot[-1]).tag == korean::Tag::kEnding) --slot;
    add_constraint(c, {first, slot});
  }
  while (slot != slots.end()) add_slot(std::move(*slot++));
  add_marker(kSentenceEnd);
  std::ranges::stable_sort(input_.lattice.arcs, {}, &Arc::from);
  input_.admit = [this](size_t bound, uint32_t words, std::span<Symbol> target) {
    return admit(bound, words, target);
  };
}

void Problem::add_slot(Slot slot) {
  const Grammar& grammar = models_.grammar();
  if (const SourceWord& word = first_word(slot);
      word.token.kind == TokenKind::kWord && grammar.find(word.spelling) == kUnknownWord) {
    // An unknown word with a capital that nothing explains is a name, and stays whole.
    const bool is_name =
        has_inner_capital(word.piece.text) ||
        (last_node_ > 1 && is_upper(first_char(word.piece.text)) && !languages_.source.has("capital-nouns"));
    for (const Words reading : is_name ? std::vector<std::vector<WordId>>()
                                       : readings_of(word.spelling, grammar, languages_.source)) {
      SourcePath& path = slot.emplace_back(SourcePath{{}, -static_cast<float>(reading.size())});
      for (const WordId part : reading) path.words.push_back({grammar.source_words()[part]});
    }
  }
  last_node_ =
      lay_out(slot, last_node_, [&](uint32_t from, uint32_t to, const SourceWord& word, float score) {
        const Span source = (word.token.size() > 0 ? word : first_word(slot)).token;
        input_.lattice.arcs.push_back({from, to, grammar.find(word.spelling), score, source});
        // The other readings of an unknown word have nothing to copy.
        if (!word.piece.text.empty()) offer_copy(word, from, to, score);
      });
}

void Problem::offer_copy(const SourceWord& word, uint32_t begin, uint32_t end, float score) {
  std::vector<Symbol> target;
  // A particle or an ending is dropped instead, unless it is the first word.
  if (!korean::is_grammatical(word.tag) || begin == 1) {
    // A copied word touches what it touched, as in "10px", unless that is only the habit of the source's
    // script.
    const Piece copy = word.token.kind == TokenKind::kWord && !languages_.source.uses_spaces()
                           ? Piece{word.piece.text}
                           : word.piece;
    target.push_back(local({copy, copy.text, true}, LocalWord::kNoBound));
  }
  Offer& made = offer(begin, end, std::move(target));
  made.features[kPassThrough] = 1;
  made.features[kLattice] = score;
  if (!sentence_.wants_links) return;
  for (Symbol& symbol : made.target) symbol.links = 1;
  made.label = static_cast<uint32_t>(input_.labelled.size());
  input_.labelled.push_back({word.token});
}

void Problem::add_constraint(size_t constraint, std::span<const Slot> slots) {
  const Constraint& wanted = sentence_.constraints[constraint];
  const Grammar& grammar = models_.grammar();
  Piece spacing = first_word(slots.front()).piece;
  spacing.joins_right = first_word(slots.back()).piece.joins_right;
  wordings_[constraint] = wordings_of(wanted, spacing, languages_.target);
  if (!is_protected(wanted.kind))
    stand_ins_[constraint] =
        target_words_[grammar.usual_translation(grammar.find(first_word(slots.back()).spelling))];
  if (!wanted.hint) return add_bound(constraint, slots);
  // A hint is better than nothing, for words that the grammar lacks.
  const uint32_t begin = last_node_;
  for (const Slot& slot : slots) add_slot(slot);
  if (std::ranges::any_of(
          slots, [&](const Slot& slot) { return grammar.find(first_word(slot).spelling) == kUnknownWord; }))
    offer_wordings(constraint, begin, last_node_, LocalWord::kNoBound);
}

void Problem::add_bound(size_t constraint, std::span<const Slot> slots) {
  const uint32_t begin = last_node_;
  // No rule could cover a longer one, so it needs just one arc.
  const bool fits_a_rule = slots.size() <= models_.grammar().shape().symbols;
  for (const Slot& slot : fits_a_rule ? slots : slots.first(1)) {
    input_.lattice.arcs.push_back(
        {last_node_, last_node_ + 1,
         fits_a_rule ? models_.grammar().find(first_word(slot).spelling) : kUnknownWord, 0,
         first_word(slot).token});
    ++last_node_;
  }
  offer_wordings(constraint, begin, last_node_, static_cast<int>(input_.bounds.size()));
  input_.bounds.push_back(
      {begin, last_node_,
       keeps_order(first_word(slots[0]).piece.text, sentence_.constraints[constraint].kind)});
  constraint_of_bound_.push_back(constraint);
}

// Offers each target as it was given, and in the inflected forms that are attested.
void Problem::offer_wordings(size_t constraint, uint32_t begin, uint32_t end, int bound) {
  const bool source_inflected = sentence_.constraints[constraint].inflection != WordClass::kUnknown;
  // A Korean verb always has an ending, which says nothing about the target's.
  const bool any_form = languages_.source.morphology() != nullptr &&
                        sentence_.constraints[constraint].inflection == WordClass::kVerb;
  for (const Wording& wording : wordings_[constraint]) {
    std::vector<std::vector<Symbol>> targets(1);
    for (const Wording::Word& word : wording.words) {
      std::vector<std::vector<Symbol>> longer;
      for (const Wording::Form& form : word.forms) {
        if (&form != word.forms.data() &&
            !(form.may_be_forced && is_attested(word, form, models_, languages_.target)))
          continue;
        OutputWord output{word.spacing,
                          is_class_word(form.model_text) ? form.model_text : form.text,
                          true,
                          constraint,
                          {0, form.text.size()},
                          true};
        output.piece.text = form.text;
        const Symbol symbol = local(std::move(output), bound);
        for (size_t i = 0; i < targets.size() && longer.size() < kMostForcedForms; ++i)
          longer.emplace_back(targets[i]).push_back(symbol);
      }
      targets = std::move(longer);
    }
    for (size_t i = 0; i < targets.size(); ++i) {
      Features& features = offer(begin, end, targets[i]).features;
      std::copy_n(features_of(kForcedRule, {}).begin(), kWords, features.begin());
      if (targets.size() > 1 && !any_form && source_inflected == (i == 0))
        features[kLattice] = i == 0 ? kMissingInflection : kUnaskedInflection;
    }
  }
}

Offer& Problem::offer(uint32_t begin, uint32_t end, std::vector<Symbol> target) {
  Offer& offer = input_.offers.emplace_back(begin, end, std::move(target));
  for (const Symbol symbol : offer.target) {
    const std::string& word = input_.local_words[symbol.word - target_words_.size()].model_word;
    ++offer.features[kWords];
    offer.features[kUnknown] += models_.lm_words(word)[0] == kUnknownWord ? 1 : 0;
  }
  return offer;
}

Symbol Problem::local(OutputWord word, int bound) {
  const auto fresh = static_cast<WordId>(target_words_.size() + local_words_.size());
  const auto [entry, is_new] = local_ids_.try_emplace(
      fmt::format("{} {} {}", word.constraint, word.forced, word.piece.spelled()), fresh);
  if (is_new) {
    Piece seen = word.piece;
    seen.text = to_lower(word.model_text, languages_.target.code());
    const bool is_term = word.constraint != OutputWord::kNoConstraint;
    input_.local_words.push_back(
        {is_term ? language_model_word(seen, stand_ins_[word.constraint], models_, languages_.target)
                 : seen.spelled(),
         bound});
    local_words_.push_back(std::move(word));
  }
  return Symbol::of(entry->second);
}

// A rule may translate a bound if all that the bound's words are linked to lies within one of its wordings.
bool Problem::admit(size_t bound, uint32_t words, std::span<Symbol> target) {
  const auto is_linked = [&](Symbol symbol) { return (symbol.links & words) != 0; };
  const size_t first = std::ranges::find_if(target, is_linked) - target.begin();
  if (first == target.size()) return false;
  const size_t end = std::find_if(target.rbegin(), target.rend(), is_linked).base() - target.begin();
  const size_t constraint = constraint_of_bound_[bound];
  std::vector<OutputWord> written;
  for (const Wording& wording : wordings_[constraint]) {
    const size_t length = wording.words.size();
    for (size_t begin = std::max(end, length) - length; begin <= first && begin + length <= target.size();
         ++begin) {
      for (written.clear(); written.size() < length;) {
        const Symbol symbol = target[begin + written.size()];
        // The rest of a compound must be the translation of another word.
        const bool shared = (symbol.links & ~words) != 0;
        std::optional<OutputWord> word =
            as_part_of(constraint, wording.words[written.size()], symbol, shared && length == 1);
        if (!word || (shared && !is_linked(symbol))) break;
        // Inside a term the glossary's spacing holds.
        if (!written.empty()) word->piece.joins_left = wording.words[written.size()].spacing.joins_left;
        if (written.size() + 1 < length)
          word->piece.joins_right = wording.words[written.size()].spacing.joins_right;
        written.push_back(std::move(*word));
      }
      if (written.size() < length) continue;
      for (size_t i = 0; i < length; ++i)
        target[begin + i] = local(std::move(written[i]), static_cast<int>(bound));
      return true;
    }
  }
  return false;
}

std::optional<OutputWord> Problem::as_part_of(size_t constraint, const Wording::Word& wanted, Symbol symbol,
                                              bool may_join) const {
  if (symbol.word >= target_words_.size()) return std::nullopt;
  const Constraint& term = sentence_.constraints[constraint];
  const Language& language = languages_.target;
  OutputWord word{Piece::parse(target_words_[symbol.word]), "", true, constraint};
  std::string& text = word.piece.text;
  if (const auto form = std::ranges::find(wanted.forms, text, &Wording::Form::model_text);
      form != wanted.forms.end()) {
    word.model_text = is_class_word(text) ? text : form->text;
    // What markup touches is part of its meaning.
    if (term.kind == TokenKind::kTag || term.kind == TokenKind::kEscape) word.piece = wanted.spacing;
    text = form->text;
    word.place = {0, text.size()};
    return word;
  }
  if (!may_join || term.exact || !language.has("compounds")) return std::nullopt;
  for (const Wording::Form& form : wanted.forms) {
    const size_t length = count_chars(form.model_text);
    if (length < kShortestCompoundPart || count_chars(text) < length + kShortestCompoundPart ||
        has_inner_capital(form.text))
      continue;
    if (text.starts_with(form.model_text)) {
      text.replace(0, form.model_text.size(), form.text);
      word.place = {0, form.text.size()};
    } else if (text.ends_with(form.model_text)) {
      if (is_upper(first_char(form.text))) text = capitalize(text, language.code());
      word.place = {text.size() - form.model_text.size(), text.size()};
    } else {
      continue;
    }
    word.model_text = text;
    return word;
  }
  return std::nullopt;
}

OutputWord Problem::word(WordId id) const {
  if (id >= target_words_.size()) return local_words_[id - target_words_.size()];
  OutputWord word{Piece::parse(target_words_[id])};
  word.model_text = word.piece.text;
  return word;
}

std::vector<OutputWord> Problem::words(const Derivation& derivation) const {
  std::vector<OutputWord> result;
  for (const WordId id : derivation.words) result.push_back(word(id));
  for (const auto [index, label, links] : derivation.linked) {
    for (size_t i = 0; i < kMostSymbols; ++i) {
      const Span source = input_.labelled[label][i];
      if ((links >> i & 1) != 0 && source.size() > 0) result[index].sources.push_back(source);
    }
  }
  result.pop_back();
  result.erase(result.begin());
  return result;
}

}  // namespace termwise::hiero
