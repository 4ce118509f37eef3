add_executable(lm_queries lm_queries.cc)
target_link_libraries(lm_queries PRIVATE termwise_lm)
