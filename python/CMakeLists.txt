# The Python module. It uses only the public interface, so this folder also builds alone, against an installed
# Termwise and for any Python.
cmake_minimum_required(VERSION 4.4)
if(NOT PROJECT_NAME)
  project(termwise-python LANGUAGES CXX)
  find_package(termwise REQUIRED)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
file(GLOB nanobind_folders $ENV{CONDA_PREFIX}/lib/python3.*/site-packages/nanobind/cmake)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folders})

# With the folder above this one on its path, Python imports the package as it was built.
set(package ${CMAKE_CURRENT_BINARY_DIR}/termwise)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/termwise termwise/*.py termwise/py.typed)
foreach(name IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/termwise/${name} ${package}/${name} SYMBOLIC)
endforeach()

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS src/calls.cc src/corpora.cc src/glossaries.cc src/module.cc src/translating.cc)
target_link_libraries(_core PRIVATE termwise::termwise -pthread)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
nanobind_add_stub(python_module MODULE termwise._core OUTPUT ${package}/_core.pyi
                  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stubs.txt
                  DEPENDS _core stubs.txt)
