# find_package(termwise) gives the target termwise::termwise.
include(${CMAKE_CURRENT_LIST_DIR}/termwise-targets.cmake)

# A program has one C++ runtime, and an older compiler's lacks what Termwise and its libraries need.
get_filename_component(termwise_runtime ${CMAKE_CURRENT_LIST_DIR}/../../termwise/libstdc++.so.6 ABSOLUTE)
if(EXISTS ${termwise_runtime} AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 17))
  set_property(TARGET termwise::termwise PROPERTY INTERFACE_LINK_LIBRARIES ${termwise_runtime})
endif()
unset(termwise_runtime)
