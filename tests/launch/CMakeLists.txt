clespan_add_test(plain)
clespan_add_test_run(launch/threads test_launch_plain ARGUMENTS "[threads]" LABELS threads)
clespan_add_test(dialect)

clespan_add_test(sources)
clespan_embed_kernels(test_launch_sources NAMESPACE test_kernels DIRECTORY kernels)
# One case removes files from the cache, which must not be the user's.
set_tests_properties(launch/sources PROPERTIES ENVIRONMENT
                     "CLESPAN_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;CLESPAN_TEST_OWN_CACHE=1")

add_test(NAME launch/embedding
         COMMAND "${CMAKE_COMMAND}" "-DCLESPAN=${PROJECT_SOURCE_DIR}" "-DGENERATOR=${CMAKE_GENERATOR}"
                 "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/embedding"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/embedding.cmake")
set_tests_properties(launch/embedding PROPERTIES LABELS no_sanitizer)
