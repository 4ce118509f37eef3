#include "server/routes.h"

namespace termwise::server {
namespace {
constexpr size_t kMostTexts = 10'000;
constexpr size_t kMostTags = 200;
constexpr size_t kLongestFileName = 230;
}  // namespace

Glossary Call::take_glossary(const Model& model) {
  std::vector<std::string> ids = parameters.names("glossary_ids");
  if (const std::string id = parameters.text("glossary_id"); !id.empty()) {
    if (!ids.empty()) fail("give glossary_id or glossary_ids, not both");
    ids = {id};
  }
  return service.glossaries.get(model, ids, step_aside);
}

bool Call::is_weblates_probe(const Wish& wish, const std::vector<std::string>& texts) const {
  const auto is_en_de = [](const Model& model) {
    return model.languages.source.code() == "en" && model.languages.target.code() == "de";
  };
  return request.header("user-agent").starts_with("Weblate") && wish.from == "en" && wish.to == "de" &&
         texts.size() == 1 && texts[0] == "test" && std::ranges::none_of(service.models, is_en_de);
}

TranslateOptions Call::options_for(const Model& model) const {
  return {.beam = service.beam, .threads = thread_count(), .memory = model.memory, .stop = request.stop};
}

std::vector<Translation> Call::translate(const Model& model, const std::vector<std::string>& texts,
                                         const Glossary& glossary, const TextOptions& text_options,
                                         int n_best) {
  parameters.refuse_others();
  if (texts.empty()) fail("there is no text to translate");
  if (texts.size() > kMostTexts) refuse(413, "a request has at most {} texts", kMostTexts);
  if (text_options.ignored_tags.size() + text_options.splitting_tags.size() +
          text_options.non_splitting_tags.size() >
      kMostTags)
    fail("a request names at most {} tags", kMostTags);
  TranslateOptions options = options_for(model);
  options.n_best = n_best;
  // It batches the requests that wait for it.
  if (model.translator.is_neural()) step_aside();
  std::vector<Translation> translations =
      translate_texts(model.translator, texts, glossary, options, text_options);
  service.metrics.count_translations(translations);
  return translations;
}

std::string Call::file_name() {
  std::string name = Path(parameters.required("name")).filename();
  if (name.size() > kLongestFileName || !Path(name).has_extension())
    fail("name must be a file's name, with its extension, of at most {} bytes", kLongestFileName);
  return name;
}

Response json_response(const Json& json, int status) {
  // A message may quote bytes that are not UTF-8.
  return {status, "application/json", json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

}  // namespace termwise::server
