#include "cli/completion.h"

#include "base/strings.h"

namespace termwise::cli {
namespace {

constexpr std::string_view kBash = R"script(_termwise() {
  mapfile -t COMPREPLY < <(termwise __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _termwise termwise
)script";

constexpr std::string_view kZsh = R"script(#compdef termwise
_termwise() {
  local -a found=(${(f)"$(termwise __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _termwise ]]; then _termwise; else compdef _termwise termwise; fi
)script";

constexpr std::string_view kFish = R"script(function __termwise
  set -l current (commandline -ct)
  termwise __complete (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c termwise -n 'count (__termwise) >/dev/null' -f -a '(__termwise)'
)script";

// CLI11 shows them in the name of the type, as in TEXT:{a,b}.
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::vector<std::string_view> parts =
      split_any(std::string_view(type).substr(std::min(type.find('{'), type.size())), "{,}");
  return {parts.begin(), parts.end()};
}

}  // namespace

std::string completion_script(const std::string& shell) {
  return std::string(shell == "bash" ? kBash : shell == "zsh" ? kZsh : kFish);
}

std::string complete(const CLI::App& program, std::span<char*> words) {
  if (words.empty()) return "";
  const CLI::App* command = &program;
  const CLI::Option* open = nullptr;  // the option whose value comes next
  for (const std::string word : words.first(words.size() - 1)) {
    // Bash makes a word of the sign in --format=html.
    if (word == "=") continue;
    for (const CLI::App* inner : command->get_subcommands({})) {
      if (open == nullptr && !word.empty() && inner->get_name() == word) command = inner;
    }
    open = word.starts_with('-') ? command->get_option_no_throw(word) : nullptr;
    if (open != nullptr && open->get_items_expected_max() == 0) open = nullptr;
  }
  const std::string_view typed = words.back() == std::string_view("=") ? "" : words.back();
  std::vector<std::string> names = open != nullptr ? choices_of(*open) : std::vector<std::string>();
  if (open == nullptr) {
    for (const CLI::App* inner : command->get_subcommands({})) names.push_back(inner->get_name());
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_positional()) std::ranges::move(choices_of(*option), std::back_inserter(names));
      for (const std::string& name : option->get_lnames())
        names.push_back(typed.starts_with('-') ? "--" + name : "");
    }
  }
  std::string lines;
  for (const std::string& name : names) {
    if (!name.empty() && name.starts_with(typed)) lines.append(name).append("\n");
  }
  return lines;
}

}  // namespace termwise::cli
