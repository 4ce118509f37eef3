#include "mpi/installed.h"

#include "base/installation.h"

namespace termwise::mpi {

std::string plug_in_path() {
  const std::string named = variable("TERMWISE_MPI");
  return named.empty() ? installed_path("lib/termwise-mpi.so").string()
                       : std::filesystem::absolute(named).string();
}

}  // namespace termwise::mpi
