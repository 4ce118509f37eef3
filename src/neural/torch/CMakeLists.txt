# termwise-train. This folder also builds alone, with nothing but LibTorch:
#   cmake -S src/neural/torch -B build-train -DCMAKE_PREFIX_PATH=<torch.utils.cmake_prefix_path>
cmake_minimum_required(VERSION 3.25)
if(NOT PROJECT_NAME)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "")
  project(termwise-train LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
endif()
find_package(Torch 2.10 REQUIRED)

add_library(termwise_training STATIC examples.cc network.cc operations.cc optimizer.cc storage.cc)
target_include_directories(termwise_training PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(termwise_training PUBLIC ${TORCH_LIBRARIES})

# The fast path on a CPU. at::parallel_for is a header, and runs on one thread without OpenMP.
find_package(hwy QUIET)
find_package(OpenMP QUIET)
if(hwy_FOUND AND OpenMP_CXX_FOUND)
  target_sources(termwise_training PRIVATE cpu/attention.cc cpu/fused.cc cpu/product.cc cpu/rows.cc)
  target_link_libraries(termwise_training PUBLIC hwy::hwy OpenMP::OpenMP_CXX)
  target_compile_definitions(termwise_training PUBLIC TERMWISE_FUSED PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_AVX10_2|HWY_AVX3_SPR|HWY_SSE4|HWY_SSSE3|HWY_ALL_SVE|HWY_RVV)")
endif()

add_executable(termwise-train main.cc)
target_link_libraries(termwise-train PRIVATE termwise_training)
