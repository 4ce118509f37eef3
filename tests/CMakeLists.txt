find_package(GTest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS unit/*.cc)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE termwise_pipeline termwise_cdec hwy::hwy ICU::uc ICU::i18n GTest::gmock GTest::gtest_main)
# The tests' own code needs no speed, and compiles in half the time without it.
target_compile_options(unit_tests PRIVATE -O0)
target_compile_definitions(unit_tests PRIVATE TERMWISE_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
add_test(NAME unit_tests COMMAND unit_tests)

if(TERMWISE_TORCH)
  file(GLOB sources CONFIGURE_DEPENDS training/*.cc)
  add_executable(training_tests ${sources})
  target_link_libraries(training_tests PRIVATE termwise_libtorch termwise_neural GTest::gtest_main)
  list(FILTER sources EXCLUDE REGEX emulator)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
  # LibTorch was built so, and the layout of its RecordFunction depends on it.
  set_source_files_properties(training/gpu_test.cc PROPERTIES COMPILE_DEFINITIONS NDEBUG)
  add_test(NAME training_tests COMMAND training_tests)
endif()

# Always compiled, so that it is kept working. `./run fuzz` links it with libFuzzer.
add_library(fuzzed_readers OBJECT fuzz/readers.cc)
target_link_libraries(fuzzed_readers PUBLIC termwise_pipeline)
if(TERMWISE_FUZZING)
  add_executable(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE fuzzed_readers -fsanitize=fuzzer)
endif()
