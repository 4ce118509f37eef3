#include "pipeline/joined_report.h"

#include "base/strings.h"
#include "text/protected_spans.h"

namespace termwise {
namespace {

// From the bytes of a line's plain form to the characters of the line, which may have tags, an accelerator or
// another normal form.
class Places {
 public:
  Places(std::string_view plain, std::string_view line, size_t start) : start_(start) {
    const std::string normal = to_nfc(line);
    const std::vector<size_t> chars = chars_before_nfc_offsets(line);
    const std::vector<Token> spans = plain == normal ? std::vector<Token>() : find_protected_spans(normal);
    auto span = spans.begin();
    for (size_t at = 0; places_.size() < plain.size();) {
      const std::string_view rest = plain.substr(places_.size());
      const std::string_view wanted = first_chars(rest, 1);
      const std::string_view found = first_chars(std::string_view(normal).substr(at), 1);
      while (span != spans.end() && span->begin < at) ++span;
      if (span != spans.end() && span->begin == at && span->kind == TokenKind::kTag &&
          !rest.starts_with(span->in(normal))) {
        at = span->end;
      } else if (wanted == found || wanted == " " || found.empty()) {
        const size_t end = at + (wanted == found ? found.size() : 0);
        places_.insert(places_.end(), wanted.size(), {chars[at], chars[end]});
        at = end;
      } else {
        at += found.size();
      }
    }
  }

  Range operator()(Range range) const {
    if (range.begin == range.end) return {};
    return {start_ + places_.at(range.begin).begin, start_ + places_.at(range.end - 1).end};
  }

 private:
  size_t start_;
  std::vector<Span> places_;  // for each byte
};

}  // namespace

void JoinedReport::add(const Translation& line) {
  add(line, [](TermUse& use) { use.source_range = use.output_range = {}; });
}

void JoinedReport::add(const Translation& line, std::string_view source, size_t feeds) {
  const size_t source_start = source_chars_ + feeds;
  const size_t output_start = output_chars_ + feeds;
  source_chars_ = source_start + count_chars(source);
  output_chars_ = output_start + count_chars(line.text());
  if (line.terms.empty() && line.hints.empty() && line.forbidden.empty()) return add(line);
  const Places in_source(line.plain_source, source, source_start);
  const Places in_output(line.plain_output, line.text(), output_start);
  add(line, [&](TermUse& use) {
    use.source_range = in_source(use.source_range);
    use.output_range = in_output(use.output_range);
  });
}

void JoinedReport::add(const Translation& line, const std::function<void(TermUse&)>& move) {
  for (const auto list :
       {&Translation::terms, &Translation::hints, &Translation::overruled, &Translation::forbidden}) {
    for (const TermUse& use : line.*list) move((whole_.*list).emplace_back(use));
  }
  std::ranges::copy(line.protected_spans, std::back_inserter(whole_.protected_spans));
  if (lines_++ == 0) {
    whole_.absent = line.absent;
    whole_.memory = line.memory;
    return;
  }
  std::erase_if(whole_.absent, [&](const TermUse& use) {
    return !std::ranges::contains(line.absent, use.source, &TermUse::source);
  });
  if (whole_.memory != line.memory)
    whole_.memory = std::max({whole_.memory, line.memory, MemoryUse::kPartly});
}

}  // namespace termwise
