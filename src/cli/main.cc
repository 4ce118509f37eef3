// Exit status: 0 done, 1 bad data, 2 bad usage.
#include <csignal>

#include "cli/completion.h"
#include "cli/console.h"
#include "cli/syntax/syntax.h"
#include "termwise/error.h"

namespace termwise::cli {
namespace {

void add_completion(CLI::App& app) {
  CLI::App& sub = *app.add_subcommand("completion", "Print the script that completes commands in a shell");
  sub.add_option_function<std::string>(
         "shell", [](const std::string& shell) { write_file("-", completion_script(shell)); }, "The shell")
      ->check(CLI::IsMember({"bash", "fish", "zsh"}))
      ->required();
}

int run(int count, char** arguments) {
  CLI::App app("Machine translation that always uses your glossary.", "termwise");
  app.set_version_flag("--version", "termwise " TERMWISE_VERSION);
  app.require_subcommand(1);
  Parsed parsed;
  for (const auto add : {add_train, add_translate, add_serve, add_score, add_mine, add_inspect, add_align,
                         add_lm, add_segment, add_recase, add_cdec})
    add(app, parsed);
  add_completion(app);
  if (count > 1 && arguments[1] == kAsk) {
    write_file("-", complete(app, std::span(arguments, count).subspan(2)));
    return 0;
  }
  if (count == 1 || arguments[1] == std::string_view("help")) {
    write_file("-", app.help());
    return count == 1 ? 2 : 0;
  }
  if (arguments[1][0] != '-' && app.get_subcommand_no_throw(arguments[1]) == nullptr)
    throw UsageError(std::string("there is no command \"") + arguments[1] + "\"; termwise --help lists them");
  try {
    app.parse(count, arguments);
    return 0;
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see --help");
  }
}

}  // namespace
}  // namespace termwise::cli

int main(int count, char** arguments) {
  using termwise::cli::say;
  // Past a limit on file size, a write then fails with a message, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return termwise::cli::run(count, arguments);
  } catch (const termwise::UsageError& error) {
    say(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    say("out of memory");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return 1;
}
