#include "cli/term_check.h"

#include "base/fail.h"
#include "cli/inputs.h"
#include "formats/bilingual.h"
#include "formats/coded_line.h"
#include "korean/analyser.h"
#include "pipeline/report.h"
#include "pipeline/review.h"

namespace termwise::cli {
namespace {

constexpr size_t kBatch = 2000;

class Checker {
 public:
  explicit Checker(const ScoreArguments& arguments)
      : segmenter_(
            std::make_shared<const LanguagePair>(korean::analysed(Language(arguments.glossary.options.from)),
                                                 korean::analysed(Language(arguments.glossary.options.to)))),
        glossary_(load_glossary(arguments.glossary)) {
    if (arguments.report)
      report_.emplace(*arguments.report, languages().source.tag(), languages().target.tag());
  }

  const LanguagePair& languages() const { return segmenter_.languages(); }

  void add(Line source, std::string translation, size_t line) {
    waiting_.push_back({std::move(source), std::move(translation), line});
    if (waiting_.size() == kBatch) flush();
  }

  TermCheck finish() {
    flush();
    if (report_) report_->commit();
    return std::move(result_);
  }

 private:
  struct Waiting {
    Line source;
    std::string translation;
    size_t line;
  };

  void flush() {
    std::vector<Translation> reviews(waiting_.size());
    parallel_for(waiting_.size(), [&](size_t i) {
      reviews[i] = review(segmenter_, waiting_[i].source, waiting_[i].translation, glossary_);
    });
    for (size_t i = 0; i < reviews.size(); ++i) {
      const size_t before = result_.problems.size();
      for (const TermUse& use : reviews[i].terms) {
        if (use.how == TermUse::How::kMissed) result_.problems.push_back({waiting_[i].line, use});
      }
      result_.success.add_sentence(reviews[i].terms.size(),
                                   reviews[i].terms.size() - (result_.problems.size() - before));
      for (const TermUse& use : reviews[i].forbidden) result_.problems.push_back({waiting_[i].line, use});
      result_.forbidden += reviews[i].forbidden.size();
      if (report_) report_->add(reviews[i], {waiting_[i].line});
    }
    result_.segments += waiting_.size();
    waiting_.clear();
  }

  Segmenter segmenter_;
  Glossary glossary_;
  std::optional<Report> report_;
  std::vector<Waiting> waiting_;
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
  size_t untranslated = 0;
  read_bilingual(arguments.hypothesis, checker.languages(), [&](const BilingualEntry& entry) {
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
