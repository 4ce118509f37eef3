// Translating one whole file, for callers that hold it in memory or want no more than that.
#include <utility>

#include "base/strings.h"
#include "documents/passages.h"
#include "formats/lines.h"
#include "formats/text_file.h"
#include "termwise/texts.h"

namespace termwise {

TranslatedFile translate_file(const Translator& translator, std::string bytes, const std::string& name,
                              const Glossary& glossary, const TranslateOptions& options) {
  if (const std::optional<Format> format = Document::format_of(name, bytes)) {
    Document document(std::move(bytes), name, *format,
                      {translator.from(), translator.to(), false, options.memory.index() != nullptr});
    TranslatedFile result{.translations = translator.translate(document.lines(), glossary, options),
                          .origins = document.origins()};
    result.bytes = document.write(result.translations);
    result.notes = document.notes();
    return result;
  }
  if (extension_of(name) != ".txt") {
    fail(
        "{}: cannot translate this kind of file; give XLIFF, PO, HTML, DOCX, Markdown, Android strings, JSON "
        "messages or a .txt file",
        name);
  }
  const TextFile file(std::move(bytes), name);
  if (std::cmp_greater(std::ranges::count(file.text(), '\n'), documents::kMostSegments))
    fail("{}: the file has more than the limit of {} lines; divide it", name, documents::kMostSegments);
  TranslatedFile result;
  std::vector<Line> lines;
  for (const std::string_view line : split_any(file.text(), "\n")) {
    lines.push_back({std::string(line)});
    result.origins.push_back({file.line_of(line.data() - file.text().data())});
  }
  result.translations = translator.translate(lines, glossary, options);
  size_t number = 1;
  for (size_t i = 0; i < lines.size(); number = result.origins[i++].line)
    result.bytes.append(result.origins[i].line - number, '\n').append(result.translations[i].text());
  result.bytes = file.saved_alike(result.bytes.append(file.line_of(file.text().size()) - number, '\n'));
  return result;
}

TranslatedFile translate_path(const Translator& translator, const Path& input, const Path& output,
                              const Glossary& glossary, const TranslateOptions& options) {
  check_not_among(output, {input});
  std::string bytes = ByteReader(input).read_all(Document::kLargest);
  OutputFile file(output);
  TranslatedFile result = translate_file(translator, std::move(bytes), input, glossary, options);
  file.write(result.bytes);
  file.commit();
  return result;
}

}  // namespace termwise
