#include "pipeline/report_page.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "text/escaping.h"
#include "text/language.h"
#include "text/tags.h"

namespace termwise {
namespace {

// Each kind of mark differs in its line as well as its colour.
constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Termwise report</title>
<style>
:root { color-scheme: light dark; }
body { display: flex; flex-direction: column; max-width: 75rem; margin: auto; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif; }
header { order: -1; }
h1 { margin: 0; font-size: 1.4rem; }
table { width: 100%; margin-top: 1rem; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .4rem .6rem; border-bottom: 1px solid #8885; text-align: start; vertical-align: top; overflow-wrap: anywhere; }
td { white-space: pre-line; }
thead th:first-child { width: 4.5rem; }
th[scope=row], small { font-size: .8rem; font-weight: normal; opacity: .75; }
th[colspan] { background: #8882; }
small { display: block; }
mark { padding: 0 .1em; color: inherit; }
.model { background: #2a73; border-bottom: 2px solid #2a7; }
.forced { background: #e904; border-bottom: 4px double #c70; }
.missed, .forbidden { background: #e334; text-decoration: underline wavy #d22; }
.forbidden { text-decoration: line-through #d22; }
.hint { background: none; border-bottom: 2px dotted #888; }
body:has(input:checked) tr.plain { display: none; }
</style>
</head>
<body>
<table>
)";

struct Highlight {
  Range range;
  std::string_view style;
  const TermUse* use;
};

std::string shown(std::string_view text) {
  std::string valid;
  for (size_t bad = 0; (bad = find_invalid_utf8(text)) != std::string_view::npos; text.remove_prefix(bad + 1))
    valid.append(text.substr(0, bad)).append("\uFFFD");
  return escaped_for_attribute(replaced(replaced(valid.append(text), kCodeMark, ""), "\u2028", "\n"));
}

std::string highlighted(const std::string& text, std::vector<Highlight> highlights) {
  std::ranges::stable_sort(highlights, {}, [](const Highlight& highlight) { return highlight.range.begin; });
  std::string html;
  size_t at = 0;
  for (const auto& [range, style, use] : highlights) {
    if (range.begin < at || range.begin == range.end) continue;
    html += fmt::format(R"({0}<mark class="{1}" title="{2} → {3}: {1}">{4}</mark>)",
                        shown(Span{at, range.begin}.in(text)), style, shown(use->source), shown(use->target),
                        shown(Span{range.begin, range.end}.in(text)));
    at = range.end;
  }
  return html + shown(std::string_view(text).substr(at));
}

std::string remarks_on(const Translation& translation) {
  std::string html;
  const auto add = [&](const std::string& remark) { html += "<small>" + shown(remark) + "</small>"; };
  for (const TermUse& use : translation.terms) {
    if (use.how == TermUse::How::kMissed) add(fmt::format("Missing: {} → {}", use.source, use.target));
  }
  for (const TermUse& use : translation.forbidden) add("Forbidden: " + use.target);
  for (const TermUse& use : translation.absent) add("Not in the source: " + use.source);
  if (translation.memory == MemoryUse::kUsed) add("From the memory");
  if (translation.memory == MemoryUse::kPartly) add("Partly from the memory");
  if (translation.memory == MemoryUse::kOverruled)
    add("The memory's translation breaks the glossary, and was not used");
  return html;
}

}  // namespace

ReportPage::ReportPage(const std::string& from, const std::string& to)
    : from_(Language(from).standard_tag()), to_(Language(to).standard_tag()) {}

std::string ReportPage::start() const {
  return fmt::format("{}<thead><tr><th>Line</th><th>{}</th><th>{}</th></tr></thead>\n<tbody>\n", kHead,
                     shown(Language(from_).english_name()), shown(Language(to_).english_name()));
}

std::string ReportPage::row(const Translation& translation, const LineOrigin& origin,
                            const std::string& file) {
  if (trim(translation.plain_source).empty()) return "";
  std::vector<Highlight> source;
  std::vector<Highlight> output;
  const auto add = [&](const TermUse& use, std::string_view style) {
    source.push_back({use.source_range, style, &use});
    output.push_back({use.output_range, style, &use});
  };
  bool is_plain = translation.forbidden.empty() && translation.memory != MemoryUse::kOverruled;
  for (const TermUse& use : translation.terms) {
    add(use, kNames<TermUse::How>.at(static_cast<size_t>(use.how)));
    ++terms_.at(static_cast<size_t>(use.how));
    is_plain = is_plain && use.how == TermUse::How::kModel;
  }
  for (const TermUse& use : translation.forbidden) add(use, "forbidden");
  for (const TermUse& use : translation.hints) add(use, "hint");
  ++segments_;
  remembered_ += translation.memory == MemoryUse::kUsed ? 1 : 0;
  forbidden_ += translation.forbidden.size();
  const std::string heading =
      file == file_ ? "" : fmt::format("<tr><th colspan=\"3\">{}</th></tr>\n", shown(file_ = file));
  return fmt::format(
      R"({}<tr{}><th scope="row" title="{}">{}</th><td lang="{}" dir="auto">{}</td><td lang="{}" dir="auto">{}{}</td></tr>)"
      "\n",
      heading, is_plain ? " class=\"plain\"" : "", shown(origin.id), origin.line, from_,
      highlighted(translation.plain_source, source), to_, highlighted(translation.plain_output, output),
      remarks_on(translation));
}

std::string ReportPage::end() const {
  return fmt::format(R"(</tbody>
</table>
<header>
<h1>Termwise report</h1>
<p>Segments: {}, of which {} from the memory. Terms: <mark class="model">{} used unaided</mark>,
<mark class="forced">{} forced</mark>, <mark class="missed">{} missing</mark>, <mark class="forbidden">{} forbidden</mark>.
A <mark class="hint">hint</mark> is probably another word.</p>
<label><input type="checkbox"> Only segments with a forced, missing or forbidden term</label>
</header>
</body>
</html>
)",
                     segments_, remembered_, terms_[0], terms_[1], terms_[2], forbidden_);
}

}  // namespace termwise
