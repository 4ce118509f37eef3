// The term report: a JSON object for each line, or a page to read.
#pragma once

#include "base/files.h"
#include "pipeline/report_page.h"

namespace termwise {

// Without a line end. Lists other than "terms" are left out when they are empty, and so are `file` and the
// id.
std::string report_line(const Translation& translation, const LineOrigin& origin,
                        const std::string& file = "");

// A page if its name ends in .html. Like any output, it appears when it is committed.
class Report {
 public:
  Report(const Path& path, const std::string& from, const std::string& to);

  void add(const Translation& translation, const LineOrigin& origin, const std::string& file = "");
  void flush() { file_.flush(); }
  void commit();

 private:
  OutputFile file_;
  std::optional<ReportPage> page_;
};

}  // namespace termwise
