#include "formats/text_file.h"

#include "base/strings.h"
#include "text/encoding.h"

namespace termwise {
namespace {
constexpr std::string_view kMark = "\uFEFF";
}

TextFile::TextFile(std::string bytes, std::string name, const std::string& encoding, std::string_view remedy)
    : text_(std::move(bytes)), name_(std::move(name)), marked_(marked_encoding(text_)) {
  const std::string& from = marked_.empty() ? encoding : marked_;
  if (!from.empty() && from != "UTF-8") {
    if (!is_encoding(from))
      fail("{}: \"{}\" is not the name of an encoding, as windows-1252 is", name_, from);
    Recoded recoded = recode(text_, from, "UTF-8");
    text_ = std::move(recoded.bytes);
    if (!recoded.complete) fail_at(text_.size(), "the text is not valid {}", from);
  }
  if (text_.starts_with(kMark)) text_.erase(0, kMark.size());
  if (const size_t returns = std::ranges::count(text_, '\r'); returns > 0) {
    const size_t feeds = std::ranges::count(text_, '\n');
    std::string fed = replaced(text_, feeds == 0 ? "\r" : "\r\n", "\n");
    if (feeds == 0 || (returns == feeds && fed.size() + feeds == text_.size())) {
      line_end_ = feeds == 0 ? "\r" : "\r\n";
      text_ = std::move(fed);
    }
  }
  if (const size_t bad = std::min(find_invalid_utf8(text_), text_.find('\0')); bad != std::string::npos) {
    fail_at(bad, "{} (a byte is 0x{:02X}); save the file as UTF-8{}",
            text_[bad] == '\0' ? "this is not UTF-8 text" : "invalid UTF-8",
            static_cast<unsigned char>(text_[bad]), remedy);
  }
}

TextFile TextFile::declaring(std::string bytes, std::string name, FindEncoding find) {
  const Span declared = find(bytes);
  std::string encoding = to_lower(declared.in(bytes));
  if (encoding.empty() || encoding == "utf-8") return {std::move(bytes), std::move(name)};
  bytes.replace(declared.begin, declared.size(), "UTF-8");
  // A name that could be read as ASCII is not in UTF-16. CHARSET is what a PO template has for one.
  if (encoding.starts_with("utf") || encoding == "charset" || encoding.ends_with("ascii")) encoding.clear();
  // As browsers have it: the two differ only where Latin-1 has control characters.
  if (encoding == "iso-8859-1") encoding = "windows-1252";
  return {std::move(bytes), std::move(name), encoding};
}

size_t TextFile::line_of(size_t offset) const {
  const auto [begin, end] = std::minmax(offset, last_offset_);
  const size_t lines = std::ranges::count(Span{begin, end}.in(text_), '\n');
  last_line_ = offset < last_offset_ ? last_line_ - lines : last_line_ + lines;
  last_offset_ = offset;
  return last_line_;
}

std::string TextFile::saved_alike(std::string text) const {
  if (line_end_ != "\n") text = replaced(text, "\n", line_end_);
  return marked_.empty() ? std::move(text) : recode(text.insert(0, kMark), "UTF-8", marked_).bytes;
}

}  // namespace termwise
