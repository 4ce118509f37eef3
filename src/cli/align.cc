#include <fmt/ranges.h>

#include "base/fail.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/words.h"
#include "formats/corpus.h"
#include "korean/analyser.h"

namespace termwise::cli {

void run_align(const AlignArguments& arguments) {
  const LanguagePair languages{korean::analysed(Language(arguments.from)),
                               korean::analysed(Language(arguments.to))};
  for (const Path& path : {arguments.output, arguments.tokens.value_or("-")})
    check_not_among(path, {arguments.corpus});
  OutputFile output(arguments.output);
  std::optional<OutputFile> tokens;
  if (arguments.tokens) tokens.emplace(*arguments.tokens);
  Text source;
  Text target;
  ProgressBar bar;
  bar.show("reading", 0);
  read_corpus(
      arguments.corpus, languages, {arguments.tables, [&](const std::string& note) { bar.note(note); }},
      [&](const SegmentPair& pair, size_t line) {
        const std::vector<std::string> from =
            words_of(pair.source, arguments.tokenized ? nullptr : &languages.source);
        const std::vector<std::string> to =
            words_of(pair.target, arguments.tokenized ? nullptr : &languages.target);
        if (std::max(from.size(), to.size()) > align::kLongestSentence) {
          fail("{}:{}: a side has {} tokens, and the limit is {}; divide it into sentences",
               arguments.corpus.string(), line, std::max(from.size(), to.size()), align::kLongestSentence);
        }
        if (tokens) tokens->write(fmt::format("{} ||| {}\n", fmt::join(from, " "), fmt::join(to, " ")));
        source.add(from);
        target.add(to);
      });
  if (source.sentences.size() == 0) fail("{}: the corpus is empty", arguments.corpus.string());
  const Rows<align::Link> links =
      align::align(source, target, arguments.options, [&](double share) { bar.show("aligning", share); });
  bar.finish();
  for (size_t s = 0; s < links.size(); ++s) output.write(align::format_links(links[s]) + '\n');
  if (tokens) tokens->commit();
  output.commit();
}

}  // namespace termwise::cli
