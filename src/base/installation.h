// Finding the files that came with Termwise, wherever it was installed or moved to, and its settings.
#pragma once

#include "base/files.h"

namespace termwise {

// A path such as "bin/termwise-torch", below the folder whose bin or lib holds this code.
Path installed_path(const Path& relative);

// Of share/termwise. Throws if it is missing.
Path installed_data(const Path& name);

// Of the environment; empty if it is not set.
std::string variable(const char* name);

}  // namespace termwise
