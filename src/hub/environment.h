// The environment variables that say where models come from and where they are kept. They mean what they
// mean to Hugging Face's own client.
#pragma once

#include "hub/http.h"

namespace termwise::hub {

struct Environment {
  std::string endpoint;
  Path downloads;  // Hugging Face's cache
  bool offline = false;
  bool shows_progress = true;
  Connection connection;

  static Environment read();
};

// Termwise's own cache, for converted models.
Path conversions_folder();

}  // namespace termwise::hub
