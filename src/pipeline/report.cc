#include "pipeline/report.h"

#include <nlohmann/json.hpp>

namespace termwise {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const std::vector<TermUse>& uses, bool with_outcome) {
  constexpr std::array<const char*, 3> kHow = {"model", "forced", "missed"};
  Json list = Json::array();
  for (const TermUse& use : uses) {
    Json& entry = list.emplace_back(Json{{"source", use.source}, {"target", use.target}});
    if (with_outcome || !use.output.empty()) entry["output"] = use.output;
    if (with_outcome) entry["how"] = kHow[static_cast<size_t>(use.how)];
  }
  return list;
}

}  // namespace

std::string report_line(size_t line_number, const Translation& translation) {
  Json json = {{"line", line_number}, {"terms", to_json(translation.terms, true)}};
  if (!translation.hints.empty()) json["hints"] = to_json(translation.hints, false);
  if (!translation.overruled.empty()) json["overruled"] = to_json(translation.overruled, false);
  if (!translation.absent.empty()) json["absent"] = to_json(translation.absent, false);
  if (!translation.protected_spans.empty()) json["protected"] = translation.protected_spans;
  return json.dump();
}

}  // namespace termwise
