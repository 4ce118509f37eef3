#include <unistd.h>

#include "base/fail.h"
#include "base/strings.h"
#include "cli/file_translator.h"
#include "neural/device/worker.h"
#include "text/unicode.h"

namespace termwise::cli {
namespace {

namespace fs = std::filesystem;

// In a folder, these are a project's settings and not its messages.
constexpr std::string_view kSettingsFiles =
    "package.json package-lock.json composer.json tsconfig.json jsconfig.json manifest.json CMakeLists.txt "
    "requirements.txt robots.txt";

bool is_inside(const Path& inner, const Path& outer) {
  const Path relative =
      fs::weakly_canonical(fs::absolute(inner)).lexically_relative(fs::weakly_canonical(fs::absolute(outer)));
  return *relative.begin() != "..";
}

std::vector<Path> glossaries_and_memories(const TranslateArguments& arguments) {
  std::vector<Path> files = files_of(arguments.glossary);
  files.append_range(arguments.memories);
  return files;
}

void check_document_options(const TranslateArguments& arguments) {
  if (arguments.glossary.terms || arguments.list_candidates)
    fail<UsageError>("--terms and --n-best go by lines, so they need one plain text file");
}

void translate_file(const TranslateArguments& arguments) {
  const Path& input = arguments.input;
  if (input != "-" && !fs::exists(input)) {
    fail_missing("{}: cannot open: No such file or directory{}", input.string(),
                 input.string().contains(' ') ? "; text itself goes to standard input" : "");
  }
  const std::optional<Format> format = arguments.has_format ? arguments.format : Document::format_of(input);
  if (!format && !arguments.has_format &&
      is_one_of(
          extension_of(input),
          ".xml .tmx .tbx .xlsx .pptx .odt .doc .pdf .rtf .yaml .yml .properties .resx .strings .ts .csv"))
    fail(
        "{}: cannot translate this kind of file; convert it to XLIFF, or give --format text to translate its "
        "lines",
        input.string());
  if (format) check_document_options(arguments);
  // Only a file that holds both languages loses nothing by being replaced.
  const bool keeps_source = format == Format::kXliff || format == Format::kPo;
  std::vector<Path> read = glossaries_and_memories(arguments);
  if (!keeps_source) read.push_back(input);
  check_not_among(arguments.output, keeps_source ? files_of(arguments.glossary) : read);
  read.insert(read.end(), {input, arguments.output});
  if (arguments.report) check_not_among(*arguments.report, read);
  const bool shows_bar =
      arguments.output != "-" && fs::is_regular_file(input) && ::isatty(STDERR_FILENO) != 0;
  FileTranslator translator(arguments, shows_bar ? fs::file_size(input) : 0);
  translator.add({input, arguments.output, format});
  translator.finish();
}

// The files and folders below `root`, without hidden ones and Word's lock files.
std::vector<Path> list_tree(const Path& root) {
  std::vector<Path> paths;
  for (fs::recursive_directory_iterator entry(root), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name.starts_with("~$")) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink() || (!entry->is_directory() && !entry->is_regular_file())) {
      say(fmt::format("{}: left out, since it is a link or a special file", entry->path().string()));
    } else {
      paths.push_back(entry->path().lexically_relative(root));
    }
  }
  std::ranges::sort(paths);
  return paths;
}

void translate_folder(const TranslateArguments& arguments) {
  const Path& from = arguments.input;
  const Path& to = arguments.output;
  if (to == "-") fail<UsageError>("{} is a folder; name another for its translation with -o", from.string());
  if (is_inside(to, from) || is_inside(from, to))
    fail<UsageError>("{} and {} overlap; write the translation to a folder beside the source", from.string(),
                     to.string());
  check_document_options(arguments);
  std::vector<FileJob> jobs;
  std::vector<Path> others;
  const std::vector<Path> read = glossaries_and_memories(arguments);
  size_t failed = 0;
  uint64_t bytes = 0;
  for (const Path& path : list_tree(from)) {
    if (arguments.report) check_not_among(*arguments.report, {from / path, to / path});
    check_not_among(to / path, read);
    const bool may_be_text = fs::is_regular_file(from / path) &&
                             !is_one_of(path.filename().string(), kSettingsFiles) &&
                             extension_of(path) == fold(path.extension().string());
    try {
      const std::optional<Format> format = may_be_text ? Document::format_of(from / path) : std::nullopt;
      if (may_be_text && (format || extension_of(path) == ".txt") &&
          (!arguments.has_format || format == arguments.format)) {
        jobs.push_back({from / path, to / path, format, path});
        bytes += fs::file_size(from / path);
      } else {
        others.push_back(path);
      }
    } catch (const Error& error) {
      say(error.what());
      ++failed;
    }
  }
  if (jobs.empty()) fail("{}: the folder has no document to translate", from.string());
  FileTranslator translator(arguments, bytes);
  make_folders(to, "name another with -o");
  size_t copied = 0;
  for (const Path& path : others) {
    if (fs::is_directory(from / path)) {
      make_folders(to / path, "name another with -o");
    } else {
      write_file(to / path, MappedFile(from / path).bytes());
      fs::permissions(to / path,
                      (fs::status(from / path).permissions() & fs::perms::all) | fs::perms::owner_write);
      ++copied;
    }
  }
  size_t translated = 0;
  for (const FileJob& job : jobs) {
    // So that the report keeps the order of the files.
    translator.flush(!job.format);
    try {
      translator.add(job);
      ++translated;
    } catch (const UsageError&) {
      throw;
    } catch (const neural::DeviceError&) {
      throw;
    } catch (const Error& error) {
      translator.bar.note(error.what());
      ++failed;
    }
  }
  translator.finish();
  const std::string summary = fmt::format("translated {} files and copied {}", translated, copied);
  if (failed > 0) fail("{}; {} could not be read, and were not written", summary, failed);
  say(summary);
}

}  // namespace

void run_translate(const TranslateArguments& arguments) {
  if (mpi::Launch::read().rank > 0) return SharedTranslator(arguments).follow();
  arguments.input != "-" && fs::is_directory(arguments.input) ? translate_folder(arguments)
                                                              : translate_file(arguments);
}

}  // namespace termwise::cli
