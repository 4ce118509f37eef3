# termwise-torch. This folder also builds alone, with nothing but LibTorch, and then for a GPU if that has CUDA:
#   cmake -S src/neural/torch -B build-gpu -DCMAKE_PREFIX_PATH=<torch.utils.cmake_prefix_path>
# GPU hosts keep to the compilers that nvcc accepts, so it asks for no more than C++20 and CMake 3.25.
cmake_minimum_required(VERSION 3.25)
if(NOT PROJECT_NAME)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "")
  project(termwise-torch LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
endif()
find_package(Torch 2.10 REQUIRED)

add_library(termwise_libtorch STATIC cuda/fused.cc decoder.cc device.cc examples.cc learner.cc model.cc network.cc
            operations.cc optimizer.cc ranks.cc rows.cc run.cc storage.cc)
target_include_directories(termwise_libtorch PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(termwise_libtorch PUBLIC ${TORCH_LIBRARIES} ${CMAKE_DL_LIBS})

# The fast path on a CPU. at::parallel_for is a header, and runs on one thread without OpenMP.
find_package(hwy QUIET)
find_package(OpenMP QUIET)
if(hwy_FOUND AND OpenMP_CXX_FOUND)
  target_sources(termwise_libtorch PRIVATE cpu/attention.cc cpu/fused.cc cpu/product.cc cpu/rows.cc)
  target_link_libraries(termwise_libtorch PUBLIC hwy::hwy OpenMP::OpenMP_CXX)
  target_compile_definitions(termwise_libtorch PRIVATE TERMWISE_FUSED
    "HWY_DISABLED_TARGETS=(HWY_AVX10_2|HWY_AVX3_SPR|HWY_SSE4|HWY_SSSE3|HWY_ALL_SVE|HWY_RVV)")
endif()

# LibTorch has enabled the language, and chosen the GPUs to compile for.
if(TARGET torch_cuda)
  add_library(termwise_gpu_kernels STATIC cuda/launch.cu)
  set_target_properties(termwise_gpu_kernels PROPERTIES CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY Shared)
  target_sources(termwise_libtorch PRIVATE cuda/gpu.cc cuda/graphs.cc)
  target_link_libraries(termwise_libtorch PRIVATE termwise_gpu_kernels)
  target_compile_definitions(termwise_libtorch PRIVATE TERMWISE_CUDA)

  # PyTorch's wheels bring one, and a process must have just that.
  set(wheel ${TORCH_INSTALL_PREFIX}/../nvidia/nccl)
  find_path(NCCL_HEADERS nccl.h HINTS ${wheel}/include ${CUDAToolkit_INCLUDE_DIRS})
  find_library(NCCL_LIBRARY libnccl.so.2 HINTS ${wheel}/lib ${CUDAToolkit_LIBRARY_DIR})
  if(NCCL_HEADERS AND NCCL_LIBRARY)
    target_sources(termwise_libtorch PRIVATE cuda/nccl.cc)
    target_include_directories(termwise_libtorch SYSTEM BEFORE PRIVATE ${NCCL_HEADERS})
    target_link_libraries(termwise_libtorch PRIVATE ${NCCL_LIBRARY})
    target_compile_definitions(termwise_libtorch PRIVATE TERMWISE_NCCL)
  else()
    message(WARNING "NCCL was not found, so termwise-torch will train on one GPU only")
  endif()
endif()

add_executable(termwise-torch main.cc)
target_link_libraries(termwise-torch PRIVATE termwise_libtorch)
