#include "base/fail.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "pipeline/report.h"
#include "text/language.h"
#include "text/unicode.h"

namespace termwise::cli {
namespace {

void check_language(const std::string& given, const std::string& of_model, const Translator& translator,
                    const Path& model) {
  if (!given.empty() && Language(given).code() != Language(of_model).code()) {
    fail<UsageError>("{}: the model translates from {} to {}", model.string(), translator.from(),
                     translator.to());
  }
}

}  // namespace

void run_translate(const TranslateArguments& arguments) {
  const Translator translator(arguments.model);
  GlossaryArguments glossaries = arguments.glossary;
  for (const auto& [given, of_model] : {std::pair(&glossaries.options.from, &translator.from()),
                                        {&glossaries.options.to, &translator.to()}}) {
    check_language(*given, *of_model, translator, arguments.model);
    if (given->empty()) *given = *of_model;
  }
  const Glossary glossary = load_glossary(glossaries);
  SourceReader reader(arguments.input, glossaries.terms);
  OutputFile output(arguments.output);
  std::optional<OutputFile> report;
  if (arguments.report) report.emplace(*arguments.report);

  size_t done = 0;
  size_t absent = 0;
  for (std::vector<Line> lines; !(lines = reader.next_batch()).empty();) {
    for (const Translation& translation : translator.translate(lines, glossary, arguments.options)) {
      if (arguments.list_candidates) {
        for (const Candidate& candidate : translation.candidates)
          output.write(cdec::format_hypothesis(
              done, {std::string(trim(candidate.text)), candidate.features, candidate.score}));
      } else {
        output.write(translation.text() + '\n');
      }
      ++done;
      absent += translation.absent.size();
      if (report) report->write(report_line(done, translation) + '\n');
    }
    // A program at the other end of a pipe may be waiting for these before it sends more.
    output.flush();
    if (report) report->flush();
  }
  if (report) report->commit();
  output.commit();
  if (absent > 0)
    say(fmt::format("{} of the given terms are not in their lines; --report lists them", absent));
}

}  // namespace termwise::cli
