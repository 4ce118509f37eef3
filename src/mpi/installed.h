// Finding the plug-in that calls MPI.
#pragma once

#include <string>

namespace termwise::mpi {

// $TERMWISE_MPI, or the one that came with Termwise.
std::string plug_in_path();

}  // namespace termwise::mpi
