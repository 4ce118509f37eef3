#include "base/fail.h"
#include "base/installation.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "formats/table.h"
#include "text/unicode.h"

namespace termwise::cli {
namespace {

// "en:de=PATH", or just one of the two.
server::ForPair parse_for_pair(const std::string& argument) {
  const size_t sign = std::min(argument.find('='), argument.size());
  const std::vector<std::string_view> codes = split(std::string_view(argument).substr(0, sign), ":");
  if (codes.size() != 2 || !Language::parse(codes[0]) || !Language::parse(codes[1])) return {argument};
  return {argument.substr(std::min(sign + 1, argument.size())), std::string(codes[0]), std::string(codes[1])};
}

Path default_store() {
  const std::string data = variable("XDG_DATA_HOME");
  if (data.empty() && variable("HOME").empty())
    fail("there is no folder to keep glossaries in; give --store");
  return (data.empty() ? Path(variable("HOME")) / ".local/share" : Path(data)) / "termwise/glossaries.sqlite";
}

}  // namespace

void run_serve(ServeArguments arguments) {
  server::Options& options = arguments.options;
  if (arguments.models.empty() && (arguments.from.empty() || arguments.to.empty()))
    fail<UsageError>("give --model, or --from and --to");
  if (arguments.models.empty()) arguments.models.emplace_back();
  for (const std::string& model : arguments.models) {
    server::ForPair& named = options.models.emplace_back(parse_for_pair(model));
    if (named.from.empty()) named = {named.path, arguments.from, arguments.to};
  }
  std::ranges::transform(arguments.glossaries, std::back_inserter(options.glossaries), parse_for_pair);
  std::ranges::transform(arguments.memories, std::back_inserter(options.memories), parse_for_pair);
  if (options.store.empty()) options.store = default_store();
  options.key =
      trim(arguments.key_file ? read_table_text(*arguments.key_file, {}) : variable("TERMWISE_API_KEY"));
  if (arguments.key_file && options.key.empty())
    fail("{}: the file has no key", arguments.key_file->string());

  ProgressBar bar;
  options.on_progress = [&](const std::string& stage, double share) { bar.show(stage, share); };
  options.on_note = [&, mutex = std::make_shared<std::mutex>()](const std::string& note) {
    const std::scoped_lock lock(*mutex);
    bar.note(note);
  };
  options.on_ready = [&](const std::string& url) {
    bar.finish();
    say("listening on " + url);
  };
  server::serve(options);
}

}  // namespace termwise::cli
