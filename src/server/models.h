// The models that a server has, each with its own glossary and memory, and the choice among them.
#pragma once

#include "server/server.h"
#include "text/language.h"

namespace termwise::server {

struct Model {
  std::string name;
  Translator translator;
  LanguagePair languages;
  Glossary glossary;
  Memory memory;
};

std::vector<Model> open_models(const Options& options);

struct Wish {
  // Without a source, just one must have a model into the target.
  std::string from;
  std::string to;
  std::string name;
  // Heeded only where a pair has both engines.
  std::optional<bool> prefers_neural;

  // Throws Error, with the pairs that there are.
  const Model& choose(const std::vector<Model>& models) const;
};

}  // namespace termwise::server
