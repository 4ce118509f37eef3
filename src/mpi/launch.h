// The place that mpirun or srun gave this process. It is known without starting MPI.
#pragma once

#include <cstdlib>
#include <initializer_list>

namespace termwise::mpi {

struct Launch {
  int rank = 0;
  int size = 1;
  int local_rank = 0;  // these two are among the ranks on this machine
  int local_size = 1;

  // From the variables of Open MPI, MPICH and Slurm, in that order.
  static Launch read() {
    const auto first_of = [](std::initializer_list<const char*> names, int otherwise) {
      for (const char* name : names) {
        if (const char* value = std::getenv(name)) return static_cast<int>(std::strtol(value, nullptr, 10));
      }
      return otherwise;
    };
    const Launch launch{first_of({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}, -1),
                        first_of({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}, 1),
                        first_of({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}, 0),
                        first_of({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}, 1)};
    return launch.rank < 0 || launch.size < 2 ? Launch() : launch;
  }
};

}  // namespace termwise::mpi
