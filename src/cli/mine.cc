#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/console.h"

namespace termwise::cli {

void run_mine(MineOptions options) {
  ProgressBar bar;
  options.on_progress = [&](const std::string& stage, double share) { bar.show(stage, share); };
  options.on_note = [&](const std::string& note) { bar.note(note); };
  const MineResult result = mine(options);
  bar.finish();
  say(fmt::format("found {} names and {} terms in {} pairs", result.entities, result.terms, result.pairs));
}

}  // namespace termwise::cli
