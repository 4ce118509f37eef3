#include <fmt/ranges.h>

#include "align/links.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace termwise::cli {

void run_align(AlignArguments arguments) {
  for (const Path& path : {arguments.output, arguments.tokens.value_or("-")})
    check_not_among(path, {arguments.corpus});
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
