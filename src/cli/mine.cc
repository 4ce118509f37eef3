#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/console.h"

namespace termwise::cli {

void run_mine(MineOptions options) {
  ProgressBar bar;
  bar.follow(options);
  const MineResult result = mine(options);
  bar.finish();
  const size_t names = std::ranges::count(result.terms, true, &MinedPair::is_entity);
  say(fmt::format("found {} names and {} terms in {} pairs", names, result.terms.size() - names,
                  result.pairs));
}

}  // namespace termwise::cli
