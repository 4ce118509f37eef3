#include "formats/po.h"

#include "base/strings.h"
#include "formats/plural_forms.h"

namespace termwise {
namespace {

constexpr std::string_view kEscapeLetters = "ntrabfv\\\"";
constexpr std::string_view kEscapedChars = "\n\t\r\a\b\f\v\\\"";
constexpr size_t kPageWidth = 79;

class Parser {
 public:
  explicit Parser(const TextFile& file) : file_(file), text_(file.text()) {}

  std::vector<PoEntry> parse() {
    std::vector<PoEntry> entries;
    for (PoEntry entry; read_comments(entry), at_ < text_.size(); entry = {}) {
      entry.line = file_.line_of(at_);
      if (take("msgctxt")) entry.context = strings();
      expect("msgid");
      entry.id = strings();
      if (take("msgid_plural")) entry.plural_id = strings();
      read_translations(entry);
      entries.push_back(std::move(entry));
    }
    return entries;
  }

 private:
  size_t past_spaces(size_t at) const {
    return std::min(text_.find_first_not_of(" \t\r\n\f\v", at), text_.size());
  }
  std::string_view rest_of_line(size_t at) const { return text_.substr(at, text_.find('\n', at) - at); }

  void read_comments(PoEntry& entry) {
    // Flags come before the lines that give the previous source.
    std::optional<size_t> previous;
    for (at_ = past_spaces(at_); text_.substr(at_).starts_with('#'); at_ = past_spaces(at_)) {
      const std::string_view line = rest_of_line(at_);
      if (line.starts_with("#~")) entry = {}, previous.reset();
      if (line.starts_with("#|") && !previous) previous = at_;
      if (line.starts_with("#:")) entry.references += line;
      if (line.starts_with("#,")) {
        for (const std::string_view flag : split_any(line.substr(2), ", \t\r"))
          entry.flags.emplace_back(flag);
        entry.has_flags_line = true;
        entry.flags_at = at_ + 2;
      }
      at_ += line.size();
    }
    if (!entry.has_flags_line) entry.flags_at = previous.value_or(at_);
  }

  void read_translations(PoEntry& entry) {
    // Some tools leave out the empty translations of a plural.
    const bool is_absent = entry.plural_id && !text_.substr(past_spaces(at_)).starts_with("msgstr");
    entry.translations_span.begin = is_absent ? at_ : past_spaces(at_);
    if (!entry.plural_id) {
      expect("msgstr");
      entry.translations.push_back(strings());
    }
    while (entry.plural_id && text_.substr(past_spaces(at_)).starts_with("msgstr")) {
      if (entry.translations.size() == kMostPluralForms)
        file_.fail_at(at_, "the entry has more than the limit of {} plural forms", kMostPluralForms);
      expect(fmt::format("msgstr[{}]", entry.translations.size()));
      entry.translations.push_back(strings());
    }
    entry.translations_span.end = at_;
  }

  bool take(std::string_view keyword) {
    const size_t begin = past_spaces(at_);
    if (text_.substr(begin, text_.find_first_of(" \t\r\n\"", begin) - begin) != keyword) return false;
    at_ = begin + keyword.size();
    return true;
  }
  void expect(std::string_view keyword) {
    if (!take(keyword)) fail_expecting(keyword);
  }
  [[noreturn]] void fail_expecting(std::string_view what) const {
    const size_t at = past_spaces(at_);
    if (at == text_.size()) file_.fail_at(at_, "bad PO: the file ends where {} should follow", what);
    file_.fail_at(at, "bad PO: expected {}, found: {}", what, first_chars(rest_of_line(at), 40));
  }

  // One or more, joined.
  std::string strings() {
    const auto has_more = [&] { return text_.substr(past_spaces(at_)).starts_with('"'); };
    if (!has_more()) fail_expecting("a string in quotes");
    std::string value;
    while (has_more()) {
      for (at_ = past_spaces(at_) + 1; at_ == text_.size() || text_[at_] != '"';) {
        if (at_ == text_.size() || text_[at_] == '\n')
          file_.fail_at(at_, "bad PO: a string lacks its closing quote");
        const char c = text_[at_++];
        value += c == '\\' && at_ < text_.size() ? escaped_char() : c;
      }
      ++at_;
    }
    if (find_invalid_utf8(value) != std::string::npos || contains(value, '\0'))
      file_.fail_at(at_, "bad PO: the escapes in this string do not spell UTF-8 text");
    return value;
  }

  char escaped_char() {
    if (const size_t letter = kEscapeLetters.find(text_[at_]); letter != std::string_view::npos)
      return ++at_, kEscapedChars[letter];
    const bool is_hex = text_[at_] == 'x';
    const std::string_view digits = text_.substr(at_ + (is_hex ? 1 : 0), is_hex ? 2 : 3);
    unsigned value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, is_hex ? 16 : 8);
    if (error != std::errc())
      file_.fail_at(at_, "bad PO: \\{} is not an escape; write a backslash twice",
                    first_chars(text_.substr(at_), 1));
    at_ = end - text_.begin();
    return static_cast<char>(value);
  }

  const TextFile& file_;
  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

bool PoEntry::is_empty() const { return std::ranges::all_of(translations, &std::string::empty); }

std::string_view PoEntry::field(std::string_view name) const {
  if (translations.empty()) return {};
  for (const std::string_view line : split_any(translations[0], "\n")) {
    if (fold(line.substr(0, name.size() + 1)) == fold(name) + ':') return trim(line.substr(name.size() + 1));
  }
  return {};
}

std::vector<PoEntry> parse_po(const TextFile& file) { return Parser(file).parse(); }

std::string po_statement(std::string_view keyword, std::string_view text, bool wraps) {
  std::vector<std::string> lines(1);
  while (!text.empty()) {
    std::string word;
    for (const char c : text.substr(0, std::min(text.find_first_of(" \n"), text.size() - 1) + 1)) {
      const size_t letter = kEscapedChars.find(c);
      word +=
          letter == std::string_view::npos ? std::string(1, c) : std::string{'\\', kEscapeLetters[letter]};
      text.remove_prefix(1);
    }
    if (wraps && !lines.back().empty() && count_chars(lines.back() + word) + 2 > kPageWidth)
      lines.emplace_back();
    lines.back() += word;
    if (text.data()[-1] == '\n' && !text.empty()) lines.emplace_back();
  }
  const bool fits = lines.size() == 1 && (!wraps || keyword.size() + count_chars(lines[0]) + 3 <= kPageWidth);
  std::string statement = std::string(keyword) + (fits ? "" : " \"\"");
  for (const std::string& line : lines) statement += (fits ? " \"" : "\n\"") + line + '"';
  return statement;
}

Span find_po_encoding(std::string_view text) {
  constexpr std::string_view kLead = "Content-Type: text/plain; charset=";
  const size_t lead = text.find(kLead);
  if (lead == std::string_view::npos) return {};
  const size_t begin = lead + kLead.size();
  return {begin, std::min(text.find_first_of("\\\" ;\r\n", begin), text.size())};
}

}  // namespace termwise
