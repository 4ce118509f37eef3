find_package(GTest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS unit/*.cc)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE termwise_pipeline termwise_cdec hwy::hwy GTest::gmock GTest::gtest_main)
# The tests' own code needs no speed, and compiles in half the time without it.
target_compile_options(unit_tests PRIVATE -O0)
target_compile_definitions(unit_tests PRIVATE TERMWISE_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
add_test(NAME unit_tests COMMAND unit_tests)
