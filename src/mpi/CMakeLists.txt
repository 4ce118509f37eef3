# termwise-mpi.so. This folder also builds alone, on a cluster's own MPI:
#   cmake -S src/mpi -B build-mpi && cmake --build build-mpi
# Clusters have old tools, so it asks for no more than C++17 and CMake 3.25.
cmake_minimum_required(VERSION 3.25)
if(NOT PROJECT_NAME)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "")
  project(termwise-mpi LANGUAGES CXX)
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_library(termwise-mpi MODULE plug_in.cc)
target_compile_features(termwise-mpi PRIVATE cxx_std_17)
target_link_libraries(termwise-mpi PRIVATE MPI::MPI_CXX)
set_target_properties(termwise-mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
