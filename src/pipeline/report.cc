#include "pipeline/report.h"

#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "formats/lines.h"

namespace termwise {

using Json = nlohmann::ordered_json;

void add_report(const Translation& translation, bool with_ranges, Json& json) {
  const auto add_list = [&](const char* key, const std::vector<TermUse>& uses) {
    const bool with_outcome = &uses == &translation.terms;
    if (with_outcome) json[key] = Json::array();
    for (const TermUse& use : uses) {
      Json& entry = json[key].emplace_back(Json{{"source", use.source}, {"target", use.target}});
      if (with_outcome || !use.output.empty()) entry["output"] = use.output;
      if (with_outcome) entry["how"] = choice_name(use.how);
      if (with_ranges && use.source_range.end > 0)
        entry["source_range"] = {use.source_range.begin, use.source_range.end};
      if (with_ranges && use.output_range.end > 0)
        entry["output_range"] = {use.output_range.begin, use.output_range.end};
    }
  };
  add_list("terms", translation.terms);
  add_list("forbidden", translation.forbidden);
  add_list("hints", translation.hints);
  add_list("overruled", translation.overruled);
  add_list("absent", translation.absent);
  if (!translation.protected_spans.empty()) json["protected"] = translation.protected_spans;
  if (translation.memory != MemoryUse::kNone) json["memory"] = choice_name(translation.memory);
}

Json report_of(const Translation& translation, const LineOrigin& origin, const std::string& file) {
  Json json;
  if (!file.empty()) json["file"] = file;
  json["line"] = origin.line;
  if (!origin.id.empty()) json["id"] = origin.id;
  add_report(translation, false, json);
  return json;
}

Report::Report(const Path& path, const std::string& from, const std::string& to) : file_(path) {
  if (is_one_of(extension_of(path), ".html .htm")) file_.write(page_.emplace(from, to).start());
}

void Report::add(const Translation& translation, const LineOrigin& origin, const std::string& file) {
  if (page_) return file_.write(page_->row(translation, origin, file));
  // A file's name may be in any encoding.
  file_.write(report_of(translation, origin, file).dump(-1, ' ', false, Json::error_handler_t::replace) +
              '\n');
}

void Report::commit() {
  if (page_) file_.write(page_->end());
  file_.commit();
}

}  // namespace termwise
