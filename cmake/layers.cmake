# termwise_layer(NAME [USES layer...] [LINKS library...]) makes src/NAME a library.
#
# src/ is on no include path. Each layer is reached through a link of its own, so a file can include
# "other/header.h" only if its layer uses `other`, and `other` must have been declared before it.
function(termwise_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/(main|mpi/plug_in|neural/torch/.*)\\.cc$")
  add_library(termwise_${name} STATIC ${sources})
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${root}/${name} SYMBOLIC)
  target_include_directories(termwise_${name} PUBLIC ${root} ${PROJECT_SOURCE_DIR}/include)
  foreach(layer IN LISTS LAYER_USES)
    if(NOT TARGET termwise_${layer})
      message(FATAL_ERROR "${name} cannot use ${layer}, which is not declared before it")
    endif()
    target_link_libraries(termwise_${name} PUBLIC termwise_${layer})
  endforeach()
  target_link_libraries(termwise_${name} PRIVATE ${LAYER_LINKS})
endfunction()

# termwise_embed(OUTPUT FILE...) writes `{"name", R"(contents)"},` for each file, to be included in an array.
function(termwise_embed output)
  set(entries "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} contents)
    cmake_path(GET path FILENAME name)
    string(APPEND entries "{\"${name}\", R\"table(${contents})table\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
endfunction()
