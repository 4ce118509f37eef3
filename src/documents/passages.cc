#include "documents/passages.h"

#include <set>

#include "base/strings.h"
#include "documents/icu_messages.h"
#include "formats/file_languages.h"
#include "formats/lines.h"
#include "text/protected_spans.h"

namespace termwise::documents {
namespace {

// The placeholder that stands for a plural's count; empty unless there is just one, and it is free to move.
std::string_view find_count(std::string_view text) {
  std::vector<std::string_view> counts;
  size_t ordered = 0;
  for (const Token& token : find_protected_spans(text)) {
    if (token.kind != TokenKind::kPlaceholder) continue;
    const std::string_view own = token.in(text);
    ordered += keeps_order(own, token.kind) ? 1 : 0;
    if ((own[0] == '%' && contains(std::string_view("diu"), own.back())) ||
        is_one_of(own, "{n} {num} {count} %n"))
      counts.push_back(own);
  }
  const bool is_free =
      counts.size() == 1 && (ordered < 2 || !keeps_order(counts[0], TokenKind::kPlaceholder));
  return is_free ? counts[0] : "";
}

void check_length(size_t bytes, const std::string& name, const LineOrigin& origin) {
  if (bytes > kLongestLine)
    fail("{}:{}: the paragraph is longer than the limit of {} MiB", name, origin.line, kLongestLine >> 20);
}

// Making a line of it takes far more memory than the text does.
void check_length(const InlineText& text, const std::string& name, const LineOrigin& origin) {
  size_t bytes = 0;
  for (const Inline& item : text.items) bytes += item.kind == Inline::Kind::kText ? item.text.size() : 1;
  check_length(bytes, name, origin);
}

}  // namespace

std::vector<Inline> Passage::items() const {
  std::vector<std::string> terms;
  for (const Translation& translation : owner_.translations.subspan(lines_.begin, lines_.size())) {
    for (const TermUse& term : translation.terms) terms.push_back(term.output);
  }
  return line_.decode(translation_(), terms);
}

std::string Passage::write(const Escape& escape) const {
  std::string result;
  for (const Inline& item : items()) result += item.markup ? item.markup() : escape(item.text);
  return result;
}

bool Passage::is_from_memory() const {
  return std::ranges::all_of(
      owner_.translations.subspan(lines_.begin, lines_.size()),
      [](const Translation& translation) { return translation.memory == MemoryUse::kUsed; });
}

Passages::Passages(std::string file, const DocumentOptions& document, TextOptions text)
    : name(std::move(file)),
      languages{Language(document.from), Language(document.to)},
      options(std::move(text)),
      redoes_drafts(document.redo_drafts),
      target_categories(plural_categories(languages.target)),
      uses_memory_(document.uses_memory) {}

Render Passages::add_line(std::string text, const LineOrigin& origin, bool is_label) {
  check_length(text.size(), name, origin);
  if (lines.size() == kMostSegments)
    fail("{}: the file has more than the limit of {} segments; divide it", name, kMostSegments);
  lines.push_back({std::move(text), {}, is_label});
  origins.push_back(origin);
  return [this, index = lines.size() - 1] { return translations[index].text(); };
}

// A model chooses the right form only if it is shown a number. A memory has the placeholder instead.
Render Passages::add_counted(const std::string& text, std::string_view placeholder, size_t count,
                             const LineOrigin& origin) {
  const std::string number = std::to_string(count);
  const auto find_number = [number](std::string_view in) {
    std::vector<Token> tokens = find_protected_spans(in);
    std::erase_if(tokens, [&](const Token& token) { return token.in(in) != number; });
    return tokens;
  };
  const bool is_for_memory = uses_memory_ && !Code::parse(placeholder) &&
                             std::set(target_categories.begin(), target_categories.end()).size() <= 2;
  const bool helps = !is_for_memory && !placeholder.empty() && split(text, placeholder).size() == 2 &&
                     find_number(text).empty();
  const std::string shown = helps ? replaced(text, std::string(placeholder) + ' ', number + ' ') : text;
  if (!helps || find_number(shown).size() != 1) return add_line(text, origin, true);
  return [=, this, own = std::string(placeholder), translated = add_line(shown, origin, true)] {
    std::string result = translated();
    const std::vector<Token> found = find_number(result);
    if (!found.empty()) return result.replace(found[0].begin, found[0].size(), own);
    leave("a plural form was left, since the model rewrote its count", origin.line);
    return text;
  };
}

const Passage& Passages::add_prose(const InlineText& text, const LineOrigin& origin) {
  check_length(text, name, origin);
  Passage& passage = passages_.emplace_back(*this, text);
  passage.translation_ = add_line(passage.line_.text(), origin, false);
  passage.lines_ = {lines.size() - 1, lines.size()};
  return passage;
}

const Passage& Passages::add_message(const InlineText& text, const LineOrigin& origin,
                                     std::optional<size_t> count) {
  check_length(text, name, origin);
  Passage& passage = passages_.emplace_back(*this, text);
  const std::string& line = passage.line_.text();
  passage.lines_.begin = lines.size();
  const auto add_branch = [&](const std::string& branch, std::string_view placeholder, size_t sample) {
    return add_counted(branch, placeholder, sample, origin);
  };
  if (const std::optional<IcuMessage> message = parse_icu_message(line)) {
    passage.translation_ = add_icu_message(*message, passage.line_.codes(), target_categories, add_branch);
  } else {
    passage.translation_ = [translated = add_branch(line, count ? find_count(line) : "", count.value_or(0)),
                            quotes = line.contains("'{")] {
      // Should it be ICU's syntax after all, an apostrophe there would quote the argument.
      return quotes ? translated() : replaced(translated(), "'{", "’{");
    };
  }
  passage.lines_.end = lines.size();
  return passage;
}

void Passages::set_line_ends(InlineText& text, bool end_sentences) const {
  text.has_hard_feeds =
      options.splitting ? options.splitting == Splitting::kLinesAndPunctuation : end_sentences;
  text.collapses_spaces = !text.has_hard_feeds;
}

void Passages::leave(const std::string& reason, size_t line) {
  ++left_.try_emplace(reason, 0, line).first->second.first;
}

bool Passages::check_languages(std::string_view from, std::string_view to, size_t line) const {
  FileLanguages codes(languages);
  if (codes.fit(from).is_known && Language(trim(from)).code() != languages.source.code())
    fail("{}:{}: the file's source language is {}, but the model's is {}", name, line, from,
         languages.source.tag());
  const FileLanguages::Fit target = codes.fit(to);
  // A template may name its source language twice.
  if (target.is_known && target.target == 0 && target.source == 0)
    fail("{}:{}: the file's target language is {}, but the model's is {}", name, line, to,
         languages.target.tag());
  return target.target == 0;
}

std::vector<std::string> Passages::notes() const {
  std::vector<std::string> notes;
  if (lines.empty()) notes.push_back(name + ": there is nothing to translate");
  for (const auto& [reason, left] : left_)
    notes.push_back(fmt::format("{}:{}: {} ({} in all)", name, left.second, reason, left.first));
  return notes;
}

std::string escaped_beside_spans(std::string_view text, std::string_view raw, const Escape& escape) {
  std::string result;
  size_t at = 0;
  for (const Token& token : find_protected_spans(text)) {
    const std::string_view own = token.in(text);
    if ((token.kind != TokenKind::kPlaceholder && token.kind != TokenKind::kAddress) || escape(own) == own ||
        !raw.contains(own))
      continue;
    result.append(escape(Span{at, token.begin}.in(text))).append(own);
    at = token.end;
  }
  return result.append(escape(text.substr(at)));
}

}  // namespace termwise::documents
