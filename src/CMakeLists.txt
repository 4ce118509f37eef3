# A layer may use only those above it.
termwise_layer(base LINKS ${CMAKE_DL_LIBS} TBB::tbb PkgConfig::xxhash)
target_link_libraries(termwise_base PUBLIC fmt::fmt)
target_include_directories(termwise_base SYSTEM PUBLIC ${BOOST_HEADERS})
set_source_files_properties(base/installation.cc PROPERTIES
                            COMPILE_DEFINITIONS TERMWISE_BUILT_DATA="${PROJECT_BINARY_DIR}/share/termwise")
if(TERMWISE_RACES)
  set_source_files_properties(base/parallel.cc PROPERTIES COMPILE_DEFINITIONS TERMWISE_RACES
                              COMPILE_OPTIONS -fno-sanitize=thread)
endif()

termwise_layer(mpi USES base)
target_link_libraries(termwise_mpi PUBLIC ${CMAKE_DL_LIBS})
if(TERMWISE_MPI)
  add_subdirectory(mpi)
endif()

termwise_layer(text USES base LINKS ICU::uc ICU::i18n)
file(GLOB language_tables CONFIGURE_DEPENDS text/languages/*.txt)
termwise_embed(${CMAKE_CURRENT_BINARY_DIR}/language_tables.inc ${language_tables})
target_include_directories(termwise_text PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

termwise_layer(formats USES text LINKS LibArchive::LibArchive LibXml2::LibXml2)
termwise_layer(documents USES formats LINKS LibXml2::LibXml2 nlohmann_json::nlohmann_json PkgConfig::cmark)
termwise_layer(lm USES formats)
termwise_layer(bayes USES base)
termwise_layer(korean USES bayes lm LINKS ${MECAB_LIBRARY})
termwise_layer(glossary USES formats LINKS PkgConfig::hunspell)
termwise_layer(metrics USES text)
termwise_layer(align USES text bayes)
termwise_layer(hiero USES align korean metrics)
termwise_layer(cdec USES hiero)
termwise_layer(hub USES text LINKS CURL::libcurl OpenSSL::Crypto)

termwise_layer(neural USES glossary korean mpi
               LINKS hwy::hwy LibArchive::LibArchive nlohmann_json::nlohmann_json ${SENTENCEPIECE_LIBRARY}
                     ${SENTENCEPIECE_TRAINER})
# The kernels need vectors of a known size, and gain nothing from the instruction sets left out here.
target_compile_definitions(termwise_neural PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_AVX10_2|HWY_AVX3_SPR|HWY_AVX3_ZEN4|HWY_SSE4|HWY_SSSE3|HWY_ALL_SVE|HWY_RVV)")
if(TERMWISE_TORCH)
  add_subdirectory(neural/torch)
endif()

termwise_layer(mining USES glossary hiero)
termwise_layer(pipeline USES documents hiero hub neural mining LINKS nlohmann_json::nlohmann_json)

termwise_layer(server USES pipeline LINKS CURL::libcurl nlohmann_json::nlohmann_json OpenSSL::Crypto SQLite3::SQLite3)
file(GLOB page_files CONFIGURE_DEPENDS ../web/*.*)
termwise_embed(${CMAKE_CURRENT_BINARY_DIR}/site_files.inc ${page_files} ${CMAKE_CURRENT_SOURCE_DIR}/server/openapi.json)
target_include_directories(termwise_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

termwise_layer(cli USES server cdec LINKS CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(termwise cli/main.cc)
target_link_libraries(termwise PRIVATE termwise_cli CLI11::CLI11)
