cmake_minimum_required(VERSION 3.25)
project(termwise VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Without fused multiply-adds, a seed gives the same model whichever instruction set is picked at run time.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)

add_compile_definitions(TERMWISE_VERSION="${PROJECT_VERSION}")

find_path(BOOST_HEADERS boost/unordered/unordered_flat_map.hpp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hunspell REQUIRED IMPORTED_TARGET hunspell)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(HUNSPELL_DICTIONARIES en_US.dic PATH_SUFFIXES share/hunspell_dictionaries share/hunspell REQUIRED)

include(cmake/layers.cmake)
add_subdirectory(src)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
