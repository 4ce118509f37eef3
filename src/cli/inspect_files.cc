// Showing glossaries and corpora as they are read.
#include "cli/inputs.h"
#include "formats/corpus.h"
#include "mining/sheet.h"
#include "pipeline/glossary_sheet.h"

namespace termwise::cli {

void run_inspect_glossary(const InspectArguments& arguments) {
  const GlossaryOptions& options = arguments.glossary.options;
  check_not_among(arguments.output, files_of(arguments.glossary));
  write_glossary(arguments.output, load_glossary(arguments.glossary).entries(), options.from, options.to);
}

void run_inspect_corpus(const InspectArguments& arguments) {
  const GlossaryOptions& options = arguments.glossary.options;
  const LanguagePair languages{Language(options.from), Language(options.to)};
  check_not_among(arguments.output, files_of_corpus(arguments.input, languages));
  mining::Sheet sheet(arguments.output);
  sheet.add_row({options.from, options.to});
  read_corpus(arguments.input, languages, {options.tables, say},
              [&](const SegmentPair& pair, size_t /*line*/) {
                const std::string_view source = trim(pair.source);
                const std::string_view target = trim(pair.target);
                if (!source.empty() && !target.empty())
                  sheet.add_row({std::string(source), std::string(target)});
              });
  sheet.commit();
}

}  // namespace termwise::cli
