#include <fmt/format.h>

#include "cli/console.h"
#include "cli/inputs.h"
#include "pipeline/report.h"
#include "text/unicode.h"

namespace termwise::cli {

void run_translate(const TranslateArguments& arguments) {
  SourceReader reader(arguments.input, arguments.glossary.terms);
  const Translator translator = open_translator(arguments);
  const Glossary glossary = load_glossary(arguments.glossary, translator.from(), translator.to());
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
