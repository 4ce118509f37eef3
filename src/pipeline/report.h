// The term report: a JSON object for each line, or a page to read.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/files.h"
#include "pipeline/report_page.h"

namespace termwise {

// Lists other than "terms" are left out when they are empty.
void add_report(const Translation& translation, bool with_ranges, nlohmann::ordered_json& json);
// The same after the line's place, without `file` and the id if they are empty.
nlohmann::ordered_json report_of(const Translation& translation, const LineOrigin& origin,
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
