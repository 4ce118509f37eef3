#include "neural/wording.h"

#include <algorithm>

#include "base/strings.h"
#include "text/target_sentence.h"

namespace termwise::neural {
namespace {

static_assert(kStandIns > kMostDemands);

// A letter or digit that would make one word with a stand-in: Latin, Greek or Cyrillic.
bool sticks(char32_t c) { return c < 0x530 && is_word_char(c); }

// With a space beside it, unless it is part of a place.
void remove_stray(TargetSentence& target, Span span) {
  if (is_placed(target, span)) return;
  const bool spaced_before = span.begin > 0 && target.text[span.begin - 1] == ' ' &&
                             !is_word_char(first_char(std::string_view(target.text).substr(span.end)));
  const bool spaced_after = span.begin == 0 && target.text[span.end] == ' ';
  replace(target, {span.begin - (spaced_before ? 1 : 0), span.end + (spaced_after ? 1 : 0)}, "");
}

}  // namespace

bool must_precede(const Constraint& earlier, const Constraint& later) {
  return earlier.accepted() == later.accepted() ||
         (keeps_order(earlier.targets[0], earlier.kind) && keeps_order(later.targets[0], later.kind));
}

Wording::Wording(const SourceSentence& sentence, const Part& part, const Reader& reader,
                 std::vector<Way> ways)
    : sentence_(sentence), part_(part), reader_(reader), ways_(std::move(ways)), stand_ins_(ways_.size()) {
  const std::string_view text = part.span.in(sentence.text);
  for (size_t s = 0, next = 0; s < ways_.size(); ++s) {
    if (ways_[s] != Way::kStandIn) continue;
    while (stand_ins_[s].empty() || (next < kStandIns && text.contains(stand_ins_[s])))
      stand_ins_[s] = stand_in(next++);
  }
  write_source();
}

// One of several targets is shown only after the model has failed to choose among them.
bool Wording::is_annotated(size_t slot) const {
  const Annotation& annotation = reader_.annotator.annotation();
  if (ways_[slot] == Way::kStandIn) return annotation.general && annotation.target;
  return annotation.shows_terms() && !is_protected(constraint(slot).kind) &&
         (constraint(slot).targets.size() == 1 || ways_[slot] == Way::kInlined || constraint(slot).offered);
}

void Wording::write_source() {
  const std::string& language = reader_.languages.source.code();
  const bool lowers = part_.lowered;
  std::string& text = text_;
  bool after_stand_in = false;
  const auto append = [&](std::string_view more, bool is_stand_in) {
    if (more.empty()) return;
    if ((is_stand_in || after_stand_in) && sticks(last_char(text)) && sticks(first_char(more))) text += ' ';
    text += more;
    after_stand_in = is_stand_in;
  };
  const auto append_source = [&](Span span, bool keeps_case) {
    std::string plain = readable(span.in(sentence_.text), reader_.subwords);
    if (lowers && !keeps_case) plain = to_lower(plain, language);
    append(lowers && span.begin == part_.span.begin && !keeps_case ? capitalize(plain, language) : plain,
           false);
  };
  const auto append_words = [&](Span span) {
    for (const Token& token :
         sentence_.wants_links ? std::span(sentence_.tokens) : std::span<const Token>()) {
      if (!token.overlaps(span) || token.end > span.end) continue;
      append_source({span.begin, token.end}, false);
      word_ends_.push_back({{std::max(span.begin, token.begin), token.end}, text.size()});
      span.begin = token.end;
    }
    append_source(span, false);
  };
  size_t at = part_.span.begin;
  for (size_t s = 0; s < ways_.size(); ++s) {
    append_words({at, constraint(s).span.begin});
    const size_t begin = text.size();
    const bool stands_in = ways_[s] == Way::kStandIn;
    const std::string& target = stands_in ? stand_ins_[s] : constraint(s).targets[0];
    const bool beside_source =
        is_annotated(s) && !part_.slots[s].unreadable && !is_protected(constraint(s).kind);
    if (ways_[s] <= Way::kDemanded || beside_source) {
      append_source(constraint(s).span, is_protected(constraint(s).kind));
    } else {
      append(target, stands_in);
    }
    shown_.push_back({begin, text.size()});
    if (sentence_.wants_links) word_ends_.emplace_back(constraint(s).span, text.size());
    if (is_annotated(s)) marks_.push_back({shown_.back(), target});
    at = constraint(s).span.end;
  }
  append_words({at, part_.span.end});
  source_.add(reader_.prompt);
  reader_.annotator.read(text, marks_, source_);
}

Task Wording::task() const {
  const Pieces words(source_.pieces.begin() + reader_.prompt.size(), source_.pieces.end());
  Task task{.source = source_,
            .prompt = reader_.prompt.size(),
            .longest = 3 * words.size() + 8,
            .guard = {words, part_.words},
            .wants_links = sentence_.wants_links};
  task.source.add(std::array{reader_.subwords.source_end()});
  return task;
}

size_t Wording::pieces_before(size_t at) const {
  const auto later = std::ranges::find_if(marks_, [&](const Mark& mark) { return mark.span.end > at; });
  Source start;
  reader_.annotator.read(std::string_view(text_).substr(0, at), {marks_.begin(), later}, start);
  return std::min(reader_.prompt.size() + start.pieces.size(), source_.pieces.size());
}

Span Wording::source_pieces(size_t slot) const {
  const size_t end = pieces_before(shown_[slot].end);
  if (end == reader_.prompt.size()) return {};
  return {std::min(pieces_before(shown_[slot].begin), end - 1), end};
}

std::vector<SourceWord> Wording::source_words() const {
  std::vector<SourceWord> words;
  for (size_t begin = reader_.prompt.size(); const auto& [source, end] : word_ends_) {
    words.push_back({source, {begin, std::max(begin, pieces_before(end))}});
    begin = words.back().pieces.end;
  }
  return words;
}

std::vector<Demand> Wording::demands() const {
  std::vector<Demand> demands;
  std::vector<size_t> slots;
  for (size_t s = 0; s < ways_.size(); ++s) {
    if (ways_[s] == Way::kFree) continue;
    const Constraint name{.targets = {stand_ins_[s]}, .kind = TokenKind::kIdentifier, .exact = true};
    const bool stands_in = ways_[s] == Way::kStandIn;
    Demand& demand = demands.emplace_back(
        demand_for(stands_in ? name : constraint(s), reader_.subwords, reader_.languages.target));
    // With no word after it in the source, the rest of a compound could only be the model's own word.
    const char32_t next = first_char(trim(Span{constraint(s).span.end, part_.span.end}.in(sentence_.text)));
    if (!is_protected(constraint(s).kind) && !is_letter(next) && next != '-')
      demand.shortest_suffix = SIZE_MAX;
    if (reader_.languages.target.has("particles")) demand.shortest_suffix = 1;
    // A vocabulary may lack even the stand-in.
    if (stands_in && !demand.can_be_met()) demand.add({{{reader_.subwords.target_unknown()}}}, {});
    // Otherwise the term could stand for another word, and leave the model's own in its place.
    if (ways_[s] == Way::kDemanded && !is_protected(constraint(s).kind)) demand.source = source_pieces(s);
    for (size_t d = 0; d < slots.size(); ++d) {
      if (must_precede(constraint(slots[d]), constraint(s))) demand.after |= uint64_t{1} << d;
    }
    slots.push_back(s);
  }
  return demands;
}

// Gives a protected span or a stand-in the spacing that its source had, on one side.
void Wording::respace(TargetSentence& target, size_t slot, bool after) const {
  const Constraint& own = constraint(slot);
  const auto beside = [&](std::string_view text, Span span, size_t skip = 0) {
    return after ? first_char(text.substr(span.end + skip)) : last_char(text.substr(0, span.begin - skip));
  };
  const Span place = target.places[slot].span;
  const char32_t in_source = beside(sentence_.text, own.span);
  const char32_t in_target = beside(target.text, place);
  const bool is_markup = own.kind == TokenKind::kTag || own.kind == TokenKind::kEscape;
  const size_t edge = after ? place.end : place.begin;
  const Span neighbour = after ? Span{edge, edge + 1} : Span{edge - 1, edge};
  if (in_source == 0 || is_space(in_source)) {
    if (sticks(in_target) && own.kind != TokenKind::kNumber) replace(target, {edge, edge}, " ");
  } else if (in_target == ' ') {
    const bool same_mark = !is_word_char(in_source) && in_source == beside(target.text, place, 1);
    const bool on_word = is_protected(own.kind) && own.kind != TokenKind::kNumber && sticks(in_source);
    if ((is_markup && is_word_char(in_source)) || same_mark || on_word) replace(target, neighbour, "");
  } else if (in_target == '-' && in_source != '-' && is_markup && !is_placed(target, neighbour)) {
    replace(target, neighbour, "");
  }
}

TargetSentence Wording::write(const Output& output) const {
  std::vector<Span> spans;
  TargetSentence target{
      .text = reader_.annotator.text(output.pieces, spans),
      .score = output.score,
      .features = {{"LogProbability", output.log_probability}, {"Pieces", output.pieces.size() + 1}}};
  target.places.resize(ways_.size());
  if (!output.looks.empty()) target.links = link_words(output.looks, source_words(), spans);
  for (size_t s = 0, d = 0; s < ways_.size(); ++s) {
    if (ways_[s] == Way::kFree) continue;
    const Span pieces = output.places[d++];
    target.places[s].span = {spans[pieces.begin].begin, spans[pieces.end - 1].end};
    Span& place = target.places[s].span;
    if (constraint(s).kind == TokenKind::kNumber && contains(kMarksAfterNumbers, target.text[place.end - 1]))
      --place.end;
  }
  for (const std::string& name : stand_ins_) {
    for (size_t at = target.text.size(); !name.empty() && at-- > 0;) {
      if (target.text.compare(at, name.size(), name) == 0) remove_stray(target, {at, at + name.size()});
      at = std::min(at, target.text.size());
    }
  }
  for (size_t s = 0; s < ways_.size(); ++s) {
    if (ways_[s] == Way::kStandIn) replace(target, target.places[s].span, constraint(s).targets[0]);
  }
  return target;
}

// A placeholder or a tag too many can break the program that shows the text. A number too many may be right,
// for a number that the source spells out.
bool Wording::is_stray(std::string_view text, TokenKind kind) const {
  const auto is_alike = [&](const Slot& slot) {
    return slot.constraint.kind == kind && kind != TokenKind::kNumber &&
           (kind != TokenKind::kIdentifier || text == slot.constraint.targets[0]);
  };
  return kind == TokenKind::kTag || std::ranges::any_of(part_.slots, is_alike);
}

void Wording::tidy(TargetSentence& target) const {
  std::vector<Token> spans = find_protected_spans(target.text);
  std::ranges::reverse(spans);
  for (const Token& span : spans) {
    if (is_stray(span.in(target.text), span.kind)) remove_stray(target, span);
  }
  for (size_t s = 0; s < ways_.size(); ++s) {
    if (ways_[s] != Way::kStandIn && !is_protected(constraint(s).kind)) continue;
    for (const bool after : {false, true}) respace(target, s, after);
  }
  // The verifier ignores case, but "iPhone" must not become "Iphone".
  for (size_t s = 0; s < ways_.size(); ++s) {
    const std::vector<std::string>& targets = constraint(s).targets;
    const std::string written(target.places[s].span.in(target.text));
    const auto spelled =
        std::ranges::find(targets, fold(written), [](const std::string& text) { return fold(text); });
    if (spelled != targets.end() && !contains(targets, written) &&
        (constraint(s).exact || has_inner_capital(*spelled)))
      replace(target, target.places[s].span, *spelled);
  }
}

}  // namespace termwise::neural
