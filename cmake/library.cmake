# libtermwise, which C++ programs and the Python module use, and all that `cmake --install` copies.
include(CMakePackageConfigHelpers)

file(CONFIGURE OUTPUT library.cc CONTENT "")
add_library(termwise_library SHARED ${CMAKE_CURRENT_BINARY_DIR}/library.cc)
add_library(termwise::termwise ALIAS termwise_library)
target_link_libraries(termwise_library PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,termwise_pipeline>)
target_link_options(termwise_library PRIVATE LINKER:-Bsymbolic-functions)
target_compile_features(termwise_library INTERFACE cxx_std_23)
target_include_directories(termwise_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
set_target_properties(termwise_library PROPERTIES
  OUTPUT_NAME termwise EXPORT_NAME termwise LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# All that users get.
add_custom_target(product)
add_dependencies(product termwise termwise_library)
install(TARGETS termwise DESTINATION bin)
if(TERMWISE_MPI)
  add_dependencies(product termwise-mpi)
  install(TARGETS termwise-mpi DESTINATION lib)
endif()
if(TERMWISE_TORCH)
  add_dependencies(product termwise-torch)
  install(TARGETS termwise-torch DESTINATION bin)
endif()
install(TARGETS termwise_library EXPORT termwise-targets DESTINATION lib)
install(DIRECTORY include/termwise DESTINATION include)
install(EXPORT termwise-targets NAMESPACE termwise:: DESTINATION lib/cmake/termwise)
write_basic_package_version_file(termwise-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/termwise-config.cmake ${PROJECT_BINARY_DIR}/termwise-config-version.cmake
        DESTINATION lib/cmake/termwise)
