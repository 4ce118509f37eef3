// What the server answers. Each API has a file that lists its routes.
#pragma once

#include "server/glossary_cache.h"
#include "server/lane.h"
#include "server/metrics.h"
#include "server/parameters.h"

namespace termwise::server {

using Json = nlohmann::ordered_json;

// What all requests share.
struct Service {
  explicit Service(const Options& options)
      : store(options.store), models(open_models(options)), beam(options.beam) {}

  GlossaryStore store;
  const std::vector<Model> models;
  const int beam;
  GlossaryCache glossaries{store};
  Metrics metrics;
};

struct Call {
  Service& service;
  Request& request;
  Parameters parameters;
  std::string id;  // what stands in the path for {id}
  const Lane::StepAside& step_aside;

  // The model's own, under those that glossary_id or glossary_ids names.
  Glossary take_glossary(const Model& model);
  // Refuses the parameters that have not been taken.
  std::vector<Translation> translate(const Model& model, const std::vector<std::string>& texts,
                                     const Glossary& glossary, const TextOptions& text_options,
                                     int n_best = 1);
  // Weblate saves no service that cannot translate "test" into German, whatever languages it has listed.
  // True for just that request, if there is no model for it.
  bool is_weblates_probe(const Wish& wish, const std::vector<std::string>& texts) const;
  TranslateOptions options_for(const Model& model) const;
  // Of the file that is the body, without its folders.
  std::string file_name();
};

// Decides a request's lane, and how large it may be.
enum class Work : uint8_t {
  kOpen,     // needs no key, and no more time than it takes to read
  kInstant,  // the same, with the key
  kText,
  kGlossary,
  kGlossaryFile,  // the body is a file
  kDocument,      // so is this one
};

struct Route {
  std::string_view method;
  std::string_view path;
  Work work;
  Response (*answer)(Call&);
  // Where a refusal has its cause.
  const char* error_key = "message";
};

std::vector<Route> deepl_routes();
std::vector<Route> deepl_glossary_routes();
std::vector<Route> libretranslate_routes();
std::vector<Route> translation_routes();
std::vector<Route> term_routes();
std::vector<Route> site_routes();

Response json_response(const Json& json, int status = 200);

}  // namespace termwise::server
