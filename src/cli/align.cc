#include <fmt/ranges.h>

#include "align/links.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "formats/corpus.h"

namespace termwise::cli {

void run_align(AlignArguments arguments) {
  std::vector<Path> used =
      files_of_corpus(arguments.corpus, {Language(arguments.options.from), Language(arguments.options.to)});
  check_not_among(arguments.output, used);
  used.push_back(arguments.output);
  check_not_among(arguments.tokens.value_or("-"), used);
  OutputFile output(arguments.output);
  std::optional<OutputFile> tokens;
  if (arguments.tokens) tokens.emplace(*arguments.tokens);
  ProgressBar bar;
  bar.follow(arguments.options);
  const Alignments alignments(arguments.corpus, arguments.options);
  bar.finish();
  for (size_t i = 0; i < alignments.size(); ++i) {
    output.write(align::format_links(alignments.links(i)) + '\n');
    if (!tokens) continue;
    tokens->write(fmt::format("{} ||| {}\n", fmt::join(alignments.source_tokens(i), " "),
                              fmt::join(alignments.target_tokens(i), " ")));
  }
  if (tokens) tokens->commit();
  output.commit();
}

}  // namespace termwise::cli
