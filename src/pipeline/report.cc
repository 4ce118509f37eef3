#include "pipeline/report.h"

#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "formats/lines.h"

namespace termwise {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const std::vector<TermUse>& uses, bool with_outcome) {
  Json list = Json::array();
  for (const TermUse& use : uses) {
    Json& entry = list.emplace_back(Json{{"source", use.source}, {"target", use.target}});
    if (with_outcome || !use.output.empty()) entry["output"] = use.output;
    if (with_outcome) entry["how"] = kHowNames[static_cast<size_t>(use.how)];
  }
  return list;
}

}  // namespace

std::string report_line(const Translation& translation, const LineOrigin& origin, const std::string& file) {
  // By MemoryUse.
  constexpr std::array kMemoryUses = {"", "used", "partly", "overruled"};
  Json json;
  if (!file.empty()) json["file"] = file;
  json["line"] = origin.line;
  if (!origin.id.empty()) json["id"] = origin.id;
  json["terms"] = to_json(translation.terms, true);
  if (!translation.forbidden.empty()) json["forbidden"] = to_json(translation.forbidden, false);
  if (!translation.hints.empty()) json["hints"] = to_json(translation.hints, false);
  if (!translation.overruled.empty()) json["overruled"] = to_json(translation.overruled, false);
  if (!translation.absent.empty()) json["absent"] = to_json(translation.absent, false);
  if (!translation.protected_spans.empty()) json["protected"] = translation.protected_spans;
  if (translation.memory != MemoryUse::kNone)
    json["memory"] = kMemoryUses.at(static_cast<size_t>(translation.memory));
  // A file's name may be in any encoding.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Report::Report(const Path& path, const std::string& from, const std::string& to) : file_(path) {
  if (is_one_of(extension_of(path), ".html .htm")) file_.write(page_.emplace(from, to).start());
}

void Report::add(const Translation& translation, const LineOrigin& origin, const std::string& file) {
  file_.write(page_ ? page_->row(translation, origin, file) : report_line(translation, origin, file) + '\n');
}

void Report::commit() {
  if (page_) file_.write(page_->end());
  file_.commit();
}

}  // namespace termwise
