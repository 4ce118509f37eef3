// LibreTranslate's API. It cannot name a glossary, so the server's own applies.
#include "base/strings.h"
#include "server/routes.h"

namespace termwise::server {
namespace {

constexpr size_t kMostAlternatives = 10;

// LibreTranslate's clients know Chinese by its script.
std::string code_of(const Language& language) {
  return language.standard_tag() == "zh" ? "zh-Hans" : language.standard_tag();
}

Response translate(Call& call) {
  Parameters& parameters = call.parameters;
  const bool is_list = parameters.is_list("q");
  const std::vector<std::string> texts = parameters.texts("q");
  const std::string source = parameters.required("source");
  const Wish wish{source == "auto" ? "" : source, parameters.required("target")};
  if (call.is_weblates_probe(wish, texts))
    return json_response({{"translatedText", is_list ? Json(texts) : Json(texts[0])}});
  const Model& model = wish.choose(call.service.models);
  const Markup markup = parameters.one_of("format", "text html") == "html" ? Markup::kHtml : Markup::kNone;
  const size_t wanted = parameters.number("alternatives", kMostAlternatives);
  // LibreTranslate's own page proves itself with this.
  parameters.text("secret");

  Json json;
  for (const Translation& translation :
       call.translate(model, texts, model.glossary, {markup}, static_cast<int>(wanted) + 1)) {
    json["translatedText"].push_back(translation.text());
    // It is the only source there is, and nothing in the text was looked at.
    if (source == "auto")
      json["detectedLanguage"].push_back({{"confidence", 0}, {"language", code_of(model.languages.source)}});
    if (wanted == 0) continue;
    Json& others = json["alternatives"].emplace_back(Json::array());
    for (const Candidate& candidate : std::span(translation.candidates).subspan(1))
      others.push_back(candidate.text);
  }
  for (Json& values : json) {
    if (!is_list) values = Json(std::move(values[0]));
  }
  return json_response(json);
}

Response list_languages(Call& call) {
  std::map<std::string, std::vector<std::string>> targets;
  for (const Model& model : call.service.models) {
    const std::string target = code_of(model.languages.target);
    targets.try_emplace(target);
    if (std::vector<std::string>& own = targets[code_of(model.languages.source)]; !contains(own, target))
      own.push_back(target);
  }
  Json list = Json::array();
  for (const auto& [code, own] : targets)
    list.push_back({{"code", code}, {"name", Language(code).english_name()}, {"targets", own}});
  return json_response(list);
}

}  // namespace

std::vector<Route> libretranslate_routes() {
  // Clients ask for the languages without a key.
  return {{"POST", "/translate", Work::kText, translate, "error"},
          {"GET", "/languages", Work::kOpen, list_languages, "error"},
          {"POST", "/languages", Work::kOpen, list_languages, "error"}};
}

}  // namespace termwise::server
