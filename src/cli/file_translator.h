// Translating files one after another, with one model, one report and one progress bar.
#pragma once

#include "cli/inputs.h"
#include "cli/shared_translator.h"
#include "pipeline/report.h"

namespace termwise::cli {

struct FileJob {
  Path input;
  Path output;
  std::optional<Format> format;  // none for plain text
  std::string label;             // for the report
};

class FileTranslator {
 public:
  // `total_bytes` of all the inputs is for the bar; 0 shows none.
  FileTranslator(const TranslateArguments& arguments, uint64_t total_bytes);

  // A document may wait for others, to fill a batch. If this throws, no other file is affected.
  void add(const FileJob& job);
  // Writes those that wait, if they are enough or `now` is set.
  void flush(bool now);
  void finish();

  ProgressBar bar;

 private:
  struct Waiting {
    FileJob job;
    size_t bytes;
    Document document;
  };

  void add_text(const FileJob& job);
  void record(const Translation& translation, const LineOrigin& origin, const std::string& label);
  void advance(double bytes);

  const TranslateArguments& arguments_;
  SharedTranslator translator_;
  std::optional<Report> report_;
  std::vector<Waiting> waiting_;
  double total_bytes_;
  double done_bytes_ = 0;
  size_t absent_ = 0;
  size_t forbidden_ = 0;
  std::array<size_t, 4> memory_uses_{};  // by MemoryUse
};

}  // namespace termwise::cli
