#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "pipeline/training_run.h"

namespace termwise::cli {

void run_train(TrainOptions options) {
  const mpi::Launch launch = mpi::Launch::read();
  ProgressBar bar;
  bar.follow(options);
  const TrainResult result = train(options, launch);
  if (launch.rank > 0) return;
  bar.finish();
  write_file("-", result.dev_pairs == 0 ? "no dev score: the corpus is too small to set pairs aside\n"
                                        : fmt::format("dev BLEU {:.2f}, chrF {:.2f} ({} pairs)\n",
                                                      result.dev_bleu, result.dev_chrf, result.dev_pairs));
}

}  // namespace termwise::cli
