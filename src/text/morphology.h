// Dividing words at morphemes, for a language whose spaces do not show where its words end.
#pragma once

#include <span>

#include "text/protected_spans.h"

namespace termwise {

class Morphology {
 public:
  virtual ~Morphology() = default;

  // Finer tokens: content words, particles, and verbs with their endings.
  virtual std::vector<Token> divide(std::string_view text, std::span<const Token> tokens) const = 0;
  // How a dictionary may list a conjugated token.
  virtual std::vector<std::string> dictionary_forms(std::string_view token) const = 0;
};

}  // namespace termwise
