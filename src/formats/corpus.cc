#include "formats/corpus.h"

#include "base/fail.h"
#include "base/strings.h"
#include "formats/bilingual.h"
#include "formats/lines.h"
#include "formats/table.h"
#include "text/unicode.h"

namespace termwise {
namespace {

using Visit = std::function<void(SegmentPair&&, size_t)>;
constexpr std::string_view kBars = "|||";

std::optional<Path> find_side(const Path& prefix, const Language& language, const std::string& suffix = "") {
  for (const std::string& code : {language.tag(), language.code()}) {
    for (const char* compression : {"", ".gz", ".xz", ".zst", ".bz2"}) {
      Path path = fmt::format("{}.{}{}{}", prefix.string(), code, suffix, compression);
      if (std::filesystem::exists(path)) return path;
    }
  }
  return std::nullopt;
}

void read_parallel_files(const std::vector<Path>& paths, const Visit& visit) {
  std::vector<LineReader> readers(paths.begin(), paths.end());
  for (std::vector<std::string> lines;; lines.clear()) {
    for (LineReader& reader : readers) {
      if (const auto line = reader.next()) lines.emplace_back(*line);
    }
    if (lines.size() < readers.size()) break;
    visit({std::move(lines[0]), std::move(lines[1]), {lines.begin() + 2, lines.end()}},
          readers[0].line_number());
  }
  for (LineReader& reader : readers) check_same_length(readers[0], reader);
}

void read_barred_lines(const Path& path, const Visit& visit) {
  LineReader reader(path);
  while (const auto line = reader.next()) {
    std::vector<std::string_view> sides = split(*line, kBars);
    if (trim(*line).empty()) sides.emplace_back();
    if (sides.size() != 2) {
      fail("{}: expected one \"|||\" between source and target, found {}", reader.place(), sides.size() - 1);
    }
    visit({std::string(sides[0]), std::string(sides[1]), {}}, reader.line_number());
  }
}

// A pipe can be read only once, so it is taken to be in fast_align's format.
bool has_barred_lines(const Path& path) {
  if (!std::filesystem::is_regular_file(path)) return true;
  std::string start;
  ByteReader(path).read_into(start);
  const std::string_view first =
      trim(std::string_view(start).substr(0, start.find('\n', start.find_first_not_of(" \r\n"))));
  return first.contains(kBars) && !contains(first, '\t');
}

bool is_one_file(const Path& corpus) {
  return corpus == "-" || (std::filesystem::exists(corpus) && !std::filesystem::is_directory(corpus));
}

}  // namespace

std::vector<Path> files_of_corpus(const Path& corpus, const LanguagePair& languages) {
  if (is_one_file(corpus)) return {corpus};
  std::vector<Path> paths;
  for (const Language* language : {&languages.source, &languages.target}) {
    const std::optional<Path> path = find_side(corpus, *language);
    if (!path)
      fail_missing("{0}: no such corpus: found neither that file nor {0}.{1}", corpus.string(),
                   language->tag());
    paths.push_back(*path);
  }
  while (const auto more = find_side(corpus, languages.target, std::to_string(paths.size() - 1)))
    paths.push_back(*more);
  return paths;
}

void read_corpus(const Path& corpus, const LanguagePair& languages, const CorpusOptions& options,
                 const Visit& visit) {
  if (is_one_file(corpus)) {
    if (is_bilingual(corpus)) {
      return options.on_note(read_finished(corpus, languages, [&](const BilingualEntry& entry) {
        visit({entry.source.plain(), entry.target.plain(), {}}, entry.line);
      }));
    }
    if (has_barred_lines(corpus)) return read_barred_lines(corpus, visit);
    for (const Table& table : read_tables(corpus, languages, options.tables)) {
      for (const Row& row : table.rows)
        visit({std::string(row.cell(table.sources[0])), std::string(row.cell(table.targets[0])), {}},
              row.line);
    }
    return;
  }
  read_parallel_files(files_of_corpus(corpus, languages), visit);
}

}  // namespace termwise
