#include "cli/term_check.h"

#include <utility>

#include "base/fail.h"
#include "cli/inputs.h"
#include "formats/bilingual.h"
#include "formats/coded_line.h"
#include "pipeline/report.h"
#include "termwise/score.h"

namespace termwise::cli {
namespace {

constexpr size_t kBatch = 2000;

class Checker {
 public:
  explicit Checker(const ScoreArguments& arguments)
      : reviewer_(arguments.glossary.options.from, arguments.glossary.options.to),
        glossary_(load_glossary(arguments.glossary)) {
    if (arguments.report)
      report_.emplace(*arguments.report, arguments.glossary.options.from, arguments.glossary.options.to);
  }

  void add(Line source, std::string translation, size_t line) {
    sources_.push_back(std::move(source));
    translations_.push_back(std::move(translation));
    lines_.push_back(line);
    if (lines_.size() == kBatch) flush();
  }

  TermCheck finish() {
    flush();
    if (report_) report_->commit();
    return std::move(result_);
  }

 private:
  void flush() {
    const std::vector<Translation> reviews =
        reviewer_.review(std::exchange(sources_, {}), std::exchange(translations_, {}), glossary_);
    for (size_t i = 0; i < reviews.size(); ++i) {
      const size_t before = result_.problems.size();
      for (const TermUse& use : reviews[i].terms) {
        if (use.how == TermUse::How::kMissed) result_.problems.push_back({lines_[i], use});
      }
      result_.success.add_sentence(reviews[i].terms.size(),
                                   reviews[i].terms.size() - (result_.problems.size() - before));
      for (const TermUse& use : reviews[i].forbidden) result_.problems.push_back({lines_[i], use});
      result_.forbidden += reviews[i].forbidden.size();
      if (report_) report_->add(reviews[i], {lines_[i]});
    }
    result_.segments += lines_.size();
    lines_.clear();
  }

  Reviewer reviewer_;
  Glossary glossary_;
  std::optional<Report> report_;
  std::vector<Line> sources_;
  std::vector<std::string> translations_;
  std::vector<size_t> lines_;
  TermCheck result_;
};

}  // namespace

TermCheck check_lines(const ScoreArguments& arguments, const std::vector<std::string>& translations) {
  Checker checker(arguments);
  const Path source = arguments.source.value_or("-");
  SourceReader reader(source, arguments.glossary.terms);
  size_t count = 0;
  for (std::vector<Line> batch; !(batch = reader.next_batch()).empty();) {
    for (Line& line : batch) {
      if (++count <= translations.size()) checker.add(std::move(line), translations[count - 1], count);
    }
  }
  check_same_length(arguments.hypothesis.string(), translations.size(), source.string(), count);
  return checker.finish();
}

TermCheck check_bilingual(const ScoreArguments& arguments) {
  Checker checker(arguments);
  const LanguagePair languages{Language(arguments.glossary.options.from),
                               Language(arguments.glossary.options.to)};
  size_t untranslated = 0;
  read_bilingual(arguments.hypothesis, languages, [&](const BilingualEntry& entry) {
    std::string translation = entry.target.plain();
    if (!trim(translation).empty())
      return checker.add({CodedLine(entry.source).text()}, std::move(translation), entry.line);
    untranslated += entry.source.has_words() ? 1 : 0;
  });
  TermCheck result = checker.finish();
  if (result.segments == 0) fail("{}: the file has no translation to check", arguments.hypothesis.string());
  if (untranslated > 0)
    say(fmt::format("{}: {} entries have no translation yet", arguments.hypothesis.string(), untranslated));
  return result;
}

}  // namespace termwise::cli
