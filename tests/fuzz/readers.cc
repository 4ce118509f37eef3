// For libFuzzer. TERMWISE_FUZZ names a file in seeds/, and its extension chooses the reader. A reader may
// refuse its input; but a document that it accepts must be written, and must be accepted again.
#include <cstdlib>
#include <fstream>

#include "../unit/shuffler.h"
#include "base/parallel.h"
#include "formats/zip.h"
#include "pipeline/pipeline.h"
#include "termwise/document.h"
#include "termwise/error.h"

namespace termwise {
namespace {

std::string as_workbook(const std::string& sheet) {
  return write_zip(
      {{"_rels/.rels", "<Relationships/>"},
       {"xl/workbook.xml", R"(<workbook><sheet name="a" id="1"/></workbook>)"},
       {"xl/_rels/workbook.xml.rels",
        R"(<r><Relationship Id="1" Target="a.xml"/><Relationship Id="2" Type="/sharedStrings" Target="a.xml"/></r>)"},
       {"xl/a.xml", sheet}});
}

std::string as_word_file(const std::string& body) {
  return write_zip(
      {{"[Content_Types].xml", R"(<Types><Override PartName="/a.xml" ContentType="word.main+xml"/></Types>)"},
       {"a.xml", body}});
}

void read_terms(const Path& name, const std::string& bytes) {
  static const ScratchFolder folder;
  const Path path = folder.path() / name;
  std::ofstream(path) << (name.extension() == ".xlsx" ? as_workbook(bytes) : bytes);
  try {
    Glossary::read({path}, {"en", "de"});
    Memory::read({path}, "en", "de");
  } catch (const Error&) {
    return;
  }
}

void translate(Format format, const std::string& bytes) {
  static const Shuffler engine;
  static const Pipeline pipeline(engine,
                                 std::make_shared<const LanguagePair>(Language("en"), Language("ru")));
  static const Glossary glossary({{"pump", R"(<R&D> "50%" {it's} \ *_`[x]]>)"}}, "en", "ru");
  std::optional<Document> document;
  try {
    document.emplace(format == Format::kDocx ? as_word_file(bytes) : bytes, "input", format,
                     DocumentOptions{"en", "ru", bytes.size() % 2 == 0});
  } catch (const Error&) {
    return;
  }
  Document(document->write(pipeline.translate(document->lines(), glossary, {})), "output", format,
           {"en", "ru"});
}

}  // namespace
}  // namespace termwise

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace termwise;
  // body.docx.xml is the one part of a Word file.
  static const Path named = std::getenv("TERMWISE_FUZZ");
  static const Path seed = named.stem().has_extension() ? named.stem() : named;
  static const std::optional<Format> format = Document::format_of(seed);
  const std::string bytes(data, size);
  with_threads(1, [&] {
    if (!format || *format == Format::kPo || *format == Format::kXliff) read_terms(seed.filename(), bytes);
    if (format) translate(*format, bytes);
  });
  return 0;
}
