// DeepL's API for translating text, and for its languages and usage.
#include "base/strings.h"
#include "server/common_parameters.h"
#include "server/routes.h"
#include "text/unicode.h"

namespace termwise::server {
namespace {

// What DeepL reports for an account without a limit.
constexpr size_t kUnlimited = 1'000'000'000'000;

Response translate(Call& call) {
  Parameters& parameters = call.parameters;
  parameters.unnest("customizations");
  parameters.one_of("on_no_match", "fail");
  const std::vector<std::string> texts = parameters.texts("text");
  Wish wish{parameters.text("source_lang"), parameters.required("target_lang")};
  if (call.is_weblates_probe(wish, texts))
    return json_response({{"translations", {{{"detected_source_language", "EN"}, {"text", texts[0]}}}}});
  const std::string model_type = replaced(
      parameters.one_of("model_type", "quality_optimized prefer_quality_optimized latency_optimized"),
      "prefer_", "");
  if (!model_type.empty()) wish.prefers_neural = model_type == "quality_optimized";
  if (is_one_of(parameters.one_of("formality", "default more less prefer_more prefer_less"), "more less"))
    fail("formality is not supported; prefer_more and prefer_less fall back to the model's own");
  const bool shows_count = parameters.flag("show_billed_characters").value_or(false);
  const std::string version = parameters.one_of("tag_handling_version", "v1 v2");
  // Formatting is always kept, and no language is in beta.
  for (const char* name : {"preserve_formatting", "enable_beta_languages"}) parameters.flag(name);
  const TextOptions options = take_text_options(parameters);
  const Model& model = wish.choose(call.service.models);
  const Glossary glossary = call.take_glossary(model);

  Json list = Json::array();
  for (const Translation& translation : call.translate(model, texts, glossary, options)) {
    Json& entry = list.emplace_back(Json{
        {"detected_source_language", to_upper(model.languages.source.code())}, {"text", translation.text()}});
    if (shows_count) entry["billed_characters"] = count_chars(translation.plain_source);
    if (!model_type.empty()) entry["model_type_used"] = model_type;
    if (!version.empty() && options.markup != Markup::kNone) entry["tag_handling_version"] = version;
  }
  return json_response({{"translations", std::move(list)}});
}

// DeepL's clients refuse a bare EN or PT as a target, and must be offered the variants.
std::vector<std::string> target_codes(const Language& language) {
  const std::string tag = language.standard_tag();
  if (tag == "en") return {"en", "en-GB", "en-US"};
  if (tag == "pt") return {"pt", "pt-BR", "pt-PT"};
  if (tag == "zh") return {"zh", "zh-Hans"};
  return tag == language.code() ? std::vector{tag} : std::vector{language.code(), tag};
}

struct Roles {
  bool is_source = false;
  bool is_target = false;
};

std::map<std::string, Roles> roles_of(const std::vector<Model>& models, bool with_variants) {
  std::map<std::string, Roles> roles;
  for (const Model& model : models) {
    roles[model.languages.source.code()].is_source = true;
    for (const std::string& code : target_codes(model.languages.target)) {
      if (with_variants || !contains(code, '-')) roles[code].is_target = true;
    }
  }
  return roles;
}

std::string name_of(const std::string& code) {
  const size_t hyphen = code.find('-');
  return Language(code).english_name() + (hyphen == code.npos ? "" : " (" + code.substr(hyphen + 1) + ')');
}

Response list_languages_v2(Call& call) {
  const bool of_targets = call.parameters.one_of("type", "source target") == "target";
  Json list = Json::array();
  for (const auto& [code, roles] : roles_of(call.service.models, true)) {
    if (of_targets ? !roles.is_target || is_one_of(code, "en pt") : !roles.is_source) continue;
    Json& entry = list.emplace_back(Json{{"language", to_upper(code)}, {"name", name_of(code)}});
    if (of_targets) entry["supports_formality"] = false;
  }
  return json_response(list);
}

Response list_languages_v3(Call& call) {
  const std::string resource = call.parameters.one_of(
      "resource", "translate_text translate_document glossary voice write style_rules translation_memory");
  if (resource.empty()) fail("resource is missing");
  Json list = Json::array();
  if (!is_one_of(resource, "translate_text glossary")) return json_response(list);
  const Json stable{{"status", "stable"}};
  for (const auto& [code, roles] : roles_of(call.service.models, resource != "glossary")) {
    list.push_back(
        {{"lang", code},
         {"name", name_of(code)},
         {"usable_as_source", roles.is_source},
         {"usable_as_target", roles.is_target},
         {"status", "stable"},
         {"features",
          resource == "glossary" ? Json::object() : Json{{"glossary", stable}, {"tag_handling", stable}}}});
  }
  return json_response(list);
}

Response list_resources(Call& /*call*/) {
  const Json features = {
      {{"name", "glossary"}, {"needs_source_support", true}, {"needs_target_support", true}},
      {{"name", "tag_handling"}, {"needs_source_support", true}, {"needs_target_support", true}}};
  return json_response({{{"name", "translate_text"}, {"features", features}},
                        {{"name", "glossary"}, {"features", Json::array()}}});
}

Response list_glossary_pairs(Call& call) {
  Json list = Json::array();
  for (const Model& model : call.service.models) {
    const Json pair{{"source_lang", model.languages.source.code()},
                    {"target_lang", model.languages.target.code()}};
    if (!contains(list, pair)) list.push_back(pair);
  }
  return json_response({{"supported_languages", list}});
}

Response report_usage(Call& call) {
  return json_response(
      {{"character_count", call.service.metrics.characters()}, {"character_limit", kUnlimited}});
}

}  // namespace

std::vector<Route> deepl_routes() {
  return {{"POST", "/v2/translate", Work::kText, translate},
          {"GET", "/v2/languages", Work::kInstant, list_languages_v2},
          {"POST", "/v2/languages", Work::kInstant, list_languages_v2},
          {"GET", "/v3/languages", Work::kInstant, list_languages_v3},
          {"GET", "/v3/languages/resources", Work::kInstant, list_resources},
          {"GET", "/v2/glossary-language-pairs", Work::kInstant, list_glossary_pairs},
          {"GET", "/v2/usage", Work::kInstant, report_usage},
          {"POST", "/v2/usage", Work::kInstant, report_usage}};
}

}  // namespace termwise::server
