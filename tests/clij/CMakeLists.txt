add_test(NAME clij/configure
         COMMAND "${CMAKE_COMMAND}" "-DCLESPAN=${PROJECT_SOURCE_DIR}" "-DGENERATOR=${CMAKE_GENERATOR}"
                 "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/configure"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/configure.cmake")
set_tests_properties(clij/configure PROPERTIES LABELS no_sanitizer)

if(TARGET clespan::clij)
  clespan_add_test(results clespan::clij)
  clespan_add_test(builds clespan::clij)
  # No folder can be made under a file. That turns the disk cache off, for whose binaries PoCL would
  # generate code for 300 kernels that never run.
  set_tests_properties(clij/builds PROPERTIES LABELS no_sanitizer
                       ENVIRONMENT "CLESPAN_CACHE_DIR=${CMAKE_CURRENT_LIST_FILE}/none")
endif()
