// Showing glossaries and corpora as they are read.
#include "cli/inputs.h"
#include "formats/corpus.h"
#include "glossary/matcher.h"
#include "mining/sheet.h"

namespace termwise::cli {

void run_inspect_glossary(const InspectArguments& arguments) {
  // By Term::Status.
  constexpr std::array kStatuses = {"forbidden", "admitted", "", "preferred"};
  check_not_among(arguments.output, files_of(arguments.glossary));
  const Glossary glossary = load_glossary(arguments.glossary);
  mining::Sheet sheet(arguments.output);
  sheet.add_row(
      {arguments.glossary.options.from, arguments.glossary.options.to, "status", "pos", "case", "exact"});
  for (const Term& term : glossary.terms()) {
    const char* case_sensitive = !term.case_sensitive ? "" : *term.case_sensitive ? "true" : "false";
    sheet.add_row({term.source, term.target, kStatuses.at(static_cast<size_t>(term.status)),
                   term.part_of_speech, case_sensitive, term.exact ? "true" : ""});
  }
  if (const Matcher* forbidden = glossary.forbidden()) {
    for (const Term& term : forbidden->terms())
      sheet.add_row({term.target, term.source, kStatuses[0], "", "", ""});
  }
  sheet.commit();
}

void run_inspect_corpus(const InspectArguments& arguments) {
  const GlossaryOptions& options = arguments.glossary.options;
  check_not_among(arguments.output, {arguments.input});
  mining::Sheet sheet(arguments.output);
  sheet.add_row({options.from, options.to});
  read_corpus(arguments.input, {Language(options.from), Language(options.to)}, {options.tables, say},
              [&](const SegmentPair& pair, size_t /*line*/) {
                const std::string_view source = trim(pair.source);
                const std::string_view target = trim(pair.target);
                if (!source.empty() && !target.empty())
                  sheet.add_row({std::string(source), std::string(target)});
              });
  sheet.commit();
}

}  // namespace termwise::cli
