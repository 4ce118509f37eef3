#include "formats/delimited.h"

#include "base/fail.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {
namespace {

constexpr size_t kSampleRows = 50;

class Parser {
 public:
  Parser(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {}

  std::vector<Row> rows(size_t most) {
    std::vector<Row> result;
    while (at_ < text_.size() && result.size() < most) {
      Row row{line_, {}};
      row.cells.reserve(result.empty() ? 0 : result.back().cells.size());
      do {
        const std::optional<std::string> quoted = quoted_cell();
        row.cells.emplace_back(trim(quoted ? *quoted : plain_cell()));
      } while (at_ < text_.size() && text_[at_++] == delimiter_);
      if (text_.substr(at_ - 1, 2) == "\r\n") ++at_;
      ++line_;
      result.push_back(std::move(row));
    }
    return result;
  }

  // The line of a quote that opens a cell and is never closed, or 0.
  size_t open_quote() const { return open_quote_; }

 private:
  bool ends_cell(size_t at) const {
    return at >= text_.size() || text_[at] == delimiter_ || text_[at] == '\n' || text_[at] == '\r';
  }
  size_t skip_spaces(size_t at) const { return std::min(text_.find_first_not_of(' ', at), text_.size()); }

  std::string_view plain_cell() {
    const size_t begin = at_;
    while (!ends_cell(at_)) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  // Quotes count only if they enclose the whole cell, so that `"Save" saves it` stays as it is.
  std::optional<std::string> quoted_cell() {
    size_t at = skip_spaces(at_);
    if (at == text_.size() || text_[at] != '"') return std::nullopt;
    std::string cell;
    size_t lines = 0;
    for (++at; at < text_.size(); ++at) {
      // Files of tab-separated sentences are written without quoting, and hold unpaired quotes.
      if (text_[at] == '\t' && delimiter_ == '\t') return std::nullopt;
      if (text_[at] == '"' && text_.substr(++at, 1) != "\"") {
        if (!ends_cell(skip_spaces(at))) break;
        at_ = skip_spaces(at);
        line_ += lines;
        return cell;
      }
      lines += text_[at] == '\n' ? 1 : 0;
      cell += text_[at];
    }
    if (delimiter_ != '\t' && open_quote_ == 0 && (lines > 0 || at >= text_.size())) open_quote_ = line_;
    return std::nullopt;
  }

  std::string_view text_;
  char delimiter_;
  size_t line_ = 1;
  size_t at_ = 0;
  size_t open_quote_ = 0;
};

// The delimiter that divides the most rows. In a tie, the one that is rarer in text.
char choose_delimiter(std::string_view text) {
  char best = '\t';
  ptrdiff_t most = 0;
  for (const char delimiter : {'\t', ';', ','}) {
    const ptrdiff_t divided = std::ranges::count_if(Parser(text, delimiter).rows(kSampleRows),
                                                    [](const Row& row) { return row.cells.size() > 1; });
    if (divided > most) std::tie(best, most) = std::pair(delimiter, divided);
  }
  return best;
}

}  // namespace

std::vector<Row> parse_delimited(std::string_view text, const std::string& name) {
  char delimiter = 0;
  if (const std::string_view first = text.substr(0, text.find_first_of("\r\n"));
      first.size() >= 5 && fold(first.substr(0, 4)) == "sep=" &&
      first.find_first_not_of(first[4], 4) == first.npos) {
    delimiter = first[4];
    text.remove_prefix(first.size());
  } else {
    // Outside a CSV file, a comma is text unless there is no tab at all.
    const bool tabbed =
        to_lower(name).find(".csv") == std::string::npos && contains(text.substr(0, 1 << 16), '\t');
    delimiter = tabbed ? '\t' : choose_delimiter(text);
  }
  return parse_delimited(text, name, delimiter);
}

std::vector<Row> parse_delimited(std::string_view text, const std::string& name, char delimiter) {
  Parser parser(text, delimiter);
  std::vector<Row> rows = parser.rows(SIZE_MAX);
  if (parser.open_quote() != 0) fail("{}:{}: a quoted cell is never closed", name, parser.open_quote());
  return rows;
}

}  // namespace termwise
