#include "cli/commands.h"
#include "formats/lines.h"
#include "pipeline/manifest.h"

namespace termwise::cli {

void run_recase(const RecaseArguments& arguments) {
  check_not_among(arguments.output, {arguments.input});
  const Manifest manifest = Manifest::read_statistical(arguments.model);
  const auto languages = manifest.languages(arguments.model);
  const hiero::Recaser recaser(manifest.engine_files(arguments.model).recaser, languages->target);
  LineReader reader(arguments.input);
  OutputFile output(arguments.output);
  for (std::vector<std::string> lines; !(lines = reader.next_batch(2000)).empty(); output.flush()) {
    parallel_for(lines.size(), [&](size_t i) { lines[i] = recaser.recase_text(to_nfc(lines[i])); });
    for (const std::string& line : lines) output.write(line + '\n');
  }
  output.commit();
}

}  // namespace termwise::cli
