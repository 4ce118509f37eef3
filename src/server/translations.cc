// Termwise's own API for text and documents, which tells how each term was used.
#include <openssl/evp.h>

#include "pipeline/report.h"
#include "server/common_parameters.h"
#include "server/routes.h"

namespace termwise::server {
namespace {

constexpr size_t kMostOwnTerms = 100;

const Model& take_model(Call& call) {
  Parameters& parameters = call.parameters;
  return Wish{parameters.text("from"), parameters.required("to"), parameters.text("model")}.choose(
      call.service.models);
}

std::string in_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

Response list_models(Call& call) {
  Json list = Json::array();
  for (const Model& model : call.service.models) {
    list.push_back({{"name", model.name},
                    {"from", model.languages.source.standard_tag()},
                    {"to", model.languages.target.standard_tag()},
                    {"engine", choice_name(model.translator.is_neural() ? EngineKind::kNeural
                                                                        : EngineKind::kStatistical)},
                    {"terms", model.glossary.terms().size()}});
  }
  return json_response({{"models", list}});
}

Response translate(Call& call) {
  Parameters& parameters = call.parameters;
  const Model& model = take_model(call);
  TextOptions options = take_text_options(parameters);
  Glossary glossary;
  if (parameters.flag("use_glossary").value_or(true)) {
    options.terms = take_terms(parameters, "terms");
    if (options.terms.size() > kMostOwnTerms)
      refuse(413, "a request has at most {} terms of its own; store them as a glossary", kMostOwnTerms);
    if (std::ranges::contains(options.terms, Term::Status::kForbidden, &Term::status))
      fail("a request's own terms always bind; store forbidden ones in a glossary");
    glossary = call.take_glossary(model);
  }
  Json list = Json::array();
  for (const Translation& translation : call.translate(model, parameters.texts("text"), glossary, options))
    add_report(translation, true, list.emplace_back(Json{{"text", translation.text()}}));
  return json_response({{"translations", std::move(list)}});
}

Response translate_document(Call& call) {
  const Model& model = take_model(call);
  const Glossary glossary = call.take_glossary(model);
  const std::string name = call.file_name();
  const bool wants_report = call.parameters.flag("report").value_or(false);
  call.parameters.refuse_others();
  TranslatedFile file =
      translate_file(model.translator, std::move(call.request.body), name, glossary, call.options_for(model));
  call.service.metrics.count_translations(file.translations);
  if (!wants_report)
    return {200, "application/octet-stream", std::move(file.bytes), {{"Content-Disposition", "attachment"}}};
  Json report = Json::array();
  for (size_t i = 0; i < file.translations.size(); ++i)
    report.push_back(report_of(file.translations[i], file.origins[i]));
  return json_response(
      {{"file", in_base64(file.bytes)}, {"report", std::move(report)}, {"notes", file.notes}});
}

}  // namespace

std::vector<Route> translation_routes() {
  return {{"GET", "/api/models", Work::kInstant, list_models},
          {"POST", "/api/translate", Work::kText, translate},
          {"POST", "/api/document", Work::kDocument, translate_document}};
}

}  // namespace termwise::server
